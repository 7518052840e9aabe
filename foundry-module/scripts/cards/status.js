// Where a row stands: whether it can be applied, what it warns of, and whether it needs the user.

import { derivedOf } from "../actors/derived.js";
import { localize } from "../common/dom.js";
import { ID } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { answers } from "./answers.js";
import { isSpentElsewhere, landingOf, recordOf } from "./records.js";
import { saveRollOf } from "./saves.js";
import { actorOfTarget } from "./targets.js";

/**
 * Whether Apply is a row's next step. An Amount of 0 closes a hit with no damage.
 * @param {Place} place
 * @param {Row} row
 */
export function isReadyToApply(place, { pending, taken, verdict }) {
  const hits = !pending && !["miss", "misfire", "waiting"].includes(verdict);
  return hits && !landingOf(place) && (taken > 0 || recordOf(place).amount === 0);
}

/**
 * The warnings that ask something of the GM, unless they have let an applied row stand.
 * @param {Place} place
 */
export function warningsOf(place) {
  const landing = landingOf(place);
  if (landing?.id && recordOf(place).stands === landing.id) return [];
  // The daemon knows nothing of how a typed amount came about.
  const isLate = landing?.choices.is_typed && !landing.choices.save_roll && saveRollOf(place);
  return isLate ? [localize("Row.LateSave")] : (answers.rowAt(place)?.warnings ?? []);
}

/**
 * Whether a row without an answer waits for an amount to be typed.
 * @param {Place} place
 */
export function needsTyping({ index, message, target }) {
  const actor = actorOfTarget(target);
  const hasDamage = Boolean(message.systemRolls?.attacks?.[index]?.damage?.length);
  const isIdle = relay.isDryRun || game.settings.get(ID, "paused");
  return hasDamage && !isIdle && Boolean(actor && derivedOf(actor));
}

/**
 * Whether a row still needs the user: to roll, to apply, or to heed a warning.
 * @param {Place} place
 */
export function isOpen(place) {
  if (landingOf(place)) return warningsOf(place).length > 0;
  const row = answers.rowAt(place);
  const isDue = row
    ? Boolean(row.pending) || isReadyToApply(place, row)
    : answers.has(place.message) && needsTyping(place);
  return isDue && !isSpentElsewhere(place);
}
