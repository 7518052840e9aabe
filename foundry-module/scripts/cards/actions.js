// What a user does with a row. The referee carries it out, and the user hears why if it does not.

import { localize, notify } from "../common/dom.js";
import { relay } from "../connection/relay.js";
import { AmountWindow } from "../windows/amount.js";
import { answers } from "./answers.js";
import { cardIfReadable } from "./attacks.js";
import { takeDrafts } from "./drafts.js";
import { isSpentElsewhere, landingOf, landingsOf } from "./records.js";
import { isReadyToApply } from "./status.js";
import { nameOf, shownTargets } from "./targets.js";

/** @type {WeakMap<ChatMessage, Promise<unknown>>} adjustments whose rows have not come yet */
const adjusting = new WeakMap();

/**
 * @param {Place} place
 * @param {RowAction} action
 */
function send({ index, message, target }, action) {
  return relay.ask("act", {
    ...action,
    id: foundry.utils.randomID(),
    messageId: message.id,
    index,
    target,
  });
}

/**
 * @param {Place} place
 * @param {ActOutcome | null} outcome
 */
function explain({ target }, outcome) {
  if (outcome === "done" || outcome === "cancelled") return;
  notify(
    "warn",
    outcome && outcome !== "unresolved"
      ? localize(`Row.Outcome.${outcome}`, { name: nameOf(target) })
      : localize("NoReply"),
  );
}

/**
 * @param {Place} place
 * @param {RowAction} action
 */
export async function ask(place, action) {
  explain(place, await send(place, action));
}

/**
 * @param {Place} place
 * @param {RowRecord} choices
 */
export function adjust(place, choices) {
  const { message } = place;
  const stored = Promise.all([adjusting.get(message), ask(place, { adjust: choices })]);
  const done = stored
    .then(() => answers.refresh(message))
    .finally(() => adjusting.get(message) === done && adjusting.delete(message));
  adjusting.set(message, done);
  return done;
}

/**
 * A number that was typed a moment ago is what the user means, though no button says so yet.
 * @param {ChatMessage} message
 * @returns {Promise<boolean>} false if one of them is no valid number
 */
async function finishAdjusting(message) {
  const { problem, valid } = takeDrafts(message);
  for (const { choices, place } of valid) adjust(place, choices);
  if (problem) notify("warn", localize("Row.NotApplied", { problem }));
  await adjusting.get(message);
  return !problem;
}

/**
 * @param {Place} place
 * @param {Row} shown
 */
export async function applyRow(place, shown) {
  const before = answers.rowAt(place);
  if (!(await finishAdjusting(place.message))) return;
  const now = answers.rowAt(place);
  if (now === before) await applyAsShown(place, shown);
  else if (now && isReadyToApply(place, now)) await applyAsShown(place, now);
  else explain(place, landingOf(place) ? "applied" : "changed");
}

/**
 * One row that fails does not keep the others from being applied.
 * @param {ChatMessage} message
 */
export async function applyAll(message) {
  if (!(await finishAdjusting(message))) return;
  for (const { place, row } of rowsToApplyAll(message)) await applyAsShown(place, row);
}

/**
 * The open hits, without those that need the user's eye: one with a warning, one that was undone,
 * one that went to another target, and all on a target that the card was not aimed at, once a hit
 * on it was undone.
 * @param {ChatMessage} message
 */
export function rowsToApplyAll(message) {
  const indices = cardIfReadable(message)?.entries.map(({ index }) => index) ?? [];
  const wasUndone = (/** @type {Place} */ place) =>
    landingsOf(place).some((landing) => landing.undone);
  const isMistake = (/** @type {string} */ target) =>
    !message.system.targets?.includes(target) &&
    indices.some((index) => wasUndone({ message, index, target }));
  const targets = shownTargets(message).filter((target) => !isMistake(target));
  return indices.flatMap((index) =>
    targets.flatMap((target) => {
      const place = { message, index, target };
      const row = answers.rowAt(place);
      const needsAnEye = row?.warnings?.length || wasUndone(place) || isSpentElsewhere(place);
      return row && isReadyToApply(place, row) && !needsAnEye ? [{ place, row }] : [];
    }),
  );
}

/**
 * @param {Place} place
 * @param {Row} row
 */
async function applyAsShown(place, row) {
  const outcome = await send(place, { apply: row.taken, shown: shownAmount(row, row) });
  explain(place, outcome === "unresolved" ? await typeAmount(place) : outcome);
}

/**
 * For one of pf1's own buttons.
 * @param {Place} place
 * @param {Press} press
 * @param {boolean} isNonlethal as pf1 has it
 */
export async function applyPress(place, press, isNonlethal) {
  if (!(await finishAdjusting(place.message))) return "cancelled";
  const row = answers.rowAt(place);
  const amount =
    press.dialog == null &&
    row?.buttons?.find(({ half, pressed }) => half === press.half && pressed === press.pressed);
  let outcome = await send(place, {
    press,
    shown: row && amount ? shownAmount(row, amount) : undefined,
  });
  if (outcome === "unresolved") outcome = await typeAmount(place, press, isNonlethal);
  if (outcome !== "idle") explain(place, outcome);
  return outcome;
}

/**
 * For a row that has no amount, with no daemon to give one.
 * @param {Place} place
 */
export async function applyTyped(place) {
  explain(place, await typeAmount(place));
}

/**
 * @param {Place} place
 * @param {Press} [press]
 * @param {boolean} [isNonlethal]
 * @returns {Promise<ActOutcome | null>}
 */
async function typeAmount(place, press, isNonlethal) {
  const typed = await AmountWindow.ask({
    place,
    press,
    isNonlethal,
    steps: answers.rowAt(place)?.steps,
  });
  return typed ? send(place, { press, typed }) : "cancelled";
}

/**
 * What to apply if the daemon does not answer.
 * @param {Row} row
 * @param {Amount} amount
 * @returns {ShownAmount}
 */
function shownAmount(row, { critical_multiplier, nonlethal, taken }) {
  const { basis, has_sneak_attack, is_sneak_attack, kept } = row;
  const isAsOnTheRow =
    !row.pending &&
    row.verdict !== "waiting" &&
    taken === row.taken &&
    critical_multiplier === row.critical_multiplier;
  return {
    basis,
    critical_multiplier,
    has_sneak_attack,
    is_sneak_attack,
    isAsOnTheRow,
    kept,
    nonlethal,
    taken,
  };
}
