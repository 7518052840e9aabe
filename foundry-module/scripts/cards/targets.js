// Finds whom a card is used on. A target is the UUID of a token, or of a character that has no
// token on the scene.

import { actorAt, ID, tokenAt } from "../common/world.js";

/** This takes the place of an entry's index, in a record that holds for all attacks on a target. */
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
 * Returns whether a card was rolled without targets, and so shows rows for the selected tokens.
 * @param {ChatMessage} message
 */
export function followsSelection(message) {
  return !message.system.targets?.length;
}

/**
 * Returns the card's own targets and those that it was used on since, without those that are
 * deleted or were removed from it.
 * @param {ChatMessage} message
 * @returns {string[]}
 */
export function targetsOf(message) {
  const used = records(message).map((record) => record.target);
  const removed = removedFrom(message);
  const targets = [...new Set([...(message.system.targets ?? []), ...used])].filter(
    (target) => actorOfTarget(target) && !removed.includes(target),
  );
  // Linked tokens share their hit points, so one stands for all. One with a record is never hidden.
  const coveredActors = new Set(
    targets.filter((target) => used.includes(target)).map(actorOfTarget),
  );
  return targets.filter((target) => {
    const actor = actorOfTarget(target);
    const isShown = used.includes(target) || !coveredActors.has(actor);
    coveredActors.add(actor);
    return isShown;
  });
}

/**
 * Returns the targets that this user sees rows for.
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
 * Returns the selected tokens that have no rows yet. The attacker is left out, because whoever
 * attacks usually still has it selected.
 * @param {ChatMessage} message
 */
export function selectedFor(message) {
  const actors = targetsOf(message).map(actorOfTarget);
  const isAttacker = (/** @type {TokenDocument} */ token) =>
    hasAttackRoll(message) && token.id === message.speaker.token;
  return selectedTokens()
    .filter((token) => token.actor && !actors.includes(token.actor) && !isAttacker(token))
    .filter((token, index, all) => all.findIndex(({ actor }) => actor === token.actor) === index)
    .map((token) => token.uuid);
}

/**
 * Returns the target that stands for an actor on a card. pf1 names only the actor, which may have a
 * token on every scene.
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
 * Returns whether a card is used on this target, or may yet be.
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

/**
 * Returns the targets that the GM has taken off a card.
 * @param {ChatMessage} message
 */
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
