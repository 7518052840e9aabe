// Asks the daemon what a card comes to, in the writer's tab. Each user hears only of the targets that they own.

import { liveActor, pf1Setting, worldSettings } from "../actors/seen.js";
import { same } from "../common/plain.js";
import { actorAt, ID, tokenAt } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { readCard } from "./attacks.js";
import { choicesOf, landingOf, owns, recordOf, rowKey, targetsOf } from "./records.js";

/** Well within the relay's patience, so that nothing lands after its asker was told that it failed. */
const PATIENCE_MS = 8000;
const EARLIER_ROWS = 20;
const NOT_FOR_THE_DAEMON = ["target", "half_by", "applied", "nonlethal"];

/** @type {Service<"resolve">} */
export async function resolve({ messageId, targets }, user) {
  const message = readableMessage(messageId, user);
  if (!message || !bridge.isWriter || bridge.role?.dry_run) return null;
  const attacker = actorAt(message.system.actor ?? "");
  const isObscured = !user.isGM && pf1Setting("obscureInlineRolls") && !attacker?.testUserPermission(user, "OBSERVER");
  const rows = await resolveTargets(message, targets.filter((target) => owns(user, target)));
  await keep(message, rows.filter((row) => row.isCurrent()));
  return rows.map(({ discreet_steps, steps, ...row }) => ({ ...row, kept: null, steps: isObscured ? discreet_steps : steps }));
}

/**
 * One write for the whole card, because each has every client draw it again.
 * @param {ChatMessage} message
 * @param {Row[]} rows
 */
async function keep(message, rows) {
  // A token that is merely selected leaves no trace on the card.
  const targets = targetsOf(message);
  const fresh = rows
    .filter((row) => targets.includes(row.target) && row.kept !== recordOf({ ...row, message }).kept && !landingOf({ ...row, message }))
    .map((row) => [rowKey(row), { kept: row.kept, target: row.target }]);
  if (fresh.length) await message.update({ flags: { [ID]: { rows: Object.fromEntries(fresh) } } });
}

/**
 * @param {ChatMessage} message
 * @param {string[]} targets
 * @param {(index: number) => Choices} [extra] what is chosen for this request alone
 */
export async function resolveTargets(message, targets, extra = () => ({})) {
  const read = targets.length && readCard(message);
  if (!read) return [];
  const source = actorAt(message.system.actor ?? "");
  // Traps, haunts and vehicles attack too, but have no size or feats that the daemon could read.
  const attacker = source && ["character", "npc"].includes(source.type) ? liveActor(source) : null;
  if (attacker && bridge.sizeProblem(attacker)) return [];
  return (await Promise.all(targets.map((target) => resolveTarget({ message, read, attacker, extra }, target)))).flat();
}

/**
 * @param {{message: ChatMessage, read: ReadCard, attacker: LiveActor | null, extra: (index: number) => Choices}} card
 * @param {string} target
 * @returns {Promise<(CardRow & Row & {isCurrent(): boolean})[]>} none if the daemon cannot resolve attacks on this target
 */
async function resolveTarget({ attacker, extra, message, read }, target) {
  const actor = tokenAt(target)?.actor;
  if (!actor) return [];
  const defender = liveActor(actor);
  if (bridge.sizeProblem(defender)) return [];

  const chosen = (/** @type {number} */ index) => choices({ ...choicesOf({ message, index, target }), ...extra(index) });
  const entries = read.entries.map(({ facts, index }) => ({ ...facts, choices: chosen(index) }));
  const request = { settings: worldSettings(), target: defender, attacker, card: { ...read.facts, entries }, earlier: earlierRows(message, target) };
  /** @type {Promise<null>} */
  const timeout = new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS, null));
  const reply = await Promise.race([bridge.request("attack", request), timeout]);
  if (reply && "outcomes" in reply) {
    return read.entries.flatMap(({ index }, at) => {
      const row = reply.rows?.[at];
      const isCurrent = () => [entries[at].choices.kept, row?.kept].some((kept) => same(chosen(index), choices({ ...entries[at].choices, kept })));
      return row ? [{ ...row, index, target, isCurrent }] : [];
    });
  }
  if (reply && !["dry_run", "offline", "unsupported"].includes(reply.error.code)) {
    console.warn(`Gambeson | Cannot resolve an attack on ${actor.name}: ${reply.error.message}`);
  }
  return [];
}

/**
 * A sneak attack that is rolled by itself meets only the reduction that the last hit left.
 * @param {ChatMessage} message
 * @param {string} target
 */
function earlierRows(message, target) {
  const log = game.messages.contents;
  return log.slice(0, log.indexOf(message))
    .filter((earlier) => message.system.actor && earlier.system?.actor === message.system.actor)
    .slice(-EARLIER_ROWS)
    .flatMap((earlier) => (earlier.systemRolls?.attacks ?? []).flatMap((_, index) => choicesOf({ message: earlier, index, target }).kept ?? []))
    .slice(-EARLIER_ROWS)
    .reverse();
}

/**
 * @param {RowRecord} record
 * @returns {Choices}
 */
function choices(record) {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => !NOT_FOR_THE_DAEMON.includes(key) && value != null));
}

/**
 * @param {string} id
 * @param {User} user
 * @returns {ChatMessage | null} null too if the roll is hidden from that user
 */
export function readableMessage(id, user) {
  const message = game.messages.get(id);
  if (!message) return null;
  const isTold = !message.whisper.length || message.whisper.includes(user.id) || message.author === user;
  return user.isGM || (isTold && !message.blind) ? message : null;
}
