// Draws the variant onto a pf1 attack card: the targets' numbers, and a row for each attack and
// target.

import { derivedOf, isStale } from "../actors/derived.js";
import { button, element, localize, notify, OnPage } from "../common/dom.js";
import { tokenAt } from "../common/world.js";
import { adjust, applyAll, rowsToApplyAll } from "./actions.js";
import { answers } from "./answers.js";
import { followInput, restoreFocus, trackFocus } from "./focus.js";
import { drawRow } from "./row.js";
import { followsSelection, selectedFor, shownTargets, WHOLE_CARD } from "./targets.js";

/**
 * This maps each of a target's numbers on pf1's card to the key of ours that replaces it.
 * @type {Record<string, Exclude<keyof Card, "reduction">>}
 */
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

/**
 * Returns the card that an element is part of, even if the message has since been drawn again.
 * @param {Element} part
 */
export function cardOf(part) {
  return cards.get(part.closest(".gambeson-card") ?? part);
}

/** Returns the cards in every chat log, whichever window it is in. */
export function cardsInLogs() {
  return roots.connected().flatMap((root) => cards.get(root) ?? []);
}

/** An attack card as one chat log shows it. A popped-out log has its own for the same message. */
export class AttackCard {
  /**
   * This holds pf1's table for each entry. The entry's rows are drawn after it.
   * @type {Map<CardEntry, Element>}
   */
  #tables = new Map();

  /**
   * Throws, before it has changed anything, if the card's markup is not as expected.
   * @param {ChatMessage} message
   * @param {HTMLElement} html
   * @param {ParsedCard} read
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
      const lastEntry = [...this.#tables.values()].at(-1)?.parentElement;
      lastEntry?.after(element("div", "gambeson gambeson-rows gambeson-footer", ...tools));
    }
    restoreFocus();
    // The rows arrive after Foundry has scrolled to the card, and would push Apply out of sight.
    if (wasAtBottom) ui.chat?.scrollBottom();
  }

  /**
   * Draws the hints and buttons that concern the whole card.
   * @param {string[]} targets
   */
  #tools(targets) {
    const { message } = this;
    if (!answers.has(message)) return [];
    const whole = { message, index: WHOLE_CARD, target: "" };
    if (!targets.length) {
      const hint = element("p", "gambeson-quiet", localize("Row.Select"));
      return [followsSelection(message) ? hint : this.#addButton(whole)];
    }
    const count = rowsToApplyAll(message).length;
    if (count < 2) return [];
    const label = localize("Row.ApplyAll", { count });
    const applyAllButton = button(label, () => applyAll(message), "gambeson-primary");
    return [trackFocus(whole, "all", applyAllButton)];
  }

  /**
   * Draws the button with which a GM adds the selected tokens to a card that has targets.
   * @param {RowId} rowId
   */
  #addButton(rowId) {
    const { message } = this;
    const addSelected = async () => {
      const added = selectedFor(message);
      if (!added.length) notify("info", localize("Row.NoneSelected"));
      for (const target of added) {
        await adjust({ message, index: WHOLE_CARD, target }, { is_removed: null });
      }
    };
    if (!game.user.isGM || followsSelection(message)) return null;
    return trackFocus(rowId, "add", button(localize("Row.AddTarget"), addSelected));
  }
}

/**
 * Puts the variant's numbers in place of AC and CMD, for one target at the top of the card.
 * @param {Element} block
 */
function showNumbers(block) {
  const actor = tokenAt(block.getAttribute("data-uuid") ?? "")?.actor;
  const derived = actor?.testUserPermission(game.user, "OBSERVER") && derivedOf(actor);
  if (!actor || !derived) {
    // The result was removed after this card was drawn.
    for (const value of block.querySelectorAll(".gambeson-number")) {
      value.classList.add("gambeson-outdated");
    }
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
 * Returns the element for a selector, and throws if there is none.
 * @param {Element} parent
 * @param {string} selector
 */
function find(parent, selector) {
  const found = parent.querySelector(selector);
  if (!found) throw new Error(`it has no ${selector.replace(/\[.*\]/, "")}`);
  return /** @type {HTMLElement} */ (found);
}
