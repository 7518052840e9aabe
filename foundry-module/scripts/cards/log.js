// Decides when a card in the chat log is resolved and drawn.
//
// A log holds hundreds of old cards, and only those on screen are worth a request. Tonight's are
// kept up to date wherever they are, so that what is still open can be counted.

import { ID } from "../common/world.js";
import { answers } from "./answers.js";
import { cardIfReadable, readCard } from "./attacks.js";
import { AttackCard, cardOf, cardsInLogs } from "./card.js";
import { clickEnded } from "./focus.js";
import { neighboursOf } from "./requests.js";
import { cardSavedAgainst } from "./saves.js";
import { actorOfTarget, followsSelection, shownTargets } from "./targets.js";

/** How long a card waits for its rows before it shows what the flags say. */
const GRACE_MS = 300;
const AFTER_EDIT_MS = 100;
const MOST_RECENT = 50;
const RECENT_MS = 12 * 60 * 60 * 1000;

/** @type {WeakSet<ChatMessage>} the cards whose rows, as far as this tab knows, need no request */
let upToDate = new WeakSet();
/** @type {ChatMessage[]} tonight's cards, the oldest first */
let recent = [];
/** @type {Set<string>} ids of the actors whose cards are about to be refreshed */
const edited = new Set();
/** @type {WeakMap<Document, IntersectionObserver>} an observer sees only its own window */
const observers = new WeakMap();
/** @type {WeakMap<ChatMessage, AttackCard>} Foundry may not have put it into the log yet */
const latest = new WeakMap();
/** @type {Set<string>} */
const warned = new Set();

answers.addEventListener("change", async (event) => {
  await clickEnded();
  draw(/** @type {CustomEvent} */ (event).detail);
});

export function recentCards() {
  return recent.filter(({ timestamp }) => Date.now() - timestamp < RECENT_MS);
}

/**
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
    latest.set(message, card);
    if (answers.has(message)) card.draw();
    // Only once it is in a log can it be told which window it is in.
    if (!upToDate.has(message)) setTimeout(refreshOnSight, 0, card);
  } catch (error) {
    const warning = `Gambeson | Left an attack card as it was: ${/** @type {Error} */ (error).message}`;
    if (!warned.has(warning)) console.warn(warning);
    warned.add(warning);
  }
}

/**
 * A card gets its verdicts when it is rolled, whether or not anyone looks at it.
 * @param {ChatMessage} message
 */
export function noteNewMessage(message) {
  const savedAgainst = cardSavedAgainst(message);
  if (savedAgainst) outdate([savedAgainst], true);
  if (!isVisibleCard(message)) return;
  recent = [...recent, message].slice(-MOST_RECENT);
  refresh(message);
  // If this is a sneak attack, its hit has to know of it before the daemon goes away.
  outdate(neighboursOf(message).earlier, true);
}

/**
 * @param {ChatMessage} message
 * @param {Stored} _changes
 * @param {Stored} options
 */
export function noteChangedMessage(message, _changes, options) {
  // Storing the rows that have just come changes nothing about them.
  if (message.type !== "action" || options[ID]) return;
  const { earlier, later } = neighboursOf(message);
  outdate([message, ...earlier, ...later], true);
}

/** @param {ChatMessage} message which may have been a sneak attack's hit, or a save */
export function noteDeletedMessage(message) {
  recent = recent.filter((other) => other !== message);
  const savedAgainst = cardSavedAgainst(message);
  const ofItsAttacker = recent.filter(
    ({ system }) => system.actor && system.actor === message.system?.actor,
  );
  outdate(savedAgainst ? [savedAgainst] : ofItsAttacker, true);
}

/** For when the page has loaded, and whenever the daemon or a GM comes or goes. */
export function refreshAllCards() {
  const isRecent = (/** @type {ChatMessage} */ message) =>
    Date.now() - message.timestamp < RECENT_MS && message.type === "action";
  recent = game.messages.contents.filter(isRecent).slice(-MOST_RECENT).filter(isVisibleCard);
  upToDate = new WeakSet();
  outdate([...new Set([...recent, ...cardsInLogs().map(({ message }) => message)])], true);
}

/** @param {(message: ChatMessage) => boolean} [isAffected] */
export function refreshCardsOnSight(isAffected = () => true) {
  outdate(
    cardsInLogs()
      .map(({ message }) => message)
      .filter(isAffected),
    false,
  );
}

export function followSelection() {
  refreshCardsOnSight(followsSelection);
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
    const listed = (/** @type {ChatMessage} */ message) => [
      ...shownTargets(message),
      ...(message.system.targets ?? []),
    ];
    refreshCardsOnSight((message) =>
      listed(message).some((target) => actorOfTarget(target)?.id === id),
    );
  }, AFTER_EDIT_MS);
}

/** @param {ChatMessage} message */
function isVisibleCard(message) {
  return message.isContentVisible && Boolean(cardIfReadable(message));
}

/**
 * @param {ChatMessage[]} messages
 * @param {boolean} isUrgent whether the recent ones among them are resolved even off screen
 */
function outdate(messages, isUrgent) {
  for (const message of messages) {
    upToDate.delete(message);
    if (isUrgent && recent.includes(message)) refresh(message);
  }
  for (const card of cardsInLogs())
    if (!upToDate.has(card.message) && messages.includes(card.message)) refreshOnSight(card);
}

/** @param {AttackCard} card */
function refreshOnSight({ root }) {
  const page = root.ownerDocument;
  const observer =
    observers.get(page) ??
    new (page.defaultView ?? window).IntersectionObserver((sightings, self) => {
      for (const { isIntersecting, target } of sightings) {
        if (!isIntersecting) continue;
        self.unobserve(target);
        const message = cardOf(target)?.message;
        if (message && !upToDate.has(message)) refresh(message);
      }
    });
  observers.set(page, observer);
  observer.observe(root);
}

/** @param {ChatMessage} message */
function refresh(message) {
  upToDate.add(message);
  answers.refresh(message);
  // With a hung daemon the answer is a timeout, and what the flags say should not wait for that.
  if (!answers.has(message)) setTimeout(() => answers.has(message) || draw(message), GRACE_MS);
}

/** @param {ChatMessage} message */
function draw(message) {
  const inLogs = cardsInLogs().filter((card) => card.message === message);
  for (const card of new Set([...inLogs, latest.get(message)])) card?.draw();
}
