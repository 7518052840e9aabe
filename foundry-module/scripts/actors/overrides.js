// Stores `flags.gambeson.overrides`. An unlinked token keeps only what differs from its base actor.

import { asList, replacing, same } from "../common/data.js";
import { ID } from "../common/world.js";

/** @param {FoundryDocument | null | undefined} document */
export function overridesOf(document) {
  return document?.flags[ID]?.overrides;
}

/**
 * Replaces the overrides of an actor or an item. An empty `wanted` removes them.
 * @param {Actor | Item} subject
 * @param {AnyObject} wanted
 * @param {AnyObject} [inherited] For a token, its base actor's overrides as the form reads them.
 */
export async function storeOverrides(subject, wanted, inherited) {
  const isActor = subject.documentName === "Actor";
  const token = /** @type {Actor | null} */ (isActor ? subject : subject.parent)?.token;
  if (token && isActor) {
    return storeOnToken(token, wanted, inherited ?? overridesOf(token.baseActor) ?? {});
  }
  const stored = overridesOf(subject);
  const overrides = same(wanted, {}) ? null : wanted;
  if (same(stored, overrides)) return;
  await subject.update({ flags: { [ID]: { overrides: replacing(stored, overrides) } } });
  // Editing a token's item gives the token a whole copy. If the copy no longer differs from the
  // base actor's item, it is dropped, so that the token follows its base again.
  const original = token?.baseActor.items.get(subject.id);
  if (original && same(comparable(original), comparable(subject))) {
    await token?.delta.items.restoreDocuments([subject.id]);
  }
}

/**
 * Stores in the token's delta what differs from the base actor. Other keys are deleted from the
 * delta, because a null there would hide the base's value for good.
 * @param {TokenDocument} token
 * @param {AnyObject} wanted
 * @param {AnyObject} base
 */
async function storeOnToken({ delta }, wanted, base) {
  // If the GM has emptied a list that came from the base actor, an empty list is stored to hide it.
  // If the entries were the token's own, the token goes back to the base's list.
  const wasInherited = (/** @type {string} */ key) => !asList(overridesOf(delta)?.[key]).length;
  const emptied = Object.keys(base)
    .filter((key) => Array.isArray(base[key]) && wasInherited(key))
    .map((key) => [key, []]);
  const own = Object.entries({ ...Object.fromEntries(emptied), ...wanted }).filter(
    ([key, value]) => !same(value, base[key]),
  );
  if (overridesOf(delta) !== undefined) await delta.unsetFlag(ID, "overrides");
  if (own.length) await delta.update({ flags: { [ID]: { overrides: Object.fromEntries(own) } } });
}

/**
 * Returns an item's data without what differs even between equal items.
 * @param {Actor | Item} item
 */
function comparable(item) {
  return { ...item.toObject(), _stats: null, flags: { ...item.flags, [ID]: overridesOf(item) } };
}
