// Finding actors. An unlinked token's actor shares its base's id, so everything goes by UUID.

export const ID = "gambeson";
/** pf1's types of actor that have defenses. */
export const CREATURE_TYPES = ["character", "npc"];

/**
 * The UUIDs of the actors of unlinked tokens on every scene, without building those actors.
 * @param {(token: TokenDocument) => boolean} [wanted]
 */
export function tokenActorUuids(wanted = () => true) {
  return game.scenes.contents
    .flatMap((scene) => scene.tokens.contents)
    .filter((token) => !token.actorLink && wanted(token))
    .map((token) => `${token.uuid}.Actor.${token.actorId}`);
}

/** Bases come first, because a token shows its base's flag until it has its own. */
export function everyActorUuid() {
  return [...game.actors.contents.map((actor) => actor.uuid), ...tokenActorUuids()];
}

/** @param {string} uuid of a token's actor, or of a world actor, which is its own base */
export function baseUuid(uuid) {
  return uuid.slice(uuid.lastIndexOf("Actor."));
}

/**
 * @param {string} uuid
 * @returns {TokenDocument | null}
 */
export function tokenAt(uuid) {
  const [, scene, token] = /^Scene\.(\w+)\.Token\.(\w+)/.exec(uuid) ?? [];
  return game.scenes.get(scene)?.tokens.get(token) ?? null;
}

/**
 * @param {string} uuid
 * @returns {Actor | null} null if it is gone, or is in a compendium
 */
export function actorAt(uuid) {
  const actor = tokenAt(uuid)?.actor ?? game.actors.get(uuid.replace(/^Actor\./, ""));
  return actor?.uuid === uuid ? actor : null;
}

/**
 * The actor that an item, an effect, a token or a token's delta belongs to.
 * @param {FoundryDocument | null} document
 * @returns {Actor | null}
 */
export function actorOf(document) {
  if (!document) return null;
  if (document.documentName === "Actor") return /** @type {Actor} */ (document);
  if (document.documentName === "Token") return /** @type {TokenDocument} */ (document).actor;
  return actorOf(document.parent);
}
