// Decides when a card in the chat log is resolved and drawn.
//
// A log holds hundreds of old cards, and only those on screen are worth a request. Recent cards are
// kept up to date even off screen, so that their open rows can be counted.

import { ID } from "../common/world.js";
import { answers } from "./answers.js";
import { AttackCard, cardOf, cardsInLogs } from "./card.js";
import { cardIfReadable, readCard } from "./facts.js";
import { clickEnded } from "./focus.js";
import { neighboursOf } from "./requests.js";
import { cardSavedAgainst } from "./saves.js";
import { actorOfTarget, followsSelection, shownTargets } from "./targets.js";

/** A card waits this long for its rows before it shows what the targets' flags say. */
const GRACE_MS = 300;
const AFTER_EDIT_MS = 100;
const MAX_RECENT_CARDS = 50;
const RECENT_MS = 12 * 60 * 60 * 1000;

/**
 * As far as this tab knows, the rows of these cards need no new request.
 * @type {WeakSet<ChatMessage>}
 */
let upToDate = new WeakSet();
/**
 * These are the latest cards of the last 12 hours, the oldest first.
 * @type {ChatMessage[]}
 */
let recent = [];
/**
 * These are the ids of the actors whose cards are about to be refreshed.
 * @type {Set<string>}
 */
const edited = new Set();
/**
 * Each window has its own observer, because an observer sees only the window that made it.
 * @type {WeakMap<Document, IntersectionObserver>}
 */
const observers = new WeakMap();
/**
 * This holds each message's latest drawing, which Foundry may not have put into the log yet.
 * @type {WeakMap<ChatMessage, AttackCard>}
 */
const latestDrawing = new WeakMap();
/** @type {Set<string>} */
const loggedWarnings = new Set();

answers.addEventListener("change", async (event) => {
  await clickEnded();
  draw(/** @type {CustomEvent} */ (event).detail);
});

export function recentCards() {
  return recent.filter(({ timestamp }) => Date.now() - timestamp < RECENT_MS);
}

/**
 * Adds the rows to a message that Foundry has rendered, if it is an attack card.
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
export function renderCard(message, html) {
  // The hook may fire twice for one render.
  if (!message.isContentVisible || cardOf(html.querySelector(".chat-card") ?? html)) return;
  try {
    const read = readCard(message);
    if (!read) return;
    const card = new AttackCard(message, html, read);
    latestDrawing.set(message, card);
    if (answers.has(message)) card.draw();
    // The card's window is known only once Foundry has put the card into a log.
    if (!upToDate.has(message)) setTimeout(refreshWhenVisible, 0, card);
  } catch (error) {
    const reason = /** @type {Error} */ (error).message;
    const warning = `Gambeson | Left an attack card as it was: ${reason}`;
    if (!loggedWarnings.has(warning)) console.warn(warning);
    loggedWarnings.add(warning);
  }
}

/**
 * Resolves a new card at once, so that it gets its verdicts whether or not anyone looks at it.
 * @param {ChatMessage} message
 */
export function noteNewMessage(message) {
  const savedAgainst = cardSavedAgainst(message);
  if (savedAgainst) refreshCards([savedAgainst]);
  if (!isVisibleCard(message)) return;
  recent = [...recent, message].slice(-MAX_RECENT_CARDS);
  refresh(message);
  // If this is a sneak attack, its hit has to know of it before the daemon goes away.
  refreshCards(neighboursOf(message).earlier);
}

/**
 * @param {ChatMessage} message
 * @param {AnyObject} _changes
 * @param {AnyObject} options
 */
export function noteChangedMessage(message, _changes, options) {
  // Our own write of the rows that have just come changes nothing about them.
  if (message.type !== "action" || options[ID]) return;
  const { earlier, later } = neighboursOf(message);
  refreshCards([message, ...earlier, ...later]);
}

