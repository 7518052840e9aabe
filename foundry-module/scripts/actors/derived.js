// Reading `flags.gambeson.derived`. Any client can, with no connection.

import { same } from "../common/plain.js";
import { ID } from "../common/world.js";
import { seen } from "./seen.js";

const FORMAT = 1;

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
  return derived?.format === FORMAT && derived.card && Array.isArray(derived.breakdown) ? derived : null;
}

/**
 * Whether the actor has changed since its result was derived.
 * @param {Actor} actor
 */
export function isStale(actor) {
  return !same(derivedOf(actor)?.seen, seen(actor));
}
