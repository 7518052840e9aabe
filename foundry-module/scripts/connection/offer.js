// What the daemon offers: variants, and the overrides' schemas. World settings keep both for clients with no connection.

import { same } from "../common/plain.js";
import { ID } from "../common/world.js";
import { bridge } from "./bridge.js";

/**
 * @template {"overrides" | "variants"} Key
 * @param {Key} key
 * @returns {NonNullable<Role[Key]>}
 */
export function offered(key) {
  return bridge.role?.[key] ?? game.settings.get(ID, key);
}

/**
 * @param {string} name
 * @returns {string} the name itself, if no such variant is on offer
 */
export function variantTitle(name) {
  return offered("variants").find((variant) => variant.name === name)?.title ?? name;
}

export async function keepOffer() {
  if (!bridge.isWriter || bridge.role?.dry_run) return;
  for (const key of /** @type {const} */ (["variants", "overrides"])) {
    if (!same(offered(key), game.settings.get(ID, key)))
      await game.settings.set(ID, key, offered(key));
  }
}
