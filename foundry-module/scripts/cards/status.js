// Says where a row stands: whether it can be applied, what it warns of, and whether it needs the
// user.

import { derivedOf } from "../actors/derived.js";
import { localize } from "../common/dom.js";
import { ID } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { answers } from "./answers.js";
import { appliedDamage, isSpentElsewhere, recordOf } from "./records.js";
import { saveRollOf } from "./saves.js";
import { actorOfTarget } from "./targets.js";

/**
 * Returns whether Apply is a row's next step.
 * @param {RowId} rowId
 * @param {Row} row
 */
export function isReadyToApply(rowId, row) {
  return row.display.can_apply && !appliedDamage(rowId);
}

/**
 * Returns a row's warnings, unless the GM has chosen to let the applied row stand.
 * @param {RowId} rowId
 */
export function warningsOf(rowId) {
  const applied = appliedDamage(rowId);
  if (applied?.id && recordOf(rowId).stands === applied.id) return [];
  // The daemon does not know how a typed amount came about, and may still be down.
  const hasLateSave = applied?.choices.is_typed && !applied.choices.save_roll && saveRollOf(rowId);
  return hasLateSave ? [localize("Row.LateSave")] : (answers.rowAt(rowId)?.warnings ?? []);
}

/**
 * Returns whether a row without an answer waits for an amount to be typed.
 * @param {RowId} rowId
 */
export function needsTyping({ index, message, target }) {
  const actor = actorOfTarget(target);
  const hasDamage = Boolean(message.systemRolls?.attacks?.[index]?.damage?.length);
  const isIdle = relay.isDryRun || game.settings.get(ID, "paused");
  return hasDamage && !isIdle && Boolean(actor && derivedOf(actor));
}

/**
 * Returns whether a row still needs the user to roll, to apply, or to heed a warning.
 * @param {RowId} rowId
 */
export function isOpen(rowId) {
  if (appliedDamage(rowId)) return warningsOf(rowId).length > 0;
  const row = answers.rowAt(rowId);
  const isDue = row
    ? Boolean(row.pending) || isReadyToApply(rowId, row)
    : answers.has(rowId.message) && needsTyping(rowId);
  return isDue && !isSpentElsewhere(rowId);
}
