// Takes a row's damage off an actor once, and gives it back once.
//
// With the daemon down several tabs may try at the same moment. So each first notes its attempt, and
// goes on only if that is the first that Foundry's server took. If a tab dies in between, damage is
// missed once rather than taken twice.

import { landingOf, landingsOf, shelfOf } from "./records.js";
import { ALREADY_REDUCED } from "./suite.js";
import { actorOfTarget } from "./targets.js";

/** Under `system.attributes`. Nonlethal damage is the one that counts up. */
const POOLS = [
  ["hp", "nonlethal"],
  ["hp", "value"],
  ["hp", "temp"],
  ["vigor", "value"],
  ["vigor", "temp"],
  ["wounds", "value"],
];

/**
 * @param {Place} place
 * @param {Landing} landing
 * @param {number} critMult
 */
export async function land(place, landing, critMult) {
  const id = foundry.utils.randomID();
  const note = (/** @type {Partial<Landing> | null} */ change) =>
    shelfOf(place).store({ landings: { [id]: change } });
  await note(landing);
  const first = landingOf(place);
  if (first?.id !== id) {
    await note(null);
    return first?.request === landing.request;
  }
  const before = health(place);
  const nonlethal = landing.nonlethal ?? 0;
  const asWounds = Boolean(landing.choices.as_wounds);
  let isRefused = true;
  try {
    isRefused =
      !(await hurt(place, landing.amount - nonlethal, {
        asNonlethal: false,
        asWounds,
        critMult,
      })) ||
      !(await hurt(place, nonlethal, {
        asNonlethal: true,
        asWounds,
        critMult: nonlethal === landing.amount ? critMult : 0,
      }));
  } finally {
    // Temporary hit points, overflow and other modules all have a say, so only the actor knows what it took.
    const taken = health(place).map((now, pool) => before[pool] - now);
    const amount = taken.reduce((sum, lost) => sum + Math.abs(lost), 0);
    isRefused &&= !amount;
    await note(isRefused ? null : { taken, amount, nonlethal: -taken[0] });
  }
  return !isRefused;
}

/**
 * @param {Place} place
 * @param {string} landingId
 * @param {string} request
 */
export async function takeBack(place, landingId, request) {
  const find = () => landingsOf(place).find(({ id }) => id === landingId);
  const attempt = foundry.utils.randomID();
  if (!find()?.undone) await find()?.amend({ undone: { [attempt]: request } });
  const { amend, taken = [], undone } = find() ?? {};
  const [first, itsRequest] = Object.entries(undone ?? {})[0] ?? [];
  if (first !== attempt) return itsRequest === request;

  const actor = /** @type {Actor} */ (actorOfTarget(place.target));
  const now = health(place);
  // What has healed since is not given twice.
  const restored = POOLS.flatMap(([group, key], pool) => {
    const value = now[pool] + taken[pool];
    const most = key === "value" ? actor.system.attributes[group]?.max : Infinity;
    return taken[pool]
      ? [
          [
            `system.attributes.${group}.${key}`,
            key === "nonlethal" ? Math.max(0, value) : Math.min(value, most),
          ],
        ]
      : [];
  });
  try {
    await actor.update(Object.fromEntries(restored));
  } catch (error) {
    await amend?.({ undone: null });
    throw error;
  }
  return true;
}

/**
 * @param {Place} place
 * @param {number} amount
 * @param {Stored} options
 */
async function hurt({ index, message, target }, amount, options) {
  const context = {
    message,
    item: message.itemSource,
    action: message.actionSource,
    attackIndex: index,
    reference: message.uuid,
  };
  // Some modules take DR off again unless they see a reduction.
  return (
    !amount ||
    actorOfTarget(target)?.applyDamage(amount + 1, {
      ...context,
      ...ALREADY_REDUCED,
      ...options,
      reduction: 1,
      isCritical: options.critMult > 0,
    })
  );
}

/** @param {Place} place */
function health({ target }) {
  const attributes = actorOfTarget(target)?.system.attributes;
  return POOLS.map(([group, key]) => Number(attributes?.[group]?.[key]) || 0);
}
