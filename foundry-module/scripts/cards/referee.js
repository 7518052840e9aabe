// Acts on a card's rows, in the tab that the relay picks, for whichever user asks.

import { ID, tokenAt } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { lastKnown } from "./allowances.js";
import { readCard } from "./attacks.js";
import { land, takeBack } from "./health.js";
import { choicesOf, landingOf, landingsOf, owns, shelfOf, WHOLE_CARD } from "./records.js";
import { readableMessage, resolveTargets } from "./resolution.js";

const DICE = { defense: "1d20", confirmation: "1d20", fortification: "1d100" };

/** @type {Promise<unknown>} */
let lastWrite = Promise.resolve();

/**
 * Writes run one after another, so that the second of two clicks sees what the first did. None waits for the daemon.
 * @param {() => Promise<boolean>} write
 */
function inTurn(write) {
  const done = lastWrite.then(write);
  lastWrite = done.catch(() => false);
  return done;
}

/**
 * False if the row is no longer as the user saw it, and null if the daemon was needed and did not answer.
 * @type {Service<"act">}
 */
export async function act({ adjust, apply, id, index, messageId, press, roll, target, undo }, user) {
  const message = readableMessage(messageId, user);
  const actor = tokenAt(target)?.actor;
  if (!message || !actor || !owns(user, target) || game.settings.get(ID, "paused")) return false;
  const place = { message, index, target };
  if (bridge.role?.dry_run) return Boolean(press && await actor.applyDamage(press.amount, { asNonlethal: press.isNonlethal }));
  if (adjust) return inTurn(() => choose(place, adjust, user));
  if (undo) return user.isGM && inTurn(() => takeBack(place, undo, id));

  await lastWrite;
  const { dialog, half, pressed } = press?.choices ?? {};
  const extra = { dialog, pressed, ...(half || dialog != null) && { half, half_by: user.id } };
  const row = (await resolveTargets(message, [target], (at) => (at === index ? extra : {}))).find((one) => one.index === index);
  return inTurn(async () => {
    if (landingOf(place)) return landingsOf(place).some((landing) => landing.request === id);
    if (row && !row.isCurrent()) return false;
    const choices = { ...choicesOf(place), ...extra, kept: row?.kept ?? null };
    if (row && roll) return roll === row.pending && rollCheck(place, roll);
    const damage = row ?? (press && lastKnownDamage(place, choices, press));
    if (!damage || !(press || (apply && apply === damage.taken))) return false;
    return land(place, { request: id, amount: damage.taken, nonlethal: damage.nonlethal, choices }, damage.critical_multiplier);
  }).then((isDone) => isDone || (row || landingOf(place) ? false : null));
}

/**
 * Owners may halve, as pf1's own buttons let them. All else is the GM's call.
 * @param {Place} place
 * @param {Choices} adjust
 * @param {User} user
 */
async function choose(place, adjust, user) {
  const isAllowed = user.isGM || Object.keys(adjust).join() === "half";
  if (!isAllowed || (place.index !== WHOLE_CARD && landingOf(place))) return false;
  await shelfOf(place).store({ ...adjust, ..."half" in adjust && { half_by: user.id } });
  return true;
}

/**
 * @param {Place} place
 * @param {Check} check
 */
async function rollCheck(place, check) {
  const { total } = await new Roll(DICE[check]).evaluate({ allowInteractive: false });
  return Boolean(await shelfOf(place).store({ [`${check}_roll`]: total }));
}

/**
 * What one of pf1's buttons applies when the daemon does not say.
 * @param {Place} place
 * @param {Choices} choices
 * @param {Press} press
 */
function lastKnownDamage(place, choices, { amount, isNonlethal }) {
  const read = /** @type {ReadCard} */ (readCard(place.message));
  const known = lastKnown(place, read, choices).amount;
  // The dialog has taken off the DR that the flag counts too, and the flag does not tell the two apart.
  const taken = choices.dialog == null ? choices.amount ?? known : Math.min(known, amount);
  const multiplier = choices.pressed === "critical" ? read.facts.action?.multiplier ?? 2 : 0;
  return { taken, nonlethal: isNonlethal ? taken : 0, critical_multiplier: multiplier };
}
