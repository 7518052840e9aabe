// Asks what a target takes, when the daemon cannot say and this tab has not shown it.

import { derivedOf, isStale } from "../actors/derived.js";
import { cardIfReadable } from "../cards/attacks.js";
import { readNumber } from "../cards/drafts.js";
import { notCounted } from "../cards/suite.js";
import { actorOfTarget, nameOf } from "../cards/targets.js";
import { button, element, list, localize, PlainWindow } from "../common/dom.js";

/** @typedef {{place: Place, press?: Press, isNonlethal?: boolean, steps?: string[]}} Question */

export class AmountWindow extends PlainWindow {
  static DEFAULT_OPTIONS = { window: { title: "GAMBESON.Amount.Title" }, position: { width: 380 } };
  /** @type {Promise<unknown>} */
  static #asked = Promise.resolve();
  #question;
  #answer;

  /**
   * One click on several tokens asks about each in turn.
   * @param {Question} question
   * @returns {Promise<Amount | null>} null if the window is closed
   */
  static ask(question) {
    /** @type {Promise<Amount | null>} */
    const answer = AmountWindow.#asked.then(
      () =>
        new Promise((resolve, reject) =>
          new AmountWindow(question, resolve).render({ force: true }).catch(reject),
        ),
    );
    AmountWindow.#asked = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {Question} question
   * @param {(amount: Amount | null) => void} answer
   */
  constructor(question, answer) {
    super();
    this.#question = question;
    this.#answer = answer;
  }

  async _renderHTML() {
    const { isNonlethal, place, press, steps } = this.#question;
    const read = cardIfReadable(place.message);
    const entry = read?.entries.find(({ index }) => index === place.index)?.facts ?? {};
    const actor = actorOfTarget(place.target);
    const field = element("input", { type: "text", inputMode: "numeric", autocomplete: "off" });
    const nonlethal = element("input", {
      type: "checkbox",
      checked: isNonlethal ?? Boolean(read?.facts.nonlethal || entry.tags?.includes("nonlethal")),
    });
    const problem = element("p", { className: "gambeson-problem", role: "alert" });
    const apply = () => {
      const { problem: cause, value: taken } = readNumber("amount", field.value);
      problem.textContent = taken === null ? (cause ?? localize("Amount.Empty")) : "";
      if (taken === null) return;
      const critical_multiplier =
        press?.pressed === "critical" ? Math.max(2, read?.facts.action?.multiplier ?? 2) : 0;
      this.#answer({ taken, nonlethal: nonlethal.checked ? taken : 0, critical_multiplier });
      this.close();
    };
    field.addEventListener("keydown", (event) => event.key === "Enter" && apply());
    requestAnimationFrame(() => field.focus());
    return element(
      "div",
      "gambeson gambeson-control gambeson-amount",
      element("p", {}, localize("Amount.Why")),
      list("gambeson-steps", steps ?? []),
      list("gambeson-steps", rolled(entry, press)),
      actor && lastKnownDefenses(actor),
      element("label", {}, localize("Amount.Takes", { name: nameOf(place.target) }), field),
      problem,
      element(
        "div",
        "gambeson-heading",
        element("label", {}, nonlethal, localize("Amount.Nonlethal")),
        button(localize("Amount.Apply"), apply, "gambeson-primary"),
      ),
    );
  }

  _onClose() {
    this.#answer(null);
    super._onClose();
  }
}

/**
 * @param {EntryFacts} entry
 * @param {Press} [press]
 */
function rolled({ critical_damage: extra = [], damage = [] }, press) {
  const inWords = (/** @type {DamageRoll[]} */ parts) =>
    parts.map(({ total, types }) => [total, ...(types ?? [])].join(" ")).join(" + ");
  return [
    localize("Amount.Rolled", { damage: inWords(damage) }),
    extra.length > 0 &&
      press?.pressed !== "hit" &&
      localize("Amount.Critical", { damage: inWords(extra) }),
    press?.half && localize("Amount.Half"),
    press?.dialog != null && localize("Amount.Dialog", { amount: press.dialog }),
  ].filter((line) => typeof line === "string");
}

/**
 * All that protected an actor when the daemon last saw it, in the daemon's words.
 * @param {Actor} actor
 */
export function lastKnownDefenses(actor) {
  const derived = derivedOf(actor);
  if (!derived) return element("p", "gambeson-quiet", localize("Amount.Unknown"));
  // The reduction in words has the creature's own DR already.
  const others = derived.breakdown.filter(
    ({ gm_only, key, value }) =>
      /^(own_(?!dr)|resist_|fortification)/.test(key) && value && (game.user.isGM || !gm_only),
  );
  const uncounted = notCounted(actor);
  const lines = [
    derived.card.reduction,
    ...others.map(({ label, note, value }) =>
      [`${label}: ${value}`, note].filter(Boolean).join(". "),
    ),
    uncounted.length ? localize("Amount.Also", { names: uncounted.join(", ") }) : "",
  ].filter(Boolean);
  const heading = element(
    "p",
    "gambeson-quiet",
    localize(isStale(actor) ? "Amount.LastKnownStale" : "Amount.LastKnown"),
  );
  return element(
    "div",
    {},
    heading,
    list("gambeson-steps", lines.length ? lines : [localize("None")]),
  );
}
