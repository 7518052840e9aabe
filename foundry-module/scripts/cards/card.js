// Puts the variant on a pf1 attack card: the targets' numbers, and a row per attack and target.

import { derivedOf, isStale } from "../actors/derived.js";
import { button, element, localize, notify } from "../common/dom.js";
import { tokenAt } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { relay } from "../connection/relay.js";
import { readCard } from "./attacks.js";
import { aimControls, ask, clickEnded } from "./controls.js";
import { landingOf, owns, selectedTokens, targetsOf, WHOLE_CARD } from "./records.js";
import { resolve } from "./resolution.js";
import { drawRow } from "./row.js";

/** @type {Record<string, Exclude<keyof Card, "reduction">>} */
const TARGET_NUMBERS = {
  ".ac .normal": "normal",
  ".ac .touch": "touch",
  ".ac .flatFooted": "flat_footed",
  ".cmd .normal": "maneuver",
  ".cmd .flatFooted": "maneuver_flat_footed",
};

/** How long a card waits for its rows before it shows what the flags say. */
const GRACE_MS = 300;
const AFTER_EDIT_MS = 100;

/** @type {Set<string>} ids of the actors whose cards are about to be refreshed */
const edited = new Set();
/** @type {WeakMap<Element, AttackCard>} */
const cards = new WeakMap();
/** @type {WeakMap<ChatMessage, Row[] | null>} so that the rows do not flash at each render */
let lastRows = new WeakMap();
/** @type {WeakMap<ChatMessage, Promise<unknown>>} */
let requests = new WeakMap();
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
 * A card gets its verdicts when it is rolled, whether or not anyone looks at it.
 * @param {ChatMessage} message
 */
export async function resolveNewCard(message) {
  if (!bridge.isWriter) return;
  // A card that cannot be read is reported where it is drawn.
  const answer = resolve({ messageId: message.id, targets: message.system.targets ?? [] }, game.user).catch(() => null);
  requests.set(message, answer);
  const rows = await answer;
  if (!rows?.length) return;
  lastRows.set(message, rows);
  for (const card of cardsInLog()) if (card.message === message) card.draw();
}

