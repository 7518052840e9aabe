// What it takes to share a table with Nevela's Automation Suite, which automates damage too.
// Its names are those of version 2.2.9.

const SUITE = "nevelas-automation-suite";

/** Without these it takes DR off a second time, and works the damage out afresh from the card. */
export const ALREADY_REDUCED = { _nasAbsorptionApplied: true, _nasFortificationApplied: true };

export function isSuiteActive() {
  return Boolean(game.modules.get(SUITE)?.active);
}

/**
 * The names of the items whose protection only the suite knows: pools such as its stoneskin, and
 * its fortification. A pool that it lists among the actor's DR or resistances does count.
 * @param {Actor} actor
 */
export function notCounted(actor) {
  if (!isSuiteActive()) return [];
  const { dr, eres } = actor.system.traits ?? {};
  const listed = [...(dr?.value ?? []), ...(eres?.value ?? [])]
    .map((entry) => entry?.nas?.preset)
    .filter(Boolean);
  const protects = (/** @type {Stored} */ { absorption: pool, grantedDefenses: granted }) => {
    const isPool =
      pool &&
      (pool.enabled ||
        pool.remaining != null ||
        (pool.preset ?? "ablativeBarrier") !== "ablativeBarrier");
    return (
      (isPool && !listed.includes(pool.preset)) ||
      granted?.criticalImmunity ||
      (granted?.fortification ?? "none") !== "none"
    );
  };
  return actor.items.contents
    .filter(
      (item) =>
        item.flags[SUITE] && item.isActive && protects(item.flags[SUITE].itemReactiveEffects ?? {}),
    )
    .map((item) => item.name);
}

/**
 * On a plain click the suite builds pf1's dialog unseen, and then spends its pools on whatever the
 * ratio leaves. At a ratio of 0 it spends none on a hit that they will not be counted against.
 * @param {Stored} options from that dialog
 */
export function sparePools(options) {
  Object.assign(options, { ratioBeforeGambeson: options.ratio, ratio: 0 });
}

/**
 * Undoes `sparePools`.
 * @param {Stored} options
 */
export function restoreRatio(options) {
  if ("ratioBeforeGambeson" in options) options.ratio = options.ratioBeforeGambeson;
}

/**
 * The suite reads its own options again for on-hit effects and massive damage, so they are made to
 * come to what was really taken.
 * @param {Stored} options
 * @param {number} value
 * @param {number} taken
 */
export function reportTaken(options, value, taken) {
  if ("ratioBeforeGambeson" in options)
    Object.assign(options, { ratio: 1, reduction: value - taken });
}
