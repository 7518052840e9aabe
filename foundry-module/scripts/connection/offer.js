// The variants and the schemas of overrides that the daemon offers. World settings keep a copy of
// both for the clients that have no connection.

import { same } from "../common/data.js";
import { ID } from "../common/world.js";
import { bridge } from "./bridge.js";

/**
 * Returns that part of the offer, from the daemon if it is connected and else from the copy.
 * @template {"overrides" | "variants"} Key
 * @param {Key} key
 * @returns {NonNullable<Role[Key]>}
 */
export function offered(key) {
  return bridge.role?.[key] ?? game.settings.get(ID, key);
}

/**
 * Returns a variant's title, or its name if no such variant is on offer.
 * @param {string} name
 * @returns {string}
 */
export function variantTitle(name) {
  return offered("variants").find((variant) => variant.name === name)?.title ?? name;
}

/** Copies the daemon's offer into the world's settings, if this tab is the writer. */
export async function keepOffer() {
  if (!bridge.isWriter || bridge.role?.dry_run) return;
  for (const key of /** @type {const} */ (["variants", "overrides"])) {
    if (!same(offered(key), game.settings.get(ID, key))) {
      await game.settings.set(ID, key, offered(key));
    }
  }
}
