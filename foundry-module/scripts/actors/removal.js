// Takes our flags out of the world.

import { actorAt, everyActorUuid, ID } from "../common/world.js";
import { overridesOf, storeOverrides } from "./overrides.js";

/** @returns {Promise<number>} how many documents held a result */
export async function removeResults() {
  await game.settings.set(ID, "paused", true);
  const count = await clearResults();
  // Another tab may have had a write under way when the pause reached it.
  return count + (await clearResults());
}

/** @returns {Promise<number>} how many documents held overrides */
export async function deleteOverrides() {
  let count = 0;
  for (const owner of [null, ...actors()]) {
    for (const subject of owner ? [owner, ...owner.items.contents] : game.items.contents) {
      if (overridesOf(subject)) count++;
      await storeOverrides(subject, {});
    }
  }
  return count;
}

/** Each base before its tokens, most of which have nothing of their own. */
function actors() {
  return everyActorUuid().flatMap((uuid) => actorAt(uuid) ?? []);
}

async function clearResults() {
  let count = 0;
  for (const actor of actors()) {
    if (
      actor.flags[ID]?.derived &&
      (await actor.update({ flags: { [ID]: { derived: null } } }, { render: false }))
    )
      count++;
  }
  return count;
}
