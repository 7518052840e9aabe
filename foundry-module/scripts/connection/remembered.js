// The rules that the world remembers. Only a daemon can read them; the module stores the text.

import { ID } from "../common/world.js";

/** @returns {AgreementRequest} */
export function rememberedRules() {
  const remembered = game.settings.get(ID, "rules");
  return remembered ? { remembered } : { variant_on_sheets: variantOnSheets() };
}

/** @param {string} rules as the daemon gave them */
export async function remember(rules) {
  if (rules !== game.settings.get(ID, "rules")) await game.settings.set(ID, "rules", rules);
}

/**
 * All that an earlier release has left of the rules: the variant that most characters show. One
 * that was imported with its result, or has a variant of its own, says nothing of this world.
 */
function variantOnSheets() {
  const names = game.actors.contents.flatMap(({ flags, type }) => {
    const { derived, overrides } = flags[ID] ?? {};
    const tells = type === "character" && derived?.seen && !overrides?.variant;
    return tells && typeof derived.variant === "string" ? [derived.variant.slice(0, 200)] : [];
  });
  const count = (/** @type {string} */ name) => names.filter((one) => one === name).length;
  return [...new Set(names)].sort((one, other) => count(other) - count(one))[0] ?? null;
}
