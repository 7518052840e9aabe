// Handles what a user does with a row. Each action is sent to the writer's tab, where perform.js
// carries it out, and the user is told if nothing came of it.

import { localize, notify } from "../common/dom.js";
import { relay } from "../connection/relay.js";
import { AmountWindow } from "../windows/amount.js";
import { answers } from "./answers.js";
import { takeDrafts } from "./drafts.js";
import { cardIfReadable } from "./facts.js";
import { appliedDamage, attemptsToApply, isSpentElsewhere } from "./records.js";
import { isReadyToApply } from "./status.js";
import { nameOf, shownTargets } from "./targets.js";

/**
 * A card has a promise here while the rows for its latest adjustment have not come.
 * @type {WeakMap<ChatMessage, Promise<unknown>>}
 */
const adjusting = new WeakMap();

/**
 * @param {RowId} rowId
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
 * @param {RowId} rowId
 * @param {ActOutcome | null} outcome
 */
function warnUnlessDone({ target }, outcome) {
  if (outcome === "done" || outcome === "cancelled") return;
  if (!outcome || outcome === "unresolved") notify("warn", localize("NoReply"));
  else notify("warn", localize(`Row.Outcome.${outcome}`, { name: nameOf(target) }));
}

/**
 * Has an action carried out, and warns the user if it was not.
 * @param {RowId} rowId
 * @param {RowAction} action
 */
export async function requestAction(rowId, action) {
  warnUnlessDone(rowId, await send(rowId, action));
}

/**
 * Stores choices for a row. Resolves once the card's rows have been refreshed with them.
 * @param {RowId} rowId
 * @param {RowRecord} choices
 */
export function adjust(rowId, choices) {
  const { message } = rowId;
  const stored = Promise.all([adjusting.get(message), requestAction(rowId, { adjust: choices })]);
  const done = stored
    .then(() => answers.refresh(message))
    .finally(() => {
      if (adjusting.get(message) === done) adjusting.delete(message);
    });
  adjusting.set(message, done);
  return done;
}

/**
 * Stores the numbers that were just typed into a card and waits for its new rows, because the user
 * means those numbers to count. Resolves to false if one of them is not valid.
 * @param {ChatMessage} message
 * @returns {Promise<boolean>}
 */
async function finishAdjusting(message) {
  const { problem, valid } = takeDrafts(message);
  for (const { choices, rowId } of valid) adjust(rowId, choices);
  if (problem) notify("warn", localize("Row.NotApplied", { problem }));
  await adjusting.get(message);
  return !problem;
}

/**
 * Applies a row as it was shown, or as it has become through a number that was just typed.
 * @param {RowId} rowId
 * @param {Row} shown
 */
export async function applyRow(rowId, shown) {
  const before = answers.rowAt(rowId);
  if (!(await finishAdjusting(rowId.message))) return;
  const now = answers.rowAt(rowId);
  // A button that was outdated when it was clicked must not apply an amount that it never showed.
  const wasOutdated = before && before.taken !== shown.taken;
  if (now === before || wasOutdated) await applyAsShown(rowId, shown);
  else if (now && isReadyToApply(rowId, now)) await applyAsShown(rowId, now);
  else warnUnlessDone(rowId, appliedDamage(rowId) ? "applied" : "changed");
}

/**
 * Applies all of a card's open hits. One that fails does not keep the others from being applied.
 * @param {ChatMessage} message
 */
export async function applyAll(message) {
  if (!(await finishAdjusting(message))) return;
  for (const { rowId, row } of rowsToApplyAll(message)) await applyAsShown(rowId, row);
}

/**
 * Returns the rows that Apply all covers. It leaves out those that the user should look at first: a
 * row with a warning, a row that was undone, and an attack that went to another target. It also
 * leaves out a target that was added to the card, once a hit on it was undone.
 * @param {ChatMessage} message
 */
export function rowsToApplyAll(message) {
  const indices = cardIfReadable(message)?.entries.map(({ index }) => index) ?? [];
  const wasUndone = (/** @type {RowId} */ rowId) =>
    attemptsToApply(rowId).some((attempt) => attempt.undone);
  const wasAddedByMistake = (/** @type {string} */ target) =>
    !message.system.targets?.includes(target) &&
    indices.some((index) => wasUndone({ message, index, target }));
  const targets = shownTargets(message).filter((target) => !wasAddedByMistake(target));
  const rows = [];
  for (const index of indices) {
    for (const target of targets) {
      const rowId = { message, index, target };
      const row = answers.rowAt(rowId);
      if (!row || !isReadyToApply(rowId, row)) continue;
      if (row.warnings?.length || wasUndone(rowId) || isSpentElsewhere(rowId)) continue;
      rows.push({ rowId, row });
    }
  }
  return rows;
}

/**
 * Applies a row's amount. If the daemon is down and that amount no longer holds, it asks for one.
 * @param {RowId} rowId
 * @param {Row} row
 */
async function applyAsShown(rowId, row) {
  const outcome = await send(rowId, { apply: row.taken, shown: shownAmount(row, row) });
  warnUnlessDone(rowId, outcome === "unresolved" ? await typeAmount(rowId) : outcome);
}

/**
 * Applies a row for a click on one of pf1's own buttons. `isNonlethal` is what pf1 makes of the
 * damage, and is used only if the amount has to be typed.
 * @param {RowId} rowId
 * @param {ButtonPress} press
 * @param {boolean} isNonlethal
 */
export async function applyPress(rowId, press, isNonlethal) {
  if (!(await finishAdjusting(rowId.message))) return "cancelled";
  const row = answers.rowAt(rowId);
  const amount =
    press.dialog == null &&
    row?.buttons?.find(({ half, pressed }) => half === press.half && pressed === press.pressed);
  let outcome = await send(rowId, {
    press,
    shown: row && amount ? shownAmount(row, amount) : undefined,
  });
  if (outcome === "unresolved") outcome = await typeAmount(rowId, press, isNonlethal);
  if (outcome !== "idle") warnUnlessDone(rowId, outcome);
  return outcome;
}

/**
 * Asks the user for the amount of a row that the daemon cannot resolve now, and applies it.
 * @param {RowId} rowId
 */
export async function applyTyped(rowId) {
  warnUnlessDone(rowId, await typeAmount(rowId));
}

/**
 * Asks the user for an amount and applies it. Resolves to what came of that.
 * @param {RowId} rowId
 * @param {ButtonPress} [press]
 * @param {boolean} [isNonlethal]
 * @returns {Promise<ActOutcome | null>}
 */
async function typeAmount(rowId, press, isNonlethal) {
  const typed = await AmountWindow.ask({
    rowId,
    press,
    isNonlethal,
    steps: answers.rowAt(rowId)?.steps,
  });
  return typed ? send(rowId, { press, typed }) : "cancelled";
}

/**
 * Returns what to apply if the daemon does not answer, with what it takes to check that the amount
 * still holds.
 * @param {Row} row
 * @param {Amount} amount
 * @returns {ShownAmount}
 */
function shownAmount(row, { critical_multiplier, nonlethal, taken }) {
  const { fingerprint, has_sneak_attack, is_sneak_attack, kept } = row;
  const matchesTheRow =
    !row.display.is_waiting &&
    taken === row.taken &&
    critical_multiplier === row.critical_multiplier;
  return {
    taken,
    nonlethal,
    critical_multiplier,
    matchesTheRow,
    fingerprint,
    has_sneak_attack,
    is_sneak_attack,
    kept,
  };
}
