// Stores the rules that the world is played by, so that another daemon cannot change them unasked.
// To the module they are just text, which only a daemon can read.

import { overridesOf } from "../actors/overrides.js";
import { liveActor, seen, worldSettings } from "../actors/seen.js";
import { same } from "../common/data.js";
import { ID } from "../common/world.js";

// These limits keep the request well within the daemon's limit on a message.
const MAX_SHEETS = 6;
const MAX_SHEET_LENGTH = 800_000;

/**
 * Returns what the world knows of its rules. If it remembers none, its sheets serve as evidence.
 * @returns {AgreementRequest}
 */
export function rememberedRules() {
  const remembered = game.settings.get(ID, "rules");
  if (remembered) return { remembered, variants_of_actors: variantsOfActors() };
  const characters = game.actors.contents.filter(({ type }) => type === "character");
  const others = game.actors.contents.filter(({ type }) => type !== "character");
  const sheets = [...currentSheets(characters), ...currentSheets(others)];
  const variant = variantOnSheets(characters) ?? variantOnSheets(others);
  return { variant_on_sheets: variant, sheets, settings: worldSettings() };
}

/**
 * Stores the daemon's text of the rules in the world.
 * @param {string} rules
 */
export async function remember(rules) {
  if (rules !== game.settings.get(ID, "rules")) await game.settings.set(ID, "rules", rules);
}

/** Returns the variants that the overrides of actors and tokens name. */
function variantsOfActors() {
  const tokens = game.scenes.contents.flatMap((scene) => scene.tokens.contents);
  const documents = [...game.actors.contents, ...tokens.map(({ delta }) => delta)];
  const names = documents.map((document) => overridesOf(document)?.variant);
  return [...new Set(names.filter((name) => typeof name === "string"))];
}

/**
 * Returns a few of these actors whose results are current, and which the same rules would therefore
 * give the same numbers again.
 * @param {Actor[]} actors
 */
function currentSheets(actors) {
  const sheets = [];
  for (const actor of actors) {
    const seenThen = actor.flags[ID]?.derived?.seen;
    if (!seenThen || !same(seenThen, seen(actor))) continue;
    const live = liveActor(actor);
    if (live.actor.length < MAX_SHEET_LENGTH) sheets.push(live);
    if (sheets.length === MAX_SHEETS) break;
  }
  return sheets;
}

/**
 * Returns the variant that most of these actors show. An actor that was imported with its result,
 * or has a variant of its own, says nothing about this world.
 * @param {Actor[]} actors
 */
function variantOnSheets(actors) {
  const names = actors.flatMap(({ flags }) => {
    const { derived, overrides } = flags[ID] ?? {};
    const isEvidence = derived?.seen && !overrides?.variant;
    return isEvidence && typeof derived.variant === "string" ? [derived.variant.slice(0, 200)] : [];
  });
  const count = (/** @type {string} */ name) => names.filter((one) => one === name).length;
  return [...new Set(names)].sort((one, other) => count(other) - count(one))[0] ?? null;
}
