// Reads an actor's result from `flags.gambeson.derived`, which needs no connection to the daemon.

import { same } from "../common/data.js";
import { redraw } from "../common/dom.js";
import { ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { seen } from "./seen.js";

const FORMAT = 1;
const GRACE_MS = 3000;

/**
 * Each actor that was just edited has a timer here, by id, which its tokens share.
 * @type {Map<string, number>}
 */
const graceTimers = new Map();
/**
 * These actors were last shown as stale. Another edit must not make them look current.
 * @type {WeakSet<Actor>}
 */
const shownAsStale = new WeakSet();
/**
 * These results are on their way into the flag, which takes a trip to Foundry's server.
 * @type {WeakMap<Actor, Derived>}
 */
export const resultsBeingWritten = new WeakMap();

/**
 * Returns whether a later Gambeson wrote the flag. Such a flag is neither read nor overwritten.
 * @param {Actor} actor
 */
export function isNewerFormat(actor) {
  return actor.flags[ID]?.derived?.format > FORMAT;
}

/**
 * Returns the actor's result, or null if it has none in a format that this module reads.
 * @param {Actor} actor
 * @returns {Derived | null}
 */
export function derivedOf(actor) {
  const derived = actor.flags[ID]?.derived;
  const isReadable = derived?.format === FORMAT && derived.card && Array.isArray(derived.breakdown);
  return isReadable ? derived : null;
}

/**
 * Returns whether the actor has changed since its result was derived.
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
  clearTimeout(graceTimers.get(id));
  const timer = setTimeout(() => {
    graceTimers.delete(id);
    redraw();
  }, GRACE_MS);
  graceTimers.set(id, timer);
}

/**
 * Returns what a user may see of an actor's result, or null if that is nothing. A player sees
 * nothing that would give an unidentified item away.
 * @param {User} user
 * @param {Actor} actor
 */
export function readableBy(user, actor) {
  const derived = resultsBeingWritten.get(actor) ?? derivedOf(actor);
  if (!derived || !actor.testUserPermission(user, "OBSERVER")) return null;
  const isAwaited =
    graceTimers.has(actor.id) && derived.seen && bridge.mayBeSynced && !shownAsStale.has(actor);
  const isOutdated = !isAwaited && isStale(actor, derived);
  if (isOutdated) shownAsStale.add(actor);
  else shownAsStale.delete(actor);

  // Only a result from a live world marks its secrets. Of any other, a player gets the main value.
  const mayRevealAnItem =
    !user.isGM &&
    !derived.at_the_table &&
    actor.items.contents.some(({ system }) => system.identified === false);
  const breakdown = mayRevealAnItem
    ? [{ ...derived.breakdown[0], lines: [], ignored: [] }]
    : derived.breakdown.filter((entry) => user.isGM || !entry.gm_only);
  const numbers = breakdown.filter(({ value }) => typeof value === "number");
  /** @type {Figure[]} */
  const figures =
    derived.at_the_table?.figures ??
    numbers.map(({ label, value }) => ({ label, text: String(value) }));
  const gmNotes = user.isGM ? (derived.gm_notes ?? []) : [];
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
    notes: mayRevealAnItem ? [] : [...(derived.notes ?? []), ...gmNotes],
    warnings: user.isGM ? (derived.warnings ?? []) : [],
  };
}
