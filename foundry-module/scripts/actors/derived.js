// Reading `flags.gambeson.derived`. Any client can, with no connection.

import { redraw } from "../common/dom.js";
import { same } from "../common/plain.js";
import { ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { seen } from "./seen.js";

const FORMAT = 1;
const GRACE_MS = 3000;

/** @type {Map<string, number>} a timer for each actor just edited, by id: a base's tokens change with it */
const awaited = new Map();
/** @type {WeakSet<Actor>} those last shown as stale, which another edit must not make look current */
const outdated = new WeakSet();
/** @type {WeakMap<Actor, Derived>} results on their way into the flag, which takes a trip to the server */
export const arriving = new WeakMap();

/**
 * Whether a later Gambeson wrote the flag. Then it is neither read nor overwritten.
 * @param {Actor} actor
 */
export function isNewerFormat(actor) {
  return actor.flags[ID]?.derived?.format > FORMAT;
}

/**
 * @param {Actor} actor
 * @returns {Derived | null}
 */
export function derivedOf(actor) {
  const derived = actor.flags[ID]?.derived;
  return derived?.format === FORMAT && derived.card && Array.isArray(derived.breakdown)
    ? derived
    : null;
}

/**
 * Whether the actor has changed since its result was derived.
 * @param {Actor} actor
 * @param {Derived | null} [derived]
 */
export function isStale(actor, derived = derivedOf(actor)) {
  return !same(derived?.seen, seen(actor));
}

/**
 * Gives the writer a moment to answer an edit, so that sheets do not flash Stale at each one.
 * @param {Actor} actor
 */
export function awaitResult({ id }) {
  clearTimeout(awaited.get(id));
  awaited.set(
    id,
    setTimeout(() => awaited.delete(id) && redraw(), GRACE_MS),
  );
}

/**
 * What a user is shown of an actor's result. For a player, nothing that gives an unidentified item away.
 * @param {User} user
 * @param {Actor} actor
 */
export function readableBy(user, actor) {
  const derived = arriving.get(actor) ?? derivedOf(actor);
  if (!derived || !actor.testUserPermission(user, "OBSERVER")) return null;
  const isAwaited =
    awaited.has(actor.id) && derived.seen && bridge.mayBeSynced && !outdated.has(actor);
  const isOutdated = !isAwaited && isStale(actor, derived);
  outdated[isOutdated ? "add" : "delete"](actor);

  // Only a live flag can be trusted to mark its secrets, so of any other a player gets the main value alone.
  const isGuarded =
    !user.isGM &&
    !derived.at_the_table &&
    actor.items.contents.some(({ system }) => system.identified === false);
  const breakdown = isGuarded
    ? [{ ...derived.breakdown[0], lines: [], ignored: [] }]
    : derived.breakdown.filter((entry) => user.isGM || !entry.gm_only);
  const numbers = breakdown.filter(({ value }) => typeof value === "number");
  /** @type {Figure[]} */
  const figures =
    derived.at_the_table?.figures ??
    numbers.map(({ label, value }) => ({ label, text: String(value) }));
  return {
    variant: derived.variant,
    isOutdated,
    breakdown,
    figures: figures
      .map(({ for_players, label, text }) => ({
        label,
        text: user.isGM ? text : (for_players ?? text),
      }))
      .filter(({ text }) => text),
    notes: isGuarded ? [] : [...(derived.notes ?? []), ...((user.isGM && derived.gm_notes) || [])],
    warnings: (user.isGM && derived.warnings) || [],
  };
}
