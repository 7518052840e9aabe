// Finds the save that a target has rolled against a card.

import { tokenAt } from "../common/world.js";
import { actorOfTarget } from "./targets.js";

/**
 * The card that a message is a saving throw against, if it is one.
 * @param {ChatMessage} message
 */
export function cardSavedAgainst({ system, type }) {
  if (type !== "check" || !system.subject?.save) return undefined;
  return game.messages.get(String(system.reference).split(".").at(-1) ?? "");
}

/**
 * The save's own message has its die. pf1 notes only the total on the card, and only for a card
 * with targets, but that note outlasts the message.
 * @param {Omit<Place, "index">} place
 * @returns {SaveRoll | null}
 */
export function saveRollOf({ message, target }) {
  const type = message.system.save?.type;
  if (!type) return null;
  const check = game.messages.contents.findLast(
    (one) =>
      one.system?.reference === message.uuid &&
      one.system.subject?.save === type &&
      isRolledBy(one, target),
  );
  const { natural, total } = check?.rolls[0] ?? {
    total: target.split(".").reduce((group, key) => group?.[key], message.flags.pf1?.targetDefense)
      ?.save?.[type],
  };
  return Number.isFinite(total) ? { total, natural } : null;
}

/**
 * @param {ChatMessage} check
 * @param {string} target
 */
function isRolledBy({ speaker }, target) {
  const actor = actorOfTarget(target);
  return actor?.isToken ? speaker.token === tokenAt(target)?.id : speaker.actor === actor?.id;
}
