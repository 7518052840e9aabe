// What the daemon is told of a card on one target: its rolls, its choices and the cards around it.

import { digest } from "../common/plain.js";
import { cardIfReadable } from "./attacks.js";
import { choicesOf } from "./records.js";
import { hasAttackRoll, isAimedAt } from "./targets.js";

const MOST_NEIGHBOURS = 20;
const NOT_FOR_THE_DAEMON = [
  "target",
  "half_by",
  "applied",
  "nonlethal",
  "is_removed",
  "is_typed",
  "as_wounds",
  "stands",
];
const NO_PART_OF_AN_AMOUNT = ["kept", "is_applied", "later_save_roll"];

/**
 * @param {ChatMessage} message
 * @param {string} target
 * @param {(index: number) => Choices} [extra] what is chosen for this request alone
 * @returns {CardFacts | null}
 */
export function cardFor(message, target, extra = () => ({})) {
  const read = cardIfReadable(message);
  if (!read) return null;
  const entries = read.entries.map(({ facts, index }) => ({
    ...facts,
    choices: forTheDaemon({ ...choicesOf({ message, index, target }), ...extra(index) }),
  }));
  return { ...read.facts, entries };
}

/**
 * The same attacker's cards that a sneak attack on a card of its own may tie to this one: back to
 * its last attack roll, and up to its next.
 * @param {ChatMessage} message
 * @param {string} [target] left out for the cards on any target
 */
export function neighboursOf(message, target) {
  const { actor } = message.system;
  const isNeighbour = (/** @type {ChatMessage} */ other) =>
    other.type === "action" && other.system.actor === actor;
  const own = actor ? game.messages.contents.filter(isNeighbour) : [];
  const at = own.indexOf(message);
  const onTarget = (/** @type {ChatMessage[]} */ some) =>
    some.filter((other) => !target || isAimedAt(other, target));
  const before = hasAttackRoll(message)
    ? []
    : onTarget(own.slice(Math.max(0, at - MOST_NEIGHBOURS), Math.max(0, at)));
  const after = onTarget(own.slice(at + 1, at + 1 + MOST_NEIGHBOURS));
  const next = after.findIndex(hasAttackRoll);
  return {
    earlier: before.slice(Math.max(0, before.findLastIndex(hasAttackRoll))),
    later: next < 0 ? after : after.slice(0, next),
  };
}

/**
 * A fingerprint of all the choices that a row's amount follows from, the same in every tab. With
 * it a tab can tell, without the daemon, whether an amount that it has shown still holds.
 * @param {Place} place
 * @param {boolean} [isSneakAttack]
 */
export function basisOf({ index, message, target }, isSneakAttack) {
  const rolled = message.systemRolls?.attacks ?? [];
  // Manyshot's second arrow follows the attack before it.
  const aimed = rolled.findLastIndex((entry, at) => at <= index && entry.attack);
  const places = [index, ...(aimed < 0 || aimed === index ? [] : [aimed])].map((at) => ({
    message,
    index: at,
    target,
  }));
  for (const earlier of isSneakAttack ? neighboursOf(message, target).earlier : []) {
    places.push(
      ...(earlier.systemRolls?.attacks ?? []).map((_, at) => ({
        message: earlier,
        index: at,
        target,
      })),
    );
  }
  const settled = (/** @type {Place} */ place) =>
    Object.entries(forTheDaemon(choicesOf(place)))
      .filter(([key]) => !NO_PART_OF_AN_AMOUNT.includes(key))
      // Where an attack went matters only to a sneak attack that may be part of it.
      .filter(([key]) => key !== "is_spent" || place.message !== message)
      .sort();
  return digest(JSON.stringify(places.map(settled)));
}

/**
 * @param {RowRecord} record
 * @returns {Choices}
 */
function forTheDaemon(record) {
  return Object.fromEntries(
    Object.entries(record).filter(
      ([key, value]) => !NOT_FOR_THE_DAEMON.includes(key) && value != null,
    ),
  );
}
