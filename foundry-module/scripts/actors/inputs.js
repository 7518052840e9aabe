// A digest of a stored actor. All of it counts, except what is named here, so that a field which
// the daemon starts to read needs no change in the module. No Foundry globals, for Node's sake.

import { digest, isRecord } from "../common/plain.js";
import { ID } from "../common/world.js";
import { trimDocument } from "./payload.js";

/** @typedef {{[key: string]: true | Volatile}} Volatile the fields to leave out, by their paths */

// Foundry's bookkeeping, and what a round of combat uses up. Where one of these does change a
// defense, through a formula or the load, Foundry's totals change too.
const OF_ANY = [
  "_id",
  "_stats",
  "duration",
  "flags",
  "folder",
  "img",
  "ownership",
  "prototypeToken",
  "sort",
];
const OF_ACTOR = tree([
  ...OF_ANY,
  "system.attributes.hp",
  "system.attributes.spells",
  "system.attributes.vigor",
  "system.attributes.wounds",
  "system.hp",
  "system.resources",
  "system.spells",
]);
const OF_EMBEDDED = tree([
  ...OF_ANY,
  "system.actions.uses",
  "system.counter",
  "system.items",
  "system.quantity",
  "system.uses.value",
]);
const SUPPLIES = new Set(["consumable", "item", "loot", "spell"]);

/**
 * @param {Stored} source a stored actor
 * @param {unknown} load how encumbered it is, which stands for the weight of its supplies
 */
export function inputsDigest(source, load) {
  return digest(`${load} ${documentText(trimDocument(source), OF_ACTOR)}`);
}

/**
 * @param {Stored} source an actor, an item or an effect
 * @param {Volatile} volatile
 * @returns {string}
 */
function documentText({ effects, items, ...own }, volatile) {
  // Sorted, because two clients may hold the same items in another order.
  const embedded = [...(effects ?? []), ...(items ?? [])]
    .filter((one) => one && !isMereSupply(one))
    .map((one) => documentText(one, OF_EMBEDDED))
    .sort();
  // Other modules' flags stay out: one that stamps every update would keep us writing for ever.
  const ours = { overrides: own.flags?.[ID]?.overrides, isUsedUp: own.system?.quantity === 0 };
  return `(${text(own, volatile)}${text(ours)}${embedded})`;
}

/** @param {Stored} item */
function isMereSupply({ effects, flags, system, type }) {
  return (
    SUPPLIES.has(type) && !system?.changes?.length && !effects?.length && !flags?.[ID]?.overrides
  );
}

/**
 * Empty for all that means "not set", because saving a sheet fills in its blank fields.
 * @param {unknown} value
 * @param {Volatile} [volatile]
 * @returns {string}
 */
function text(value, volatile) {
  if (Array.isArray(value))
    return value.length ? `[${value.map((one) => text(one, volatile))}]` : "";
  if (!isRecord(value)) return value == null || value === "" ? "" : JSON.stringify(value);
  let fields = "";
  for (const key of Object.keys(value).sort()) {
    const within = volatile?.[key];
    const field = within === true ? "" : text(value[key], within);
    if (field) fields += `${key}:${field},`;
  }
  return fields && `{${fields}}`;
}

/**
 * @param {string[]} paths
 * @returns {Volatile}
 */
function tree(paths) {
  /** @type {Stored} */
  const root = {};
  for (const path of paths) {
    path
      .split(".")
      .reduce((node, key, at, keys) => (node[key] ??= at === keys.length - 1 || {}), root);
  }
  return root;
}
