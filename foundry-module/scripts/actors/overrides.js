// Storing `flags.gambeson.overrides`. An unlinked token keeps only what differs from its base actor.

import { asList, replacing, same } from "../common/plain.js";
import { ID } from "../common/world.js";

/** @param {FoundryDocument | null | undefined} document */
export function overridesOf(document) {
  return document?.flags[ID]?.overrides;
}

/**
 * @param {Actor | Item} subject
 * @param {Stored} wanted empty for none
 * @param {Stored} [inherited] a token's base actor's, in the same form as `wanted`
 */
export async function storeOverrides(subject, wanted, inherited) {
  const token = /** @type {Actor | null} */ (
    subject.documentName === "Actor" ? subject : subject.parent
  )?.token;
  if (token && subject.documentName === "Actor")
    return storeOnToken(token, wanted, inherited ?? overridesOf(token.baseActor) ?? {});
  const [stored, overrides] = [overridesOf(subject), same(wanted, {}) ? null : wanted];
  if (same(stored, overrides)) return;
  await subject.update({ flags: { [ID]: { overrides: replacing(stored, overrides) } } });
  // A token's changed item is a whole copy, which follows the base's again only once it is given up.
  const original = token?.baseActor.items.get(subject.id);
  if (original && same(essence(original), essence(subject)))
    await token?.delta.items.restoreDocuments([subject.id]);
}

/**
 * Keys are taken out of the delta, because a null there would hide the base's value for good.
 * @param {TokenDocument} token
 * @param {Stored} wanted
 * @param {Stored} base
 */
async function storeOnToken({ delta }, wanted, base) {
  // An empty list hides the base's. Removing the token's own entries does not ask for that.
  const hidesTheBase = (/** @type {string} */ key) => !asList(overridesOf(delta)?.[key]).length;
  const emptied = Object.keys(base)
    .filter((key) => Array.isArray(base[key]) && hidesTheBase(key))
    .map((key) => [key, []]);
  const own = Object.entries({ ...Object.fromEntries(emptied), ...wanted }).filter(
    ([key, value]) => !same(value, base[key]),
  );
  if (overridesOf(delta) !== undefined) await delta.unsetFlag(ID, "overrides");
  if (own.length) await delta.update({ flags: { [ID]: { overrides: Object.fromEntries(own) } } });
}

/** @param {Actor | Item} item */
function essence(item) {
  return { ...item.toObject(), _stats: null, flags: { ...item.flags, [ID]: overridesOf(item) } };
}
