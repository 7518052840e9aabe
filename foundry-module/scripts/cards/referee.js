// Resolves attack cards and acts on them, in the writer's tab, for whichever user asks.
//
// Players can read a message's flags. So these hold only what must not happen twice: adjustments,
// dice and the damage applied. Outcomes go to the asker alone, for the targets that they own.

import { liveActor, worldSettings } from "../actors/seen.js";
import { actorAt, ID, tokenAt } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { readCard } from "./attacks.js";

const DICE = { defense: "1d20", confirmation: "1d20", fortification: "1d100" };
const CHOICES = ["defense_modifier", "flat_footed", "half", ...Object.keys(DICE).map((check) => `${check}_roll`)];

/** Actions run one after another, so that the second of two clicks sees what the first did. */
let lastAction = Promise.resolve(false);

/**
 * @param {ChatMessage} message
 * @param {number} index of the card's entry
 * @param {string} target a token's UUID
 * @returns {RowRecord}
 */
export function recordOf(message, index, target) {
  return message.flags[ID]?.rows?.[rowKey(index, target)] ?? {};
}

/** @type {Service<"resolve">} */
export async function resolve({ messageId, targets }, user) {
  const message = readableMessage(messageId, user);
  if (!message) return null;
  const resolved = await Promise.all(targets.map((target) => resolveTarget(message, target)));
  return {
    isComplete: !bridge.role?.dry_run && resolved.every(Boolean),
    rows: resolved.flatMap((rows) => rows ?? []).filter((row) => owns(user, row.target)),
  };
}

/** @type {Service<"act">} */
export function act(request, user) {
  const action = lastAction.then(() => perform(request, user));
  lastAction = action.catch(() => false);
  return action;
}

/**
 * @param {Services["act"]["request"]} request
 * @param {User} user
 * @returns {Promise<boolean>} false if the row is no longer as the user saw it
 */
async function perform({ adjust, apply, index, messageId, roll, target }, user) {
  const message = readableMessage(messageId, user);
  if (!message || !owns(user, target)) return false;
  const row = (await resolveTarget(message, target))?.find(({ entry }) => entry.index === index);
  const actor = tokenAt(target)?.actor;
  if (!row || !actor || recordOf(message, index, target).applied != null) return false;
  const { outcome, ruling } = row;
  const store = (/** @type {RowRecord} */ change) => (
    message.update({ flags: { [ID]: { rows: { [rowKey(index, target)]: { ...change, target } } } } })
  );

  if (adjust) {
    // Owners may halve, as pf1's own buttons let them. Cover and surprise are the GM's call.
    const allowed = Object.entries(adjust).filter(([key]) => user.isGM || key === "half");
    await store(Object.fromEntries(allowed));
    return allowed.length > 0;
  }
  if (roll && roll === outcome.pending) {
    const { total } = await new Roll(DICE[roll]).evaluate({ allowInteractive: false });
    await store({ [`${roll}_roll`]: total });
    return true;
  }
  if (!apply || apply !== outcome.taken) return false;
  const nonlethal = outcome.taken_nonlethal ?? 0;
  // Noted first: if the tab dies in between, damage is missed once rather than taken twice.
  if (!(await store({ applied: apply, nonlethal: nonlethal || null }))) return false;
  try {
    const critMult = outcome.critical ? ruling.multiplier : 0;
    if (apply > nonlethal) await actor.applyDamage(apply - nonlethal, { asNonlethal: false, critMult });
    if (nonlethal) await actor.applyDamage(nonlethal, { asNonlethal: true, critMult });
  } catch (error) {
    await store({ applied: null });
    throw error;
  }
  return true;
}

/**
 * @param {ChatMessage} message
 * @param {string} target
 * @returns {Promise<Row[] | null>} null if the daemon cannot resolve attacks on this target
 */
async function resolveTarget(message, target) {
  const actor = tokenAt(target)?.actor;
  const read = readCard(message);
  if (!actor || !read) return null;
  const source = actorAt(message.system.actor ?? "");
  // Traps, haunts and vehicles attack too, but have no size or feats that the daemon could read.
  const attacker = source && ["character", "npc"].includes(source.type) ? liveActor(source) : null;
  const defender = liveActor(actor);
  if (bridge.sizeProblem(defender) || (attacker && bridge.sizeProblem(attacker))) return null;

  const entries = read.entries.map(({ facts, index }) => ({ ...facts, choices: choices(recordOf(message, index, target)) }));
  const card = { ...read.facts, entries };
  const reply = await bridge.request("attack", { settings: worldSettings(), target: defender, attacker, card });
  if ("outcomes" in reply) {
    return read.entries.map((entry, at) => ({ entry, target, outcome: reply.outcomes[at], ruling: reply.rulings[at] }));
  }
  if (!["dry_run", "offline", "unsupported"].includes(reply.error.code)) {
    console.warn(`Gambeson | Cannot resolve an attack on ${actor.name}: ${reply.error.message}`);
  }
  return null;
}

/**
 * @param {RowRecord} record
 * @returns {Choices}
 */
function choices(record) {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => CHOICES.includes(key) && value != null));
}

/**
 * @param {string} id
 * @param {User} user
 * @returns {ChatMessage | null} null too if the roll is hidden from that user
 */
function readableMessage(id, user) {
  const message = game.messages.get(id);
  if (!message) return null;
  const isTold = !message.whisper.length || message.whisper.includes(user.id) || message.author === user;
  return user.isGM || (isTold && !message.blind) ? message : null;
}

/**
 * @param {User} user
 * @param {string} target
 */
function owns(user, target) {
  return Boolean(tokenAt(target)?.actor?.testUserPermission(user, "OWNER"));
}

/**
 * Foundry would expand the dots of a UUID into nested objects.
 * @param {number} index
 * @param {string} target
 */
function rowKey(index, target) {
  return `${target.replaceAll(".", "_")}_${index}`;
}
