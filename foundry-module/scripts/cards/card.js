// Puts the variant on a pf1 attack card: the targets' numbers, and a row per attack and target.

import { derivedOf, isStale } from "../actors/derived.js";
import { button, element, localize, notify, OnPage } from "../common/dom.js";
import { tokenAt } from "../common/world.js";
import { adjust, applyAll, rowsToApplyAll } from "./actions.js";
import { answers } from "./answers.js";
import { followInput, named, restoreFocus } from "./focus.js";
import { drawRow } from "./row.js";
import { followsSelection, selectedFor, shownTargets, WHOLE_CARD } from "./targets.js";

/** @type {Record<string, Exclude<keyof Card, "reduction">>} */
const TARGET_NUMBERS = {
  ".ac .normal": "normal",
  ".ac .touch": "touch",
  ".ac .flatFooted": "flat_footed",
  ".cmd .normal": "maneuver",
  ".cmd .flatFooted": "maneuver_flat_footed",
};

/** @type {WeakMap<Element, AttackCard>} */
const cards = new WeakMap();
const roots = new OnPage();

/** @param {Element} part of a card, even one that has since been drawn again */
export function cardOf(part) {
  return cards.get(part.closest(".gambeson-card") ?? part);
}

/** Those in every chat log, whichever window it is in. */
export function cardsInLogs() {
  return roots.connected().flatMap((root) => cards.get(root) ?? []);
}

/** One drawing of a message. A popped-out log has a second one. */
export class AttackCard {
  /** @type {Map<CardEntry, Element>} each entry's table, which its rows follow */
  #tables = new Map();

  /**
   * Finds all that it needs before changing anything.
   * @param {ChatMessage} message
   * @param {HTMLElement} html
   * @param {ReadCard} read
   */
  constructor(message, html, read) {
    this.message = message;
    this.root = find(html, ".chat-card");
    for (const entry of read.entries) {
      this.#tables.set(entry, find(this.root, `.chat-attack[data-index="${entry.index}"] > table`));
    }
    if (!Array.isArray(message.system.targets ?? [])) throw new Error("its targets are not a list");
    this.root.classList.add("gambeson-card");
    cards.set(this.root, this);
    roots.add(this.root);
    followInput(this.root);
  }

  draw() {
    const { message, root } = this;
    const targets = shownTargets(message);
    const wasAtBottom = root.isConnected && ui.chat?.isAtBottom;
    for (const old of root.querySelectorAll(".gambeson-rows")) old.remove();
    for (const block of root.querySelectorAll(".attack-targets .target")) showNumbers(block);
    for (const [{ facts, index }, table] of this.#tables) {
      const rows = targets.map((target) =>
        drawRow({ message, index, target }, Boolean(facts.damage?.length), () =>
          this.#addButton({ message, index, target }),
        ),
      );
      if (rows.some(Boolean)) table.after(element("div", "gambeson gambeson-rows", ...rows));
    }
    const tools = this.#tools(targets);
    if (tools.some(Boolean)) {
      [...this.#tables.values()]
        .at(-1)
        ?.parentElement?.after(element("div", "gambeson gambeson-rows gambeson-footer", ...tools));
    }
    restoreFocus();
    // The rows arrive after Foundry has scrolled to the card, and would push Apply out of sight.
    if (wasAtBottom) ui.chat?.scrollBottom();
  }

  /**
   * What concerns the whole card.
   * @param {string[]} targets
   */
  #tools(targets) {
    const { message } = this;
    if (!answers.has(message)) return [];
    const whole = { message, index: WHOLE_CARD, target: "" };
    const count = rowsToApplyAll(message).length;
    return [
      !targets.length &&
        followsSelection(message) &&
        element("p", "gambeson-quiet", localize("Row.Select")),
      !targets.length && this.#addButton(whole),
      count > 1 &&
        named(
          whole,
          "all",
          button(localize("Row.ApplyAll", { count }), () => applyAll(message), "gambeson-primary"),
        ),
    ];
  }

  /** @param {Place} place where it is shown */
  #addButton(place) {
    const { message } = this;
    const addSelected = async () => {
      const added = selectedFor(message);
      if (!added.length) notify("info", localize("Row.NoneSelected"));
      for (const target of added)
        await adjust({ message, index: WHOLE_CARD, target }, { is_removed: null });
    };
    return (
      game.user.isGM &&
      !followsSelection(message) &&
      named(place, "add", button(localize("Row.AddTarget"), addSelected))
    );
  }
}

/** @param {Element} block one target at the top of the card */
function showNumbers(block) {
  const actor = tokenAt(block.getAttribute("data-uuid") ?? "")?.actor;
  const derived = actor?.testUserPermission(game.user, "OBSERVER") && derivedOf(actor);
  if (!actor || !derived) {
    // The result was removed after this card was drawn.
    for (const value of block.querySelectorAll(".gambeson-number"))
      value.classList.add("gambeson-outdated");
    return;
  }
  const stale = isStale(actor);
  for (const [selector, key] of Object.entries(TARGET_NUMBERS)) {
    const value = block.querySelector(`${selector} .value`);
    if (!value) continue;
    value.textContent = String(derived.card[key]);
    value.classList.add("gambeson-number");
    value.classList.toggle("gambeson-outdated", stale);
    // Foundry draws a tooltip as HTML, so nothing from the flag goes into it.
    value.parentElement?.setAttribute("data-tooltip", localize(stale ? "Stale" : `Card.${key}`));
  }
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
function find(parent, selector) {
  const found = parent.querySelector(selector);
  if (!found) throw new Error(`it has no ${selector.replace(/\[.*\]/, "")}`);
  return /** @type {HTMLElement} */ (found);
}
