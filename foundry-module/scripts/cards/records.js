// What is stored of a card's rows. Players can read it, so it holds only what was set, rolled and
// applied at the table. A row's verdict and working are in `kept`, which only the daemon can open.

import { ID } from "../common/world.js";
import { saveRollOf } from "./saves.js";
import { actorOfTarget, targetsOf, WHOLE_CARD } from "./targets.js";

/** In place of the user who halved a row, as release 0.2.0 stored a save that was made. */
export const SAVE = "save";

/** @type {Promise<unknown>} */
let lastWrite = Promise.resolve();

/**
 * Writes run one after another, so that the second of two clicks sees what the first did. None
 * waits for the daemon.
 * @template Result
 * @param {() => Promise<Result>} write
 */
export function inTurn(write) {
  const done = lastWrite.then(write);
  lastWrite = done.catch(() => {});
  return done;
}

/**
 * Foundry would expand the dots of a UUID into nested objects.
 * @param {Omit<Place, "message">} row
 */
export function rowKey({ index, target }) {
  return `${target.replaceAll(".", "_")}_${index}`;
}

/**
 * Where a row may be stored. With no GM online a player cannot write to the message, but can to
 * their actor.
 * @param {Place} place
 */
function shelves({ index, message, target }) {
  const key = rowKey({ index, target });
  return [
    { holder: message, key, options: {} },
    { holder: actorOfTarget(target), key: `${message.id}_${key}`, options: { render: false } },
  ].map((shelf) => ({
    /** @type {RowRecord} */
    record: shelf.holder?.flags[ID]?.rows?.[shelf.key] ?? {},
    /** @param {Stored} change */
    store: async (change) =>
      shelf.holder?.update(
        { flags: { [ID]: { rows: { [shelf.key]: { ...change, target } } } } },
        shelf.options,
      ),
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
  return place.message.flags[ID]?.rows?.[rowKey(place)] ?? {};
}

/**
 * Every attempt to apply a row that was not withdrawn, the earliest first.
 * @param {Place} place
 */
export function landingsOf(place) {
  return shelves(place).flatMap(({ record, store }) =>
    Object.entries(record.landings ?? {}).flatMap(([id, landing]) =>
      landing
        ? [
            {
              ...landing,
              id,
              amend: (/** @type {Stored | null} */ change) => store({ landings: { [id]: change } }),
            },
          ]
        : [],
    ),
  );
}

/**
 * The damage that a row has applied, if any.
 * @param {Place} place
 * @returns {(Landing & {id?: string}) | undefined}
 */
export function landingOf(place) {
  const record = recordOf(place);
  if (record.applied != null)
    return { amount: record.applied, nonlethal: record.nonlethal, choices: record };
  return landingsOf(place).find((landing) => !landing.undone);
}

/**
 * Whether an attack roll was applied to another of the card's targets and not to this one, as when
 * a full attack is split between two enemies.
 * @param {Place} place
 */
export function isSpentElsewhere(place) {
  const { index, message } = place;
  if (!message.systemRolls?.attacks?.[index]?.attack || message.system.template || landingOf(place))
    return false;
  return targetsOf(message).some((target) => landingOf({ index, message, target }));
}

/**
 * What was set and rolled for a row. An applied row keeps what it had.
 * @param {Place} place
 * @returns {RowRecord}
 */
export function choicesOf(place) {
  const landing = landingOf(place);
  if (landing) return { ...landing.choices, is_applied: true, later_save_roll: saveRollOf(place) };
  const own = recordOf(place);
  // In release 0.2.0, unticking Half was how a GM overruled a save.
  const saved = own.saved ?? (own.half === false ? false : null);
  return {
    ...own,
    ...recordOf({ ...place, index: WHOLE_CARD }),
    saved,
    save_roll: saveRollOf(place),
    is_spent: isSpentElsewhere(place) || undefined,
    landings: undefined,
  };
}
