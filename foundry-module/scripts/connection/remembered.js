// The rules that the world remembers. Only a daemon can read them; the module stores the text.

import { overridesOf } from "../actors/overrides.js";
import { liveActor, seen, worldSettings } from "../actors/seen.js";
import { same } from "../common/plain.js";
import { ID } from "../common/world.js";

// These keep the request well within the daemon's limit on a message.
const SHEETS_OF_A_TYPE = 6;
const SHEET_CHARACTERS = 800_000;

/** @returns {AgreementRequest} */
export function rememberedRules() {
  const remembered = game.settings.get(ID, "rules");
  if (remembered) return { remembered, variants_of_actors: variantsOfActors() };
  const sheets = [...currentSheets(true), ...currentSheets(false)];
  const variant = variantOnSheets(true) ?? variantOnSheets(false);
  return { variant_on_sheets: variant, sheets, settings: worldSettings() };
}

/** @param {string} rules as the daemon gave them */
export async function remember(rules) {
  if (rules !== game.settings.get(ID, "rules")) await game.settings.set(ID, "rules", rules);
}

function variantsOfActors() {
  const tokens = game.scenes.contents.flatMap((scene) => scene.tokens.contents);
  const documents = [...game.actors.contents, ...tokens.map(({ delta }) => delta)];
  const names = documents.map((document) => overridesOf(document)?.variant);
  return [...new Set(names.filter((name) => typeof name === "string"))];
}

/**
 * A few actors that have not changed since their results, which the same rules would give again.
 * @param {boolean} areCharacters
 */
function currentSheets(areCharacters) {
  const sheets = [];
  for (const actor of game.actors.contents) {
    const then = (actor.type === "character") === areCharacters && actor.flags[ID]?.derived?.seen;
    const live = then && same(then, seen(actor)) && liveActor(actor);
    if (live && live.actor.length < SHEET_CHARACTERS) sheets.push(live);
    if (sheets.length === SHEETS_OF_A_TYPE) break;
  }
  return sheets;
}

/**
 * The variant that most of these actors show, for a world that remembers no rules yet. One that was
 * imported with its result, or has a variant of its own, says nothing of this world.
 * @param {boolean} areCharacters
 */
function variantOnSheets(areCharacters) {
  const names = game.actors.contents.flatMap(({ flags, type }) => {
    const { derived, overrides } = flags[ID] ?? {};
    const tells = (type === "character") === areCharacters && derived?.seen && !overrides?.variant;
    return tells && typeof derived.variant === "string" ? [derived.variant.slice(0, 200)] : [];
  });
  const count = (/** @type {string} */ name) => names.filter((one) => one === name).length;
  return [...new Set(names)].sort((one, other) => count(other) - count(one))[0] ?? null;
}
