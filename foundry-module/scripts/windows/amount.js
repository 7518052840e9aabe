// The window in which a user types a target's damage, for when the daemon is down and this tab has
// no earlier answer for the row.

import { derivedOf, isStale } from "../actors/derived.js";
import { uncountedProtections } from "../cards/automation-suite.js";
import { readNumber } from "../cards/drafts.js";
import { cardIfReadable } from "../cards/facts.js";
import { actorOfTarget, nameOf } from "../cards/targets.js";
import { button, element, list, localize, PlainWindow } from "../common/dom.js";

/**
 * @typedef {object} Question
 * @property {RowId} rowId
 * @property {ButtonPress} [press] The click on pf1's button that led to the question, if any.
 * @property {boolean} [isNonlethal] Whether the Nonlethal box starts checked.
 * @property {string[]} [steps] What the daemon last said of the row.
 */

export class AmountWindow extends PlainWindow {
  static DEFAULT_OPTIONS = { window: { title: "GAMBESON.Amount.Title" }, position: { width: 380 } };
  /**
   * This settles when the last question so far has been answered.
   * @type {Promise<unknown>}
   */
  static #asked = Promise.resolve();
  #question;
  #answer;

  /**
   * Resolves to the typed amount, or to null if the window is closed. If one click applies damage
   * to several tokens, the windows open one after another.
   * @param {Question} question
   * @returns {Promise<Amount | null>}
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
    const { isNonlethal, rowId, press, steps } = this.#question;
    const read = cardIfReadable(rowId.message);
    const entry = read?.entries.find(({ index }) => index === rowId.index)?.facts ?? {};
    const actor = actorOfTarget(rowId.target);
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
      // pf1 needs a multiplier for Wounds and Vigor. It plays no part in the typed amount.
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
      list("gambeson-steps", describeRolls(entry, press)),
      actor && lastKnownDefenses(actor),
      element("label", {}, localize("Amount.Takes", { name: nameOf(rowId.target) }), field),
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
 * Returns lines that remind the user of what was rolled and clicked.
 * @param {EntryFacts} entry
 * @param {ButtonPress} [press]
 */
function describeRolls({ critical_damage: extra = [], damage = [] }, press) {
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
 * Draws all that protected an actor when the daemon last saw it, in the daemon's words.
 * @param {Actor} actor
 */
export function lastKnownDefenses(actor) {
  const derived = derivedOf(actor);
  if (!derived) return element("p", "gambeson-quiet", localize("Amount.Unknown"));
  // The creature's own DR is left out, because `card.reduction` names it already.
  const others = derived.breakdown.filter(
    ({ gm_only, key, value }) =>
      /^(own_(?!dr)|resist_|fortification)/.test(key) && value && (game.user.isGM || !gm_only),
  );
  const uncounted = uncountedProtections(actor);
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