/**
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
export function renderCard(message, html) {
  // The hook may fire twice for one render.
  if (!message.isContentVisible || cards.has(html.querySelector(".chat-card") ?? html)) return;
  try {
    const read = readCard(message);
    if (!read) return;
    const card = new AttackCard(message, html, read);
    cards.set(card.root, card);
    if (lastRows.get(message)) card.draw();
    onScreen.observe(card.root);
  } catch (error) {
    const warning = `Gambeson | Left an attack card as it was: ${/** @type {Error} */ (error).message}`;
    if (!warned.has(warning)) console.warn(warning);
    warned.add(warning);
  }
}

/** @param {Element} part of a card, even one that has since been drawn again */
export function cardOf(part) {
  return cards.get(part.closest(".gambeson-card") ?? part);
}

/** @param {(card: AttackCard) => boolean} [isAffected] */
export function refreshCards(isAffected = () => true) {
  for (const card of cardsInLog()) if (isAffected(card)) onScreen.observe(card.root);
}

/**
 * After a moment, so that an edit's new result comes first and the two need one refresh.
 * @param {Actor} actor whose tokens have its id, and change with it
 */
export function refreshCardsAimedAt({ id }) {
  if (edited.has(id)) return;
  edited.add(id);
  setTimeout(() => {
    edited.delete(id);
    refreshCards((card) => card.targets.some((target) => tokenAt(target)?.actor?.id === id));
  }, AFTER_EDIT_MS);
}

function cardsInLog() {
  return [...document.querySelectorAll(".gambeson-card")].flatMap((root) => cards.get(root) ?? []);
}

/** Shows what the flags say, until a writer answers again. */
export function resetCards() {
  lastRows = new WeakMap();
  requests = new WeakMap();
  refreshCards();
}

class AttackCard {
  #read;
  /** @type {Map<CardEntry, Element>} each entry's table, which its rows follow */
  #tables = new Map();
  #latestRequest = 0;

  /**
   * Finds all that it needs before changing anything.
   * @param {ChatMessage} message
   * @param {HTMLElement} html
   * @param {ReadCard} read
   */
  constructor(message, html, read) {
    this.message = message;
    this.#read = read;
    this.root = find(html, ".chat-card");
    for (const entry of read.entries) {
      this.#tables.set(entry, find(this.root, `.chat-attack[data-index="${entry.index}"] > table`));
    }
    if (!Array.isArray(message.system.targets ?? [])) throw new Error("its targets are not a list");
    this.root.classList.add("gambeson-card");
  }

  /** A card that was aimed stays so, even once its targets are gone. */
  get followsSelection() {
    return !this.message.system.targets?.length;
  }

  get targets() {
    return [...new Set([...targetsOf(this.message), ...this.followsSelection ? this.#selected : []])];
  }

  get #isRolled() {
    return this.#read.entries.some((entry) => entry.facts.attack);
  }

  /** Whoever attacks usually still has the attacker selected. */
  get #selected() {
    return selectedTokens()
      .filter((token) => token.actor && !(this.#isRolled && token.id === this.message.speaker.token))
      .map((token) => token.uuid);
  }

  async resolve() {
    const request = ++this.#latestRequest;
    // With a hung daemon the answer is a timeout, and what the flags say should not wait for that.
    const grace = setTimeout(() => this.root.isConnected && !lastRows.get(this.message) && this.draw(), GRACE_MS);
    // A run of changes, as from Apply all, needs only the last answer.
    await requests.get(this.message);
    if (request !== this.#latestRequest || !this.root.isConnected) return;
    const answer = relay.ask("resolve", { messageId: this.message.id, targets: this.targets });
    requests.set(this.message, answer);
    const rows = await answer;
    clearTimeout(grace);
    await clickEnded();
    if (request !== this.#latestRequest) return;
    lastRows.set(this.message, rows);
    this.draw();
  }

  draw() {
    const message = this.message;
    const resolved = lastRows.get(message) ?? [];
    const targets = this.targets.filter((target) => owns(game.user, target));
    const wasAtBottom = ui.chat?.isAtBottom;
    for (const old of this.root.querySelectorAll(".gambeson-rows")) old.remove();
    for (const block of this.root.querySelectorAll(".attack-targets .target")) showNumbers(block);
    for (const [entry, table] of this.#tables) {
      const rows = targets.map((target) => {
        const row = resolved.find((one) => one.target === target && one.index === entry.index);
        return drawRow({ message, index: entry.index, target }, row, this.#read, entry.facts);
      });
      if (rows.some(Boolean)) table.after(element("div", "gambeson gambeson-rows", ...rows));
    }
    const open = resolved.filter((row) => targets.includes(row.target) && !landingOf({ ...row, message }));
    const tools = this.#tools(open);
    if (tools.some(Boolean)) {
      [...this.#tables.values()].at(-1)?.parentElement?.after(element("div", "gambeson gambeson-rows gambeson-footer", ...tools));
    }
    // The rows arrive after Foundry has scrolled to the card, and would push Apply out of sight.
    if (wasAtBottom) ui.chat?.scrollBottom();
  }

  /**
   * What concerns the whole card.
   * @param {Row[]} open the rows not yet applied
   */
  #tools(open) {
    const message = this.message;
    if (!lastRows.get(message)) return [];
    const aimed = game.user.isGM && this.#isRolled ? [...new Set(open.map((row) => row.target))] : [];
    const hits = open.filter((row) => row.taken);
    const applyAll = async () => {
      for (const row of hits) if (!(await ask({ ...row, message }, { apply: row.taken }))) return;
    };
    const addSelected = async () => {
      const added = this.#selected.filter((target) => !this.targets.includes(target));
      if (!added.length) notify("info", localize("Row.NoneSelected"));
      for (const target of added) await ask({ message, index: WHOLE_CARD, target }, { adjust: {} });
    };
    return [
      ...aimed.map((target) => aimControls({ message, index: open.find((row) => row.target === target)?.index ?? 0, target })),
      this.followsSelection && !this.targets.length && element("p", "gambeson-quiet", localize("Row.Select")),
      hits.length > 1 && button(localize("Row.ApplyAll", { count: hits.length }), applyAll, "gambeson-primary"),
      game.user.isGM && !this.followsSelection && button(localize("Row.AddTarget"), addSelected),
    ];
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
