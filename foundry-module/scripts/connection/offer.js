// The variants that the daemon offers. A world setting keeps them for clients with no connection.

import { same } from "../common/plain.js";
import { ID } from "../common/world.js";
import { bridge } from "./bridge.js";

/** @returns {OfferedVariant[]} */
export function offeredVariants() {
  return bridge.role?.variants ?? game.settings.get(ID, "variants");
}

/**
 * @param {string} name
 * @returns {string} the name itself, if no such variant is on offer
 */
export function variantTitle(name) {
  return offeredVariants().find((variant) => variant.name === name)?.title ?? name;
}

export async function keepOffer() {
  if (!bridge.isWriter || bridge.role?.dry_run) return;
  const offer = offeredVariants();
  if (!same(offer, game.settings.get(ID, "variants"))) await game.settings.set(ID, "variants", offer);
}
