// What is stored of a card's rows. Players can read it, so it holds only what was set, rolled and
// applied at the table. A row's verdict and working are in `kept`, which only the daemon can open.

import { ID, tokenAt } from "../common/world.js";

/** In place of an entry's index, for what holds for every attack on one target. */
export const WHOLE_CARD = -1;
/** In place of the user who halved a row. */
export const SAVE = "save";

/**
 * Foundry would expand the dots of a UUID into nested objects.
 * @param {Omit<Place, "message">} row
 */
export function rowKey({ index, target }) {
  return `${target.replaceAll(".", "_")}_${index}`;
}

/**
 * Where a row may be stored. With no GM online a player cannot write to the message, but can to their actor.
 * @param {Place} place
 */
function shelves({ index, message, target }) {
  const key = rowKey({ index, target });
  return [{ holder: message, key }, { holder: tokenAt(target)?.actor, key: `${message.id}_${key}` }]
    .map((shelf) => ({
      /** @type {RowRecord} */
      record: shelf.holder?.flags[ID]?.rows?.[shelf.key] ?? {},
      /** @param {Stored} change */
      store: async (change) => shelf.holder?.update({ flags: { [ID]: { rows: { [shelf.key]: { ...change, target } } } } }),
    }));
}

/**
 * The one that this user writes to.
 * @param {Place} place
 */
export function shelfOf(place) {
  return shelves(place)[game.user.isGM ? 0 : 1];
}

/**
 * @param {Place} place
 * @returns {RowRecord}
 */
export function recordOf(place) {
  return shelves(place)[0].record;
}

/**
 * Every attempt to apply a row that was not withdrawn, the earliest first.
 * @param {Place} place
 */
export function landingsOf(place) {
  return shelves(place).flatMap(({ record, store }) => Object.entries(record.landings ?? {}).flatMap(([id, landing]) => (
    landing ? [{ ...landing, id, amend: (/** @type {Stored | null} */ change) => store({ landings: { [id]: change } }) }] : []
  )));
}

/**
 * The damage that a row has applied, if any.
 * @param {Place} place
 * @returns {(Landing & {id?: string}) | undefined}
 */
export function landingOf(place) {
  const record = recordOf(place);
  if (record.applied != null) return { amount: record.applied, nonlethal: record.nonlethal, choices: record };
  return landingsOf(place).find((landing) => !landing.undone);
}

/**
 * What was set and rolled for a row. An applied row keeps what it had.
 * @param {Place} place
 * @returns {RowRecord}
 */
export function choicesOf(place) {
  const landing = landingOf(place);
  if (landing) return { ...landing.choices, is_applied: true };
  const chosen = { ...hasSaved(place) && { half: true, half_by: SAVE }, ...recordOf(place), ...recordOf({ ...place, index: WHOLE_CARD }) };
  return { ...chosen, landings: undefined };
}

/**
 * A save on a card with an attack roll is against poison or the like, and halves nothing.
 * @param {Place} place
 */
function hasSaved({ message, target }) {
  const { dc, type } = message.system.save ?? {};
  const rolled = target.split(".").reduce((group, key) => group?.[key], message.flags.pf1?.targetDefense)?.save?.[type];
  return rolled != null && rolled >= dc && !message.systemRolls?.attacks?.some((entry) => entry.attack);
}

/**
 * The card's own targets, and those that it was used on since, as far as they still exist.
 * @param {ChatMessage} message
 * @returns {string[]}
 */
export function targetsOf(message) {
  const used = Object.values(message.flags[ID]?.rows ?? {}).map((record) => record?.target);
  return [...new Set([...message.system.targets ?? [], ...used])].filter((uuid) => tokenAt(uuid)?.actor);
}

export function selectedTokens() {
  return (canvas.tokens?.controlled ?? []).map((token) => token.document);
}

/**
 * @param {User} user
 * @param {string} target
 */
export function owns(user, target) {
  return Boolean(tokenAt(target)?.actor?.testUserPermission(user, "OWNER"));
}
