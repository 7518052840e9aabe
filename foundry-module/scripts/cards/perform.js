// Carries out what a user does with a row: adjusting, rolling, applying and undoing. This runs in
// the tab that serves the relay, for whichever user has asked in actions.js.

import { ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { applyOnce, undoOnce } from "./health.js";
import { appliedDamage, attemptsToApply, choicesOf, queueWrite, updateRecord } from "./records.js";
import { fingerprintOf, neighboursOf } from "./requests.js";
import { readableMessage, resolveTarget } from "./resolution.js";
import { owns, removedFrom, WHOLE_CARD } from "./targets.js";

/**
 * A row can change while the daemon works: by another click, as on a sneak attack's hit, by a die
 * that this click has rolled, and by the ruling that is stored after either.
 */
const MAX_TRIES = 3;

/**
 * Carries out one action on a row, if the user owns its target, and says what came of it.
 * @type {Service<"act">}
 */
export async function act(request, user) {
  const { adjust, id, index, messageId, target, typed, undo } = request;
  const message = readableMessage(messageId, user);
  if (!message || !owns(user, target)) return "changed";
  if (game.settings.get(ID, "paused") || bridge.role?.dry_run) return "idle";
  const rowId = { message, index, target };
  if (adjust) return queueWrite(() => storeChoices(rowId, adjust, user));
  if (undo) {
    const isUndone = user.isGM && (await queueWrite(() => undoOnce(rowId, undo, id)));
    return isUndone ? "done" : "changed";
  }
  if (typed) {
    return queueWrite(() =>
      apply(rowId, id, typed, { ...choicesOfButton(request, user), is_typed: true }),
    );
  }
  for (let tries = 1; ; tries++) {
    const outcome = await actOnRow(rowId, request, user);
    if (outcome !== "changed" || tries === MAX_TRIES) return outcome;
  }
}

/**
 * Rolls for a row or applies it, by what the daemon says now. If the daemon does not answer, it
 * applies the amount that the user was shown.
 * @param {RowId} rowId
 * @param {Services["act"]["request"]} request
 * @param {User} user
 * @returns {Promise<ActOutcome>}
 */
async function actOnRow(rowId, request, user) {
  const { apply: expected, id, press, roll, shown } = request;
  const pressed = choicesOfButton(request, user);
  await queueWrite(async () => {}); // The daemon has to be told of what earlier clicks have stored.
  const answer = await resolveTarget(rowId.message, rowId.target, (index) =>
    index === rowId.index ? pressed : {},
  );
  const row = answer?.rows.find(({ index }) => index === rowId.index);
  return queueWrite(async () => {
    if (appliedDamage(rowId)) return outcomeOfRepeating(rowId, id);
    if (!press && removedFrom(rowId.message).includes(rowId.target)) return "changed";
    if (!row) {
      if (!shown || !stillHolds(rowId, shown)) return "unresolved";
      // A button that only confirms the row adds no choices, so the stored ruling still fits.
      const choices = shown.matchesTheRow ? { as_wounds: press?.as_wounds } : pressed;
      return apply(rowId, id, shown, { ...choices, kept: shown.kept });
    }
    if (!row.isCurrent()) return "changed";
    const die = row.display.die_to_roll;
    if (roll) return roll === die?.stored_as ? rollDie(rowId, die) : "changed";
    // A die that even pf1's button cannot skip is rolled now, and a later try applies the row.
    if (press && die) await rollDie(rowId, die);
    if (die || (!press && expected !== row.taken)) return "changed";
    return apply(rowId, id, row, { ...pressed, kept: row.kept });
  });
}

/**
 * Returns whether an amount that the daemon gave earlier is still right. It is not if the choices
 * have changed. Nor is it if a button overrules a hit whose sneak attack has been applied since,
 * because only the daemon can correct their sum.
 * @param {RowId} rowId
 * @param {ShownAmount} shown
 */
function stillHolds(rowId, { fingerprint, has_sneak_attack, is_sneak_attack, matchesTheRow }) {
  const { message, target } = rowId;
  const isApplied = (/** @type {ChatMessage} */ later) =>
    appliedDamage({ message: later, index: 0, target });
  const needsCorrection =
    has_sneak_attack && !matchesTheRow && neighboursOf(message, target).later.some(isApplied);
  return !needsCorrection && fingerprint === fingerprintOf(rowId, is_sneak_attack);
}

/**
 * Returns the choices that one of pf1's buttons makes. Its full button leaves Half as it is.
 * @param {RowAction} action
 * @param {User} user
 * @returns {RowRecord}
 */
function choicesOfButton({ press }, user) {
  if (!press) return {};
  const { as_nonlethal, as_wounds, dialog, half, pressed } = press;
  const choices = { as_nonlethal, as_wounds, dialog, pressed };
  return half || dialog != null ? { ...choices, half, half_by: user.id } : choices;
}

/**
 * Applies an amount, and stores it together with the row's choices.
 * @param {RowId} rowId
 * @param {string} requestId
 * @param {Amount} amount
 * @param {RowRecord} extra Choices that were made with the click itself.
 * @returns {Promise<ActOutcome>}
 */
async function apply(rowId, requestId, { critical_multiplier, nonlethal, taken }, extra) {
  if (appliedDamage(rowId)) return outcomeOfRepeating(rowId, requestId);
  if (removedFrom(rowId.message).includes(rowId.target)) {
    await updateRecord({ ...rowId, index: WHOLE_CARD }, { is_removed: null });
  }
  const choices = { ...choicesOf(rowId), kept: null, ...extra };
  const damage = { request: requestId, amount: taken, due: taken, nonlethal, choices };
  if (await applyOnce(rowId, damage, critical_multiplier)) return "done";
  return appliedDamage(rowId) ? "applied" : "refused";
}

/**
 * Returns the outcome of a request for a row that is applied already. It is done if that same
 * request applied it, because with the daemon down each of a GM's tabs hears the request.
 * @param {RowId} rowId
 * @param {string} requestId
 * @returns {ActOutcome}
 */
function outcomeOfRepeating(rowId, requestId) {
  const isSameRequest = attemptsToApply(rowId).some(({ request }) => request === requestId);
  return isSameRequest ? "done" : "applied";
}

/**
 * @param {RowId} rowId
 * @param {RowRecord} adjust
 * @param {User} user
 * @returns {Promise<ActOutcome>}
 */
async function storeChoices(rowId, adjust, user) {
  // Owners may halve, as pf1's own buttons let them. All else is the GM's call.
  if (!user.isGM && Object.keys(adjust).join() !== "half") return "changed";
  if (rowId.index !== WHOLE_CARD && appliedDamage(rowId) && !adjust.stands) {
    return "applied";
  }
  const indices = [...(rowId.message.systemRolls?.attacks ?? []).keys()];
  if (adjust.is_removed && indices.some((index) => appliedDamage({ ...rowId, index }))) {
    return "undoFirst";
  }
  await updateRecord(rowId, "half" in adjust ? { ...adjust, half_by: user.id } : adjust);
  return "done";
}

/**
 * Rolls the die that a row waits for, and stores the result among its choices.
 * @param {RowId} rowId
 * @param {DieToRoll} die
 * @returns {Promise<ActOutcome>}
 */
async function rollDie(rowId, { formula, stored_as }) {
  const { total } = await new Roll(formula).evaluate({ allowInteractive: false });
  return (await updateRecord(rowId, { [stored_as]: total })) ? "done" : "changed";
}
