// Takes our flags out of the world. Null stands for absent, as it needs no operator in any generation.

import { actorAt, everyActorUuid, ID } from "../common/world.js";

/** @returns {Promise<number>} how many documents held a result */
export async function removeResults() {
  await game.settings.set(ID, "paused", true);
  const count = await clear("derived", actors());
  // Another tab may have had a write under way when the pause reached it.
  return count + (await clear("derived", actors()));
}

/** @returns {Promise<number>} how many documents held overrides */
export async function deleteOverrides() {
  let count = await clear("overrides", game.items.contents);
  for (const actor of actors()) count += await clear("overrides", [actor, ...actor.items.contents]);
  return count;
}

/** One at a time, so that a token is looked at after its base: most have nothing of their own. */
function* actors() {
  for (const uuid of everyActorUuid()) {
    const actor = actorAt(uuid);
    if (actor) yield actor;
  }
}

/**
 * @param {"derived" | "overrides"} key
 * @param {Iterable<FoundryDocument>} documents
 */
async function clear(key, documents) {
  let count = 0;
  for (const document of documents) {
    if (document.flags[ID]?.[key] == null) continue;
    await document.update({ flags: { [ID]: { [key]: null } } });
    count++;
  }
  return count;
}
