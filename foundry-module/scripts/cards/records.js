// Reads and writes the records of a card's rows, under `flags.gambeson.rows`.
//
// Players can read a record, so it holds only what was set, rolled and applied at the table. A
// row's verdict and its steps are in `kept`, which only the daemon can open. The attempts to
// apply the row are in `landings`, and `stands` names the one whose warning the GM has dismissed.
// Worlds store these names, so they cannot change.

import { ID } from "../common/world.js";
import { saveRollOf } from "./saves.js";
import { actorOfTarget, targetsOf, WHOLE_CARD } from "./targets.js";

/** @type {Promise<unknown>} */
let lastWrite = Promise.resolve();

/**
 * Runs a write after all earlier ones, so that the second of two clicks sees what the first did.
 * A write must not wait for the daemon, or it would hold up all the others.
 * @template Result
 * @param {() => Promise<Result>} write
 */
export function queueWrite(write) {
  const done = lastWrite.then(write);
  lastWrite = done.catch(() => {});
  return done;
}

/**
 * Returns the key of a row's record. It has no dots, which Foundry would turn into nested objects.
 * @param {Omit<RowId, "message">} rowId
 */
export function rowKey({ index, target }) {
  return `${target.replaceAll(".", "_")}_${index}`;
}

/**
 * Returns the two places where a row can have a record. A GM writes to the message. With no GM
 * online a player cannot, and writes to the target's actor instead.
 * @param {RowId} rowId
 */
function storesOf({ index, message, target }) {
  /** @type {(holder: FoundryDocument | null, key: string, options: AnyObject) => RecordStore} */
  const storeIn = (holder, key, options) => ({
    record: holder?.flags[ID]?.rows?.[key] ?? {},
    update: async (change) =>
      holder?.update({ flags: { [ID]: { rows: { [key]: { ...change, target } } } } }, options),
  });
  const key = rowKey({ index, target });
  return {
    inMessage: storeIn(message, key, {}),
    inActor: storeIn(actorOfTarget(target), `${message.id}_${key}`, { render: false }),
  };
}

/**
 * Merges a change into the record that this user can write to.
 * @param {RowId} rowId
 * @param {AnyObject} change
 */
export function updateRecord(rowId, change) {
  const { inActor, inMessage } = storesOf(rowId);
  return (game.user.isGM ? inMessage : inActor).update(change);
}

/**
 * Returns the record that the message holds of a row.
 * @param {RowId} rowId
 * @returns {RowRecord}
 */
export function recordOf(rowId) {
  return rowId.message.flags[ID]?.rows?.[rowKey(rowId)] ?? {};
}

/**
 * Returns every attempt to apply a row that was not withdrawn, the earliest first. Each comes with
 * its id and a function that changes it where it is stored.
 * @param {RowId} rowId
 */
export function attemptsToApply(rowId) {
  const attempts = [];
  for (const store of Object.values(storesOf(rowId))) {
    for (const [id, attempt] of Object.entries(store.record.landings ?? {})) {
      const update = (/** @type {AnyObject} */ change) =>
        store.update({ landings: { [id]: change } });
      if (attempt) attempts.push({ ...attempt, id, update });
    }
  }
  return attempts;
}

/**
 * Returns the damage that a row has applied, unless it has applied none or that was undone.
 * @param {RowId} rowId
 * @returns {AppliedDamage | undefined}
 */
export function appliedDamage(rowId) {
  const record = recordOf(rowId);
  if (record.applied != null) {
    return { amount: record.applied, nonlethal: record.nonlethal, choices: record };
  }
  return attemptsToApply(rowId).find((attempt) => !attempt.undone);
}

/**
 * Returns whether an attack roll was applied to another of the card's targets and not to this one,
 * as when a full attack is split between two enemies.
 * @param {RowId} rowId
 */
export function isSpentElsewhere(rowId) {
  const { index, message } = rowId;
  const hitsOneTarget = message.systemRolls?.attacks?.[index]?.attack && !message.system.template;
  if (!hitsOneTarget || appliedDamage(rowId)) return false;
  return targetsOf(message).some((target) => appliedDamage({ index, message, target }));
}

/**
 * Returns what was set and rolled for a row. An applied row keeps the choices that it had then.
 * @param {RowId} rowId
 * @returns {RowRecord}
 */
export function choicesOf(rowId) {
  const applied = appliedDamage(rowId);
  if (applied) return { ...applied.choices, is_applied: true, later_save_roll: saveRollOf(rowId) };
  const record = recordOf(rowId);
  // In release 0.2.0, unticking Half was how a GM overruled a save.
  const saved = record.saved ?? (record.half === false ? false : null);
  return {
    ...record,
    ...recordOf({ ...rowId, index: WHOLE_CARD }),
    saved,
    save_roll: saveRollOf(rowId),
    is_spent: isSpentElsewhere(rowId) || undefined,
    landings: undefined,
  };
}
