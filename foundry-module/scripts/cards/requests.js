// Gathers what the daemon is told of a card on one target: its rolls, its choices and the cards
// around it.

import { digest } from "../common/data.js";
import { cardIfReadable } from "./facts.js";
import { choicesOf } from "./records.js";
import { hasAttackRoll, isAimedAt } from "./targets.js";

const MAX_NEIGHBOURS = 20;
// A row's record also holds what only the module needs, such as what Undo must give back.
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
// These change as a row is resolved and applied, and so do not make its amounts out of date.
const NOT_IN_A_FINGERPRINT = ["kept", "is_applied", "later_save_roll"];

/**
 * Returns a card's facts with its choices for one target. `extra` gives, for each entry, choices
 * that hold for this request alone.
 * @param {ChatMessage} message
 * @param {string} target
 * @param {(index: number) => Choices} [extra]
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
 * Returns the attacker's other cards that a sneak attack may tie to this one: back to the last
 * attack roll, and up to the next. Without a `target`, cards on any target count.
 * @param {ChatMessage} message
 * @param {string} [target]
 */
export function neighboursOf(message, target) {
  const { actor } = message.system;
  const isOfAttacker = (/** @type {ChatMessage} */ other) =>
    other.type === "action" && other.system.actor === actor;
  const cards = actor ? game.messages.contents.filter(isOfAttacker) : [];
  const position = cards.indexOf(message);
  const onTarget = (/** @type {ChatMessage[]} */ some) =>
    some.filter((other) => !target || isAimedAt(other, target));
  const before = hasAttackRoll(message)
    ? []
    : onTarget(cards.slice(Math.max(0, position - MAX_NEIGHBOURS), Math.max(0, position)));
  const after = onTarget(cards.slice(position + 1, position + 1 + MAX_NEIGHBOURS));
  const next = after.findIndex(hasAttackRoll);
  return {
    earlier: before.slice(Math.max(0, before.findLastIndex(hasAttackRoll))),
    later: next < 0 ? after : after.slice(0, next),
  };
}

/**
 * Returns a hash of all the choices that a row's amount follows from, which is the same in every
 * tab. With it a tab can tell, without the daemon, whether an amount that it has shown still holds.
 * @param {RowId} rowId
 * @param {boolean} [isSneakAttack]
 */
export function fingerprintOf(rowId, isSneakAttack) {
  const { index, message, target } = rowId;
  const rowIds = [rowId];
  // An entry without an attack roll, such as Manyshot's second arrow, depends on the one before it.
  const entries = message.systemRolls?.attacks ?? [];
  const attackIndex = entries.slice(0, index + 1).findLastIndex((entry) => entry.attack);
  if (attackIndex >= 0 && attackIndex !== index) rowIds.push({ ...rowId, index: attackIndex });
  if (isSneakAttack) {
    for (const earlier of neighboursOf(message, target).earlier) {
      for (const earlierIndex of (earlier.systemRolls?.attacks ?? []).keys()) {
        rowIds.push({ message: earlier, index: earlierIndex, target });
      }
    }
  }
  const choices = rowIds.map((other) =>
    Object.entries(forTheDaemon(choicesOf(other)))
      .filter(([key]) => !NOT_IN_A_FINGERPRINT.includes(key))
      // `is_spent` says that an attack was applied to another target. That changes no row of its
      // own card, but a sneak attack on a later card can no longer be part of that attack.
      .filter(([key]) => key !== "is_spent" || other.message !== message)
      .sort(),
  );
  return digest(JSON.stringify(choices));
}

/**
 * Returns a record without the keys that only the module uses, which the daemon would refuse.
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
