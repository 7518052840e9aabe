// Whom a card is used on. A target is a token, or a character that has no token on the scene.

import { actorAt, ID, tokenAt } from "../common/world.js";

/** In place of an entry's index, for what holds for every attack on one target. */
export const WHOLE_CARD = -1;

/** @param {string} target */
export function actorOfTarget(target) {
  return tokenAt(target)?.actor ?? actorAt(target);
}

/** @param {string} target */
export function nameOf(target) {
  return (tokenAt(target) ?? actorAt(target))?.name ?? "";
}

/**
 * @param {User} user
 * @param {string} target
 */
export function owns(user, target) {
  return Boolean(actorOfTarget(target)?.testUserPermission(user, "OWNER"));
}

/**
 * A card that was aimed stays so, even once its targets are gone.
 * @param {ChatMessage} message
 */
export function followsSelection(message) {
  return !message.system.targets?.length;
}

/**
 * The card's own targets and those that it was used on since, less those that are gone or removed.
 * @param {ChatMessage} message
 * @returns {string[]}
 */
export function targetsOf(message) {
  const used = records(message).map((record) => record.target);
  const removed = removedFrom(message);
  const targets = [...new Set([...(message.system.targets ?? []), ...used])].filter(
    (target) => actorOfTarget(target) && !removed.includes(target),
  );
  // Linked tokens share their hit points, so one stands for all. A stored row is never hidden.
  const actors = targets.map(actorOfTarget);
  const stored = targets.filter((target) => used.includes(target)).map(actorOfTarget);
  return targets.filter(
    (target, at) =>
      used.includes(target) || (!stored.includes(actors[at]) && actors.indexOf(actors[at]) === at),
  );
}

/**
 * Those that this user has rows for.
 * @param {ChatMessage} message
 */
export function shownTargets(message) {
  const selected = followsSelection(message) ? selectedFor(message) : [];
  const removed = removedFrom(message);
  return [...targetsOf(message), ...selected.filter((target) => !removed.includes(target))].filter(
    (target) => owns(game.user, target),
  );
}

/**
 * The selected tokens that have no rows yet. Whoever attacks usually still has the attacker
 * selected.
 * @param {ChatMessage} message
 */
export function selectedFor(message) {
  const actors = targetsOf(message).map(actorOfTarget);
  const isAttacker = (/** @type {TokenDocument} */ token) =>
    hasAttackRoll(message) && token.id === message.speaker.token;
  return selectedTokens()
    .filter((token) => token.actor && !actors.includes(token.actor) && !isAttacker(token))
    .filter((token, at, all) => all.findIndex(({ actor }) => actor === token.actor) === at)
    .map((token) => token.uuid);
}

/**
 * The target that stands for an actor on a card. pf1 names only the actor, which may have a token
 * on every scene.
 * @param {ChatMessage} message
 * @param {Actor} actor
 */
export function targetFor(message, actor) {
  const scene = game.scenes.get(message.speaker.scene ?? "") ?? canvas.scene;
  const tokens = [
    ...selectedTokens(),
    ...(scene?.tokens.contents.filter((token) => token.actorLink) ?? []),
  ];
  const candidates = [...targetsOf(message), ...tokens.map((token) => token.uuid)];
  return (
    actor.parent?.uuid ?? candidates.find((target) => actorOfTarget(target) === actor) ?? actor.uuid
  );
}

/**
 * Whether a card is, or may yet be, used on this target.
 * @param {ChatMessage} message
 * @param {string} target
 */
export function isAimedAt(message, target) {
  const actors = targetsOf(message).map(actorOfTarget);
  const isUnused =
    followsSelection(message) && !actors.length && !removedFrom(message).includes(target);
  return isUnused || actors.includes(actorOfTarget(target));
}

/** @param {ChatMessage} message */
export function hasAttackRoll(message) {
  return Boolean(message.systemRolls?.attacks?.some((entry) => entry.attack));
}

/** @param {ChatMessage} message */
export function removedFrom(message) {
  return records(message).flatMap(({ is_removed, target }) =>
    is_removed && target ? [target] : [],
  );
}

/**
 * @param {ChatMessage} message
 * @returns {RowRecord[]}
 */
function records(message) {
  return Object.values(message.flags[ID]?.rows ?? {}).filter(Boolean);
}

function selectedTokens() {
  return (canvas.tokens?.controlled ?? []).map((token) => token.document);
}
