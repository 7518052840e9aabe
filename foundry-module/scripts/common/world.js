// Finds actors in the world. Everything goes by UUID, because the actor of an unlinked token has
// the same id as its base actor.

/** The id of this module, under which its flags and settings are stored. */
export const ID = "gambeson";
/** These are pf1's types of actor that have defenses. */
export const CREATURE_TYPES = ["character", "npc"];

/**
 * Returns the UUIDs of the actors of unlinked tokens on every scene, without building the actors.
 * @param {(token: TokenDocument) => boolean} [wanted]
 */
export function tokenActorUuids(wanted = () => true) {
  return game.scenes.contents
    .flatMap((scene) => scene.tokens.contents)
    .filter((token) => !token.actorLink && wanted(token))
    .map((token) => `${token.uuid}.Actor.${token.actorId}`);
}

/** Lists base actors first, because a token shows its base's flag until it has its own. */
export function everyActorUuid() {
  return [...game.actors.contents.map((actor) => actor.uuid), ...tokenActorUuids()];
}

/**
 * Returns the UUID of a token actor's base actor. A world actor is its own base.
 * @param {string} uuid
 */
export function baseUuid(uuid) {
  return uuid.slice(uuid.lastIndexOf("Actor."));
}

/**
 * Returns the token for a token's UUID or for that of its actor.
 * @param {string} uuid
 * @returns {TokenDocument | null}
 */
export function tokenAt(uuid) {
  const [, scene, token] = /^Scene\.(\w+)\.Token\.(\w+)/.exec(uuid) ?? [];
  return game.scenes.get(scene)?.tokens.get(token) ?? null;
}

/**
 * Returns the actor with this UUID, or null if it is deleted or is in a compendium.
 * @param {string} uuid
 * @returns {Actor | null}
 */
export function actorAt(uuid) {
  const actor = tokenAt(uuid)?.actor ?? game.actors.get(uuid.replace(/^Actor\./, ""));
  return actor?.uuid === uuid ? actor : null;
}

/**
 * Returns the actor that an item, an effect, a token or a token's delta belongs to.
 * @param {FoundryDocument | null} document
 * @returns {Actor | null}
 */
export function actorOf(document) {
  if (!document) return null;
  if (document.documentName === "Actor") return /** @type {Actor} */ (document);
  if (document.documentName === "Token") return /** @type {TokenDocument} */ (document).actor;
  return actorOf(document.parent);
}
