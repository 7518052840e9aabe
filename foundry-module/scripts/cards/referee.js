// Acts on a card's rows, in the tab that the relay picks, for whichever user asks.

import { ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { land, takeBack } from "./health.js";
import { choicesOf, inTurn, landingOf, landingsOf, shelfOf } from "./records.js";
import { basisOf, neighboursOf } from "./requests.js";
import { readableMessage, resolveTarget } from "./resolution.js";
import { owns, removedFrom, WHOLE_CARD } from "./targets.js";

const DICE = { defense: "1d20", confirmation: "1d20", fortification: "1d100" };

/** @type {Service<"act">} */
export async function act(request, user) {
  const { adjust, id, index, messageId, target, typed, undo } = request;
  const message = readableMessage(messageId, user);
  if (!message || !owns(user, target)) return "changed";
  if (game.settings.get(ID, "paused") || bridge.role?.dry_run) return "idle";
  const place = { message, index, target };
  if (adjust) return inTurn(() => choose(place, adjust, user));
  if (undo)
    return user.isGM && (await inTurn(() => takeBack(place, undo, id))) ? "done" : "changed";
  if (typed)
    return inTurn(() => apply(place, id, typed, { ...pressedBy(request, user), is_typed: true }));
  const outcome = await actOnRow(place, request, user);
  // Another click, such as that on a sneak attack's hit, may have landed while the daemon worked.
  return outcome === "changed" ? actOnRow(place, request, user) : outcome;
}

/**
 * Rolls for a row or applies it, by what the daemon says now, or else by what the user was shown.
 * @param {Place} place
 * @param {Services["act"]["request"]} request
 * @param {User} user
 * @returns {Promise<ActOutcome>}
 */
async function actOnRow(place, request, user) {
  const { apply: expected, id, press, roll, shown } = request;
  const pressed = pressedBy(request, user);
  await inTurn(async () => {});
  const answer = await resolveTarget(place.message, place.target, (index) =>
    index === place.index ? pressed : {},
  );
  const row = answer?.rows.find(({ index }) => index === place.index);
  return inTurn(async () => {
    if (landingOf(place)) return outcomeOfRepeating(place, id);
    if (!press && removedFrom(place.message).includes(place.target)) return "changed";
    if (!row) {
      if (!shown || !stillHolds(place, shown)) return "unresolved";
      const choices = shown.isAsOnTheRow ? { as_wounds: press?.as_wounds } : pressed;
      return apply(place, id, shown, { ...choices, kept: shown.kept });
    }
    if (!row.isCurrent()) return "changed";
    if (roll) return roll === row.pending ? rollCheck(place, roll) : "changed";
    if (!press && (row.pending || expected !== row.taken)) return "changed";
    return apply(place, id, row, { ...pressed, kept: row.kept });
  });
}

/**
 * Whether an amount that the daemon once gave is still the right one. A hit that is applied
 * otherwise than its row says has to make up for a sneak attack that has landed meanwhile.
 * @param {Place} place
 * @param {ShownAmount} shown
 */
function stillHolds(place, { basis, has_sneak_attack, is_sneak_attack, isAsOnTheRow }) {
  const { message, target } = place;
  const hasLanded = (/** @type {ChatMessage} */ later) =>
    landingOf({ message: later, index: 0, target });
  const mustMakeUp =
    has_sneak_attack && !isAsOnTheRow && neighboursOf(message, target).later.some(hasLanded);
  return !mustMakeUp && basis === basisOf(place, is_sneak_attack);
}

/**
 * What one of pf1's buttons chooses. Its full button leaves the row's Half as it is.
 * @param {RowAction} action
 * @param {User} user
 * @returns {RowRecord}
 */
function pressedBy({ press }, user) {
  if (!press) return {};
  const { as_nonlethal, as_wounds, dialog, half, pressed } = press;
  return {
    as_nonlethal,
    as_wounds,
    dialog,
    pressed,
    ...((half || dialog != null) && { half, half_by: user.id }),
  };
}

/**
 * @param {Place} place
 * @param {string} request
 * @param {Amount} amount
 * @param {RowRecord} extra
 * @returns {Promise<ActOutcome>}
 */
async function apply(place, request, { critical_multiplier, nonlethal, taken }, extra) {
  if (landingOf(place)) return outcomeOfRepeating(place, request);
  if (removedFrom(place.message).includes(place.target))
    await shelfOf({ ...place, index: WHOLE_CARD }).store({ is_removed: null });
  const choices = { ...choicesOf(place), kept: null, ...extra };
  if (
    await land(
      place,
      { request, amount: taken, due: taken, nonlethal, choices },
      critical_multiplier,
    )
  )
    return "done";
  return landingOf(place) ? "applied" : "refused";
}

/**
 * With the daemon down, each of a GM's tabs hears the same request.
 * @param {Place} place a row that is applied
 * @param {string} request
 * @returns {ActOutcome}
 */
function outcomeOfRepeating(place, request) {
  return landingsOf(place).some((landing) => landing.request === request) ? "done" : "applied";
}

/**
 * @param {Place} place
 * @param {RowRecord} adjust
 * @param {User} user
 * @returns {Promise<ActOutcome>}
 */
async function choose(place, adjust, user) {
  // Owners may halve, as pf1's own buttons let them. All else is the GM's call.
  if (!user.isGM && Object.keys(adjust).join() !== "half") return "changed";
  if (place.index !== WHOLE_CARD && landingOf(place) && !adjust.stands) return "applied";
  const indices = [...(place.message.systemRolls?.attacks ?? []).keys()];
  if (adjust.is_removed && indices.some((index) => landingOf({ ...place, index })))
    return "undoFirst";
  await shelfOf(place).store({ ...adjust, ...("half" in adjust && { half_by: user.id }) });
  return "done";
}

/**
 * @param {Place} place
 * @param {Check} check
 * @returns {Promise<ActOutcome>}
 */
async function rollCheck(place, check) {
  const { total } = await new Roll(DICE[check]).evaluate({ allowInteractive: false });
  return (await shelfOf(place).store({ [`${check}_roll`]: total })) ? "done" : "changed";
}
