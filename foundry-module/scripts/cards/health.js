// Takes a row's damage off an actor exactly once, and gives it back exactly once.
//
// With the daemon down several tabs may try at the same moment. So each first stores its attempt,
// and goes on only if Foundry's server took that attempt first. If a tab dies in between, damage is
// missed once rather than taken twice.

import { ALREADY_REDUCED } from "./automation-suite.js";
import { appliedDamage, attemptsToApply, updateRecord } from "./records.js";
import { actorOfTarget } from "./targets.js";

/**
 * These are the pools of health under `system.attributes`. Records store what each has lost, in
 * this order. Nonlethal damage counts up, so its loss is negative.
 */
const POOLS = [
  ["hp", "nonlethal"],
  ["hp", "value"],
  ["hp", "temp"],
  ["vigor", "value"],
  ["vigor", "temp"],
  ["wounds", "value"],
];

/**
 * Applies a row's damage. Resolves to whether this request was carried out, here or in another tab.
 * @param {RowId} rowId
 * @param {AppliedDamage} damage
 * @param {number} critMult The critical multiplier, or 0 for a normal hit.
 */
export async function applyOnce(rowId, damage, critMult) {
  const id = foundry.utils.randomID();
  const storeAttempt = (/** @type {Partial<AppliedDamage> | null} */ change) =>
    updateRecord(rowId, { landings: { [id]: change } });
  await storeAttempt(damage);
  const first = appliedDamage(rowId);
  if (first?.id !== id) {
    await storeAttempt(null);
    return first?.request === damage.request;
  }
  const before = healthOf(rowId);
  let isApplied = false;
  try {
    isApplied = await applyBothKinds(rowId, damage, critMult);
  } finally {
    // Temporary hit points, overflow and other modules all have a say, so only the actor can tell
    // what it took.
    const taken = healthOf(rowId).map((after, pool) => before[pool] - after);
    const amount = taken.reduce((sum, lost) => sum + Math.abs(lost), 0);
    if (amount > 0) isApplied = true;
    await storeAttempt(isApplied ? { taken, amount, nonlethal: -taken[0] } : null);
  }
  return isApplied;
}

/**
 * Undoes an applied row. Resolves to whether this request was carried out, here or in another tab.
 * @param {RowId} rowId
 * @param {string} attemptId
 * @param {string} requestId
 */
export async function undoOnce(rowId, attemptId, requestId) {
  const findAttempt = () => attemptsToApply(rowId).find(({ id }) => id === attemptId);
  const undoId = foundry.utils.randomID();
  if (!findAttempt()?.undone) await findAttempt()?.update({ undone: { [undoId]: requestId } });
  const attempt = findAttempt();
  const [firstUndoId, firstRequestId] = Object.entries(attempt?.undone ?? {})[0] ?? [];
  if (!attempt || firstUndoId !== undoId) return firstRequestId === requestId;
  try {
    await restoreHealth(rowId, attempt.taken ?? []);
  } catch (error) {
    await attempt.update({ undone: null });
    throw error;
  }
  return true;
}

/**
 * Gives back what each pool has lost, but never beyond full health, as some may have healed since.
 * @param {RowId} rowId
 * @param {number[]} taken
 */
function restoreHealth(rowId, taken) {
  const actor = /** @type {Actor} */ (actorOfTarget(rowId.target));
  const health = healthOf(rowId);
  /** @type {AnyObject} */
  const update = {};
  for (const [pool, [group, key]] of POOLS.entries()) {
    if (!taken[pool]) continue;
    let value = health[pool] + taken[pool];
    if (key === "nonlethal") value = Math.max(value, 0);
    if (key === "value") value = Math.min(value, actor.system.attributes[group]?.max);
    update[`system.attributes.${group}.${key}`] = value;
  }
  return actor.update(update);
}

/**
 * Applies the lethal part and then the nonlethal part, because pf1 takes only one kind at a time.
 * Resolves to false if pf1 or another module refuses.
 * @param {RowId} rowId
 * @param {AppliedDamage} damage
 * @param {number} critMult
 */
async function applyBothKinds(rowId, damage, critMult) {
  const nonlethal = damage.nonlethal ?? 0;
  const lethal = damage.amount - nonlethal;
  const asWounds = Boolean(damage.choices.as_wounds);
  if (lethal) {
    const options = { asNonlethal: false, asWounds, critMult };
    if (!(await applyThroughPf1(rowId, lethal, options))) return false;
  }
  if (!nonlethal) return true;
  const options = { asNonlethal: true, asWounds, critMult: lethal ? 0 : critMult };
  return Boolean(await applyThroughPf1(rowId, nonlethal, options));
}

/**
 * @param {RowId} rowId
 * @param {number} amount
 * @param {{asNonlethal: boolean, asWounds: boolean, critMult: number}} options
 */
function applyThroughPf1({ index, message, target }, amount, options) {
  // Some modules take DR off again unless they see a reduction, so 1 is added and then reduced.
  return actorOfTarget(target)?.applyDamage(amount + 1, {
    message,
    item: message.itemSource,
    action: message.actionSource,
    attackIndex: index,
    reference: message.uuid,
    ...ALREADY_REDUCED,
    ...options,
    reduction: 1,
    isCritical: options.critMult > 0,
  });
}

/**
 * Returns the target's present value in each of the `POOLS`.
 * @param {RowId} rowId
 */
function healthOf({ target }) {
  const attributes = actorOfTarget(target)?.system.attributes;
  return POOLS.map(([group, key]) => Number(attributes?.[group]?.[key]) || 0);
}
