// Finds the save that a target has rolled against a card.

import { tokenAt } from "../common/world.js";
import { actorOfTarget } from "./targets.js";

/**
 * Returns the card that a message is a saving throw against, if it is one.
 * @param {ChatMessage} message
 */
export function cardSavedAgainst({ system, type }) {
  if (type !== "check" || !system.subject?.save) return undefined;
  return game.messages.get(String(system.reference).split(".").at(-1) ?? "");
}

/**
 * Returns the target's latest save against a card, or null if it has rolled none. The die is known
 * only from the save's own message. pf1 also notes the total on a card that has targets, and that
 * note outlasts the message.
 * @param {Omit<RowId, "index">} rowId
 * @returns {SaveRoll | null}
 */
export function saveRollOf({ message, target }) {
  const type = message.system.save?.type;
  if (!type) return null;
  const check = game.messages.contents.findLast(
    (other) =>
      other.system?.reference === message.uuid &&
      other.system.subject?.save === type &&
      isRolledBy(other, target),
  );
  const { natural, total } = check?.rolls[0] ?? { total: notedSaves(message, target)?.[type] };
  return Number.isFinite(total) ? { total, natural } : null;
}

/**
 * Returns the totals that pf1 has noted on a card. Foundry has turned the dots of the target's UUID
 * into nested objects.
 * @param {ChatMessage} message
 * @param {string} target
 */
function notedSaves(message, target) {
  let node = message.flags.pf1?.targetDefense;
  for (const key of target.split(".")) node = node?.[key];
  return node?.save;
}

/**
 * @param {ChatMessage} check
 * @param {string} target
 */
function isRolledBy({ speaker }, target) {
  const actor = actorOfTarget(target);
  return actor?.isToken ? speaker.token === tokenAt(target)?.id : speaker.actor === actor?.id;
}
