// Lets Gambeson share a table with Nevela's Automation Suite, a module that automates damage too.
// The suite's own names in this file are those of its version 2.2.9.

const SUITE = "nevelas-automation-suite";

/** Without these options the suite would take DR off again, and work the damage out afresh. */
export const ALREADY_REDUCED = { _nasAbsorptionApplied: true, _nasFortificationApplied: true };

export function isSuiteActive() {
  return Boolean(game.modules.get(SUITE)?.active);
}

/**
 * Returns the names of the items whose protection only the suite knows: pools such as its
 * stoneskin, and its fortification. A pool that it lists among the actor's DR or resistances does
 * reach the daemon, and is left out.
 * @param {Actor} actor
 */
export function uncountedProtections(actor) {
  if (!isSuiteActive()) return [];
  const { dr, eres } = actor.system.traits ?? {};
  const listedPools = [...(dr?.value ?? []), ...(eres?.value ?? [])]
    .map((entry) => entry?.nas?.preset)
    .filter(Boolean);
  const isUncounted = (/** @type {Item} */ item) => {
    const { absorption: pool, grantedDefenses: granted } =
      item.flags[SUITE]?.itemReactiveEffects ?? {};
    if (pool && isConfigured(pool) && !listedPools.includes(pool.preset)) return true;
    return granted?.criticalImmunity || (granted?.fortification ?? "none") !== "none";
  };
  const items = actor.items.contents.filter((item) => item.flags[SUITE] && item.isActive);
  return items.filter(isUncounted).map((item) => item.name);
}

/**
 * Returns whether an item's pool is in use, and not just the suite's default settings.
 * @param {AnyObject} pool
 */
function isConfigured({ enabled, preset, remaining }) {
  return enabled || remaining != null || (preset ?? "ablativeBarrier") !== "ablativeBarrier";
}

/**
 * Keeps the suite from spending its pools on a hit that they will not be counted against. On a
 * plain click it builds pf1's dialog without showing it, and spends them on whatever the dialog's
 * ratio leaves. So that ratio is set to 0.
 * @param {AnyObject} options
 */
export function sparePools(options) {
  Object.assign(options, { ratioBeforeGambeson: options.ratio, ratio: 0 });
}

/**
 * Undoes `sparePools`.
 * @param {AnyObject} options
 */
export function restoreRatio(options) {
  if ("ratioBeforeGambeson" in options) options.ratio = options.ratioBeforeGambeson;
}

/**
 * Makes the options come to the damage that was really taken, because the suite reads them again
 * for on-hit effects and massive damage.
 * @param {AnyObject} options
 * @param {number} value
 * @param {number} taken
 */
export function reportTaken(options, value, taken) {
  if ("ratioBeforeGambeson" in options) {
    Object.assign(options, { ratio: 1, reduction: value - taken });
  }
}
