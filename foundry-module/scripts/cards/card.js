// Puts the variant on a pf1 attack card: the targets' numbers, and a row per attack and target.

import { derivedOf, isStale } from "../actors/derived.js";
import { element, localize } from "../common/dom.js";
import { ID, tokenAt } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { readCard } from "./attacks.js";
import { resolvedRow, unresolvedRow } from "./row.js";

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
/** @type {WeakMap<ChatMessage, Resolution | null>} so that pf1's buttons do not flash back at each render */
let lastResolutions = new WeakMap();
/** @type {Set<string>} */
const warned = new Set();

// A log holds hundreds of old cards. Only those on screen are worth drawing and a request.
const onScreen = new IntersectionObserver((sightings) => {
  for (const { isIntersecting, target } of sightings) {
    if (!isIntersecting) continue;
    onScreen.unobserve(target);
    cards.get(target)?.resolve();
  }
});

/**
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
export function renderCard(message, html) {
  if (!message.isContentVisible) return;
  try {
    const entries = readCard(message)?.entries;
    if (!entries) return;
    const card = new AttackCard(message, html, entries);
    cards.set(card.root, card);
    if (lastResolutions.get(message)) card.draw();
    onScreen.observe(card.root);
  } catch (error) {
    const warning = `Gambeson | Left an attack card as it was: ${/** @type {Error} */ (error).message}`;
    if (!warned.has(warning)) console.warn(warning);
    warned.add(warning);
  }
}

/** @param {(card: AttackCard) => boolean} [isAffected] */
export function refreshCards(isAffected = () => true) {
  for (const root of document.querySelectorAll(".gambeson-card")) {
    const card = cards.get(root);
    if (card && isAffected(card)) onScreen.observe(root);
  }
}

/** Gives pf1's buttons back at once, until a writer answers again. */
export function resetCards() {
  lastResolutions = new WeakMap();
  for (const root of document.querySelectorAll(".gambeson-card")) cards.get(root)?.reset();
  refreshCards();
}

class AttackCard {
  #message;
  /** @type {Map<CardEntry, Element>} each entry's table, which its rows follow */
  #tables = new Map();
  #latestRequest = 0;

  /**
   * Finds all that it needs before changing anything.
   * @param {ChatMessage} message
   * @param {HTMLElement} html
   * @param {CardEntry[]} entries
   */
  constructor(message, html, entries) {
    this.#message = message;
    this.root = find(html, ".chat-card");
    for (const entry of entries) {
      this.#tables.set(entry, find(this.root, `.chat-attack[data-index="${entry.index}"] > table`));
    }
    if (!Array.isArray(message.system.targets ?? [])) throw new Error("its targets are not a list");
    this.root.classList.add("gambeson-card");
  }

  /** The card's own targets that still exist. */
  get aimedAt() {
    return /** @type {string[]} */ (this.#message.system.targets ?? []).filter((uuid) => tokenAt(uuid)?.actor);
  }

  /** Without targets of its own: the selected tokens, and those that it was used on before. */
  get targets() {
    const { aimedAt } = this;
    if (aimedAt.length) return aimedAt;
    // Whoever attacks usually still has the attacker selected.
    const isRolled = [...this.#tables.keys()].some((entry) => entry.facts.attack);
    const selected = (canvas.tokens?.controlled ?? [])
      .filter((token) => !isRolled || token.document.id !== this.#message.speaker.token)
      .map((token) => token.document.uuid);
    const used = Object.values(this.#message.flags[ID]?.rows ?? {}).map((record) => record?.target);
    return [...new Set([...used, ...selected])].filter((uuid) => tokenAt(uuid)?.actor);
  }

  async resolve() {
    const request = ++this.#latestRequest;
    // With no writer the answer is a timeout, and what the flags say should not wait for that.
    if (!lastResolutions.get(this.#message)) this.draw();
    const resolution = await relay.ask("resolve", { messageId: this.#message.id, targets: this.targets });
    if (request !== this.#latestRequest) return;
    lastResolutions.set(this.#message, resolution);
    this.draw();
  }

  reset() {
    this.#latestRequest++;
    this.root.classList.remove("gambeson-resolved");
  }

  draw() {
    const message = this.#message;
    const resolution = lastResolutions.get(message);
    const { targets } = this;
    const wasAtBottom = ui.chat?.isAtBottom;
    this.root.classList.toggle("gambeson-resolved", Boolean(resolution?.isComplete));
    for (const old of this.root.querySelectorAll(".gambeson-rows")) old.remove();
    for (const block of this.root.querySelectorAll(".attack-targets .target")) showNumbers(block);
    for (const [entry, table] of this.#tables) {
      const rows = targets.map((target) => {
        const row = resolution?.rows.find((one) => one.target === target && one.entry.index === entry.index);
        return row ? resolvedRow(message, row, () => this.resolve()) : unresolvedRow(message, entry, target);
      });
      if (resolution?.isComplete && !targets.length) rows.push(element("p", "gambeson-quiet", localize("Row.Select")));
      if (rows.some(Boolean)) table.after(element("div", "gambeson gambeson-rows", ...rows));
    }
    // The rows arrive after Foundry has scrolled to the card, and would push Apply out of sight.
    if (wasAtBottom) ui.chat?.scrollBottom();
  }
}

/** @param {Element} block one target at the top of the card */
function showNumbers(block) {
  const actor = tokenAt(block.getAttribute("data-uuid") ?? "")?.actor;
  const derived = actor?.testUserPermission(game.user, "OBSERVER") && derivedOf(actor);
  if (!actor || !derived) {
    // The result was removed after this card was drawn.
    for (const value of block.querySelectorAll(".gambeson-number")) value.classList.add("gambeson-outdated");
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
  return found;
}