/**
 * Refreshes the cards that depended on a deleted message, as a save or as a sneak attack's hit.
 * @param {ChatMessage} message
 */
export function noteDeletedMessage(message) {
  recent = recent.filter((other) => other !== message);
  const savedAgainst = cardSavedAgainst(message);
  const ofItsAttacker = recent.filter(
    ({ system }) => system.actor && system.actor === message.system?.actor,
  );
  refreshCards(savedAgainst ? [savedAgainst] : ofItsAttacker);
}

/** Refreshes every card, as when the page has loaded, or the daemon or a GM comes or goes. */
export function refreshAllCards() {
  const isRecent = (/** @type {ChatMessage} */ message) =>
    Date.now() - message.timestamp < RECENT_MS && message.type === "action";
  recent = game.messages.contents.filter(isRecent).slice(-MAX_RECENT_CARDS).filter(isVisibleCard);
  upToDate = new WeakSet();
  refreshCards([...new Set([...recent, ...cardsInLogs().map(({ message }) => message)])]);
}

/**
 * Has the affected cards in the logs refreshed, each when it is on screen.
 * @param {(message: ChatMessage) => boolean} [isAffected]
 */
export function refreshCardsOnSight(isAffected = () => true) {
  for (const card of cardsInLogs()) {
    if (!isAffected(card.message)) continue;
    upToDate.delete(card.message);
    refreshWhenVisible(card);
  }
}

/** Refreshes the cards whose rows are those of the selected tokens. */
export function followSelection() {
  refreshCardsOnSight(followsSelection);
}

/**
 * Refreshes the cards that target an edited actor or its tokens. It waits a moment, so that the
 * edit and its new result need only one refresh.
 * @param {Actor} actor
 */
export function refreshCardsAimedAt({ id }) {
  if (edited.has(id)) return;
  edited.add(id);
  setTimeout(() => {
    edited.delete(id);
    const targetsListed = (/** @type {ChatMessage} */ message) => [
      ...shownTargets(message),
      ...(message.system.targets ?? []),
    ];
    refreshCardsOnSight((message) =>
      targetsListed(message).some((target) => actorOfTarget(target)?.id === id),
    );
  }, AFTER_EDIT_MS);
}

/** @param {ChatMessage} message */
function isVisibleCard(message) {
  return message.isContentVisible && Boolean(cardIfReadable(message));
}

/**
 * Refreshes the recent ones among these cards now, and each of the others when it is on screen.
 * @param {ChatMessage[]} messages
 */
function refreshCards(messages) {
  for (const message of messages) {
    upToDate.delete(message);
    if (recent.includes(message)) refresh(message);
  }
  refreshCardsOnSight((message) => messages.includes(message) && !upToDate.has(message));
}

/** @param {AttackCard} card */
function refreshWhenVisible({ root }) {
  const page = root.ownerDocument;
  const { IntersectionObserver: Observer } = page.defaultView ?? window;
  const observer = observers.get(page) ?? new Observer(refreshVisibleCards);
  observers.set(page, observer);
  observer.observe(root);
}

/** @type {IntersectionObserverCallback} */
function refreshVisibleCards(entries, observer) {
  for (const { isIntersecting, target } of entries) {
    if (!isIntersecting) continue;
    observer.unobserve(target);
    const message = cardOf(target)?.message;
    if (message && !upToDate.has(message)) refresh(message);
  }
}

/** @param {ChatMessage} message */
function refresh(message) {
  upToDate.add(message);
  answers.refresh(message);
  // With a hung daemon the answer is a timeout, and what the flags say should not wait for that.
  if (answers.has(message)) return;
  setTimeout(() => {
    if (!answers.has(message)) draw(message);
  }, GRACE_MS);
}

/** @param {ChatMessage} message */
function draw(message) {
  const inLogs = cardsInLogs().filter((card) => card.message === message);
  for (const card of new Set([...inLogs, latestDrawing.get(message)])) card?.draw();
}
