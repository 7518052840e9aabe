// Makes a digest of a stored actor, by which any client can tell that its result is stale.
// All of the actor counts except what is named here, so that a field which the daemon starts to
// read needs no change in the module. This file uses no Foundry globals, so Node can import it.

import { digest, isRecord } from "../common/data.js";
import { ID } from "../common/world.js";
import { trimDocument } from "./payload.js";

/**
 * A tree of the fields to leave out, in which `true` marks the end of a path.
 * @typedef {{[key: string]: true | IgnoredFields}} IgnoredFields
 */

// The digest leaves out Foundry's bookkeeping, and what a round of combat uses up. Where one of
// these does change a defense, through a formula or the load, Foundry's totals change too.
const IGNORED_EVERYWHERE = [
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
const IGNORED_IN_ACTOR = treeOfPaths([
  ...IGNORED_EVERYWHERE,
  "system.attributes.hp",
  "system.attributes.spells",
  "system.attributes.vigor",
  "system.attributes.wounds",
  "system.hp",
  "system.resources",
  "system.spells",
]);
const IGNORED_IN_EMBEDDED = treeOfPaths([
  ...IGNORED_EVERYWHERE,
  "system.actions.uses",
  "system.counter",
  "system.items",
  "system.quantity",
  "system.uses.value",
]);
const SUPPLIES = new Set(["consumable", "item", "loot", "spell"]);

/**
 * Returns the digest. `load` is the level of encumbrance, which stands in for the weight of the
 * supplies that the digest leaves out.
 * @param {AnyObject} source
 * @param {unknown} load
 */
export function inputsDigest(source, load) {
  return digest(`${load} ${documentText(trimDocument(source), IGNORED_IN_ACTOR)}`);
}

/**
 * Returns the text to digest for an actor, an item or an effect, with all that is embedded in it.
 * @param {AnyObject} source
 * @param {IgnoredFields} ignored
 * @returns {string}
 */
function documentText({ effects, items, ...own }, ignored) {
  // They are sorted, because two clients may hold the same items in a different order.
  const embedded = [...(effects ?? []), ...(items ?? [])]
    .filter((one) => one && !isMereSupply(one))
    .map((one) => documentText(one, IGNORED_IN_EMBEDDED))
    .sort();
  // Other modules' flags stay out: one that stamps every update would keep us writing for ever.
  const ours = { overrides: own.flags?.[ID]?.overrides, isUsedUp: own.system?.quantity === 0 };
  return `(${valueText(own, ignored)}${valueText(ours)}${embedded})`;
}

/**
 * Returns whether an item is loot, a consumable or a spell that cannot affect a defense.
 * @param {AnyObject} item
 */
function isMereSupply({ effects, flags, system, type }) {
  return (
    SUPPLIES.has(type) && !system?.changes?.length && !effects?.length && !flags?.[ID]?.overrides
  );
}

/**
 * Returns a value as text. All that means "not set" is empty, because saving a sheet fills in its
 * blank fields.
 * @param {unknown} value
 * @param {IgnoredFields} [ignored]
 * @returns {string}
 */
function valueText(value, ignored) {
  if (Array.isArray(value)) {
    return value.length ? `[${value.map((one) => valueText(one, ignored))}]` : "";
  }
  if (!isRecord(value)) return value == null || value === "" ? "" : JSON.stringify(value);
  let fields = "";
  for (const key of Object.keys(value).sort()) {
    const within = ignored?.[key];
    const field = within === true ? "" : valueText(value[key], within);
    if (field) fields += `${key}:${field},`;
  }
  return fields && `{${fields}}`;
}

/**
 * @param {string[]} paths
 * @returns {IgnoredFields}
 */
function treeOfPaths(paths) {
  /** @type {AnyObject} */
  const root = {};
  for (const path of paths) {
    const keys = path.split(".");
    let node = root;
    for (const key of keys.slice(0, -1)) node = node[key] ??= {};
    node[keys[keys.length - 1]] = true;
  }
  return root;
}
