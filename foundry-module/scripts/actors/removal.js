// Takes Gambeson's flags out of the world.

import { actorAt, everyActorUuid, ID } from "../common/world.js";
import { overridesOf, storeOverrides } from "./overrides.js";

/**
 * Pauses Gambeson and removes every result. Resolves to the number of actors that had one.
 * @returns {Promise<number>}
 */
export async function removeResults() {
  await game.settings.set(ID, "paused", true);
  const count = await clearResults();
  // Another tab may have had a write under way when the pause reached it.
  return count + (await clearResults());
}

/** Deletes all overrides. Resolves to the number of actors and items that had any. */
export async function deleteOverrides() {
  let count = 0;
  const deleteFrom = async (/** @type {(Actor | Item)[]} */ subjects) => {
    for (const subject of subjects) {
      if (overridesOf(subject)) count++;
      await storeOverrides(subject, {});
    }
  };
  await deleteFrom(game.items.contents);
  for (const actor of actors()) await deleteFrom([actor, ...actor.items.contents]);
  return count;
}

/** Lists each base actor before its tokens, most of which have nothing of their own. */
function actors() {
  return everyActorUuid().flatMap((uuid) => actorAt(uuid) ?? []);
}

async function clearResults() {
  let count = 0;
  for (const actor of actors()) {
    if (!actor.flags[ID]?.derived) continue;
    const updated = await actor.update({ flags: { [ID]: { derived: null } } }, { render: false });
    if (updated) count++;
  }
  return count;
}
