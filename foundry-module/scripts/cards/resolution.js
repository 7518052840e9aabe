// Asks the daemon for a card's rows. This runs in the writer's tab, and gives each user only the
// rows of the targets that they own.

import { liveActor, pf1Setting, seen, worldSettings } from "../actors/seen.js";
import { actorAt, baseUuid, CREATURE_TYPES, ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { relay } from "../connection/relay.js";
import { cardIfReadable } from "./facts.js";
import { appliedDamage, queueWrite, recordOf, rowKey } from "./records.js";
import { cardFor, fingerprintOf, neighboursOf } from "./requests.js";
import { actorOfTarget, owns, targetsOf } from "./targets.js";

/**
 * This is well within the relay's timeout, so nothing is applied after its user was told it failed.
 */
const TIMEOUT_MS = 8000;

/** While one request is overdue, no other is made to wait for the daemon too. */
let isHung = false;

/**
 * Returns a card's rows for a user, without the steps that would reveal a roll hidden from them.
 * @type {Service<"resolve">}
 */
export async function resolve({ messageId, targets }, user) {
  const message = readableMessage(messageId, user);
  if (!message || !bridge.isWriter || bridge.role?.dry_run) return null;
  const attacker = actorAt(message.system.actor ?? "");
  const isObscured =
    !user.isGM &&
    pf1Setting("obscureInlineRolls") &&
    !attacker?.testUserPermission(user, "OBSERVER");
  const followsAHiddenRoll =
    !user.isGM && neighboursOf(message).earlier.some(({ id }) => !readableMessage(id, user));
  const answers = await Promise.all(
    targets.filter((target) => owns(user, target)).map((target) => resolveTarget(message, target)),
  );
  const rows = answers.flatMap((answer) => answer?.rows ?? []);
  const attackerFacts = answers.find((answer) => answer?.attacker)?.attacker;
  // The rows are shown meanwhile, because storing them takes a trip to the server.
  queueWrite(() => storeRulings(message, rows, attackerFacts)).catch((error) => {
    if (game.messages.get(messageId)) console.error("Gambeson |", error);
  });
  return rows.map(({ discreet_steps, isCurrent: _, steps, ...row }) => ({
    ...row,
    steps: isObscured || (followsAHiddenRoll && row.is_sneak_attack) ? discreet_steps : steps,
  }));
}

/**
 * Stores the rows' new rulings, and the attacker if the card was rolled without one. It is one
 * write for the whole card, because each write has every client draw the card again.
 * @param {ChatMessage} message
 * @param {ResolvedRow[]} rows
 * @param {Attacker | null} [attacker]
 */
async function storeRulings(message, rows, attacker) {
  // A token that is merely selected leaves no trace on the card.
  const targets = targetsOf(message);
  const isNew = (/** @type {Row} */ row) =>
    row.kept !== recordOf({ ...row, message }).kept && !appliedDamage({ ...row, message });
  const fresh = rows
    .filter((row) => targets.includes(row.target) && isNew(row) && row.isCurrent())
    .map((row) => [rowKey(row), { kept: row.kept, target: row.target }]);
  /** @type {AnyObject} */
  const change = {};
  if (fresh.length) change.rows = Object.fromEntries(fresh);
  if (attacker && !message.flags[ID]?.attacker) change.attacker = attacker;
  if (Object.keys(change).length) await message.update({ flags: { [ID]: change } }, { [ID]: true });
}

/**
 * Resolves to the daemon's rows for one target, or to null if it gives none. `extra` gives, for
 * each entry, choices that hold for this request alone.
 * @param {ChatMessage} message
 * @param {string} target
 * @param {(index: number) => Choices} [extra]
 * @returns {Promise<{rows: ResolvedRow[], attacker?: Attacker | null} | null>}
 */
export async function resolveTarget(message, target, extra) {
  const actor = actorOfTarget(target);
  const read = cardIfReadable(message);
  const card = cardFor(message, target, extra);
  if (!actor || !read || !card || !bridge.isWriter) return null;
  const { earlier, later } = neighboursOf(message, target);
  const cardsOf = (/** @type {ChatMessage[]} */ messages) =>
    messages.flatMap((other) => cardFor(other, target) ?? []);
  const request = {
    settings: worldSettings(),
    attacker: card.attacker ? null : attackerOf(message),
    card,
    earlier: cardsOf(earlier),
    later: cardsOf(later),
  };
  // The choices may change while the daemon works, so each row's are noted as they are sent. Only
  // the reply tells whether a row is a sneak attack, so both of its fingerprints are taken.
  const sent = read.entries.map(({ index }) => {
    const rowId = { message, index, target };
    const alone = fingerprintOf(rowId);
    const asSneakAttack = earlier.length ? fingerprintOf(rowId, true) : alone;
    return { rowId, alone, asSneakAttack, kept: recordOf(rowId).kept };
  });

  const reply = await requestAttack(actor, request);
  if (!reply || "error" in reply) {
    if (reply && !["dry_run", "offline", "unsupported"].includes(reply.error.code)) {
      console.warn(`Gambeson | Cannot resolve an attack on ${actor.name}: ${reply.error.message}`);
    }
    return null;
  }
  const rows = sent.flatMap(({ alone, asSneakAttack, kept, rowId }, position) => {
    const row = reply.rows?.[position];
    if (!row?.display) return [];
    const fingerprint = row.is_sneak_attack ? asSneakAttack : alone;
    const isCurrent = () =>
      fingerprint === fingerprintOf(rowId, row.is_sneak_attack) &&
      [kept ?? null, row.kept].includes(recordOf(rowId).kept ?? null);
    return [{ ...row, display: row.display, index: rowId.index, target, fingerprint, isCurrent }];
  });
  return { rows, attacker: reply.attacker };
}

/**
 * Sends the request. The daemon remembers recent actors, so the target is sent whole only if it
 * asks.
 * @param {Actor} actor
 * @param {Omit<AttackRequest, "target">} request
 */
async function requestAttack(actor, request) {
  if (request.attacker && bridge.sizeProblem(request.attacker)) return null;
  const withoutActor = { uuid: actor.uuid, seen: seen(actor) };
  const reply = await requestWithTimeout({ ...request, target: withoutActor });
  if (!reply || !("error" in reply) || reply.error.code !== "unknown_actor") return reply;
  const target = { ...liveActor(actor), seen: seen(actor) };
  return bridge.sizeProblem(target) ? null : requestWithTimeout({ ...request, target });
}

/**
 * Resolves to the daemon's reply, or to null if that is overdue. Every tab is told when the daemon
 * stops answering, and again when it has caught up.
 * @param {AttackRequest} request
 */
async function requestWithTimeout(request) {
  if (isHung) return null;
  const answered = bridge.request("attack", request);
  /** @type {Promise<null>} */
  const timeout = new Promise((giveUp) => setTimeout(giveUp, TIMEOUT_MS, null));
  const reply = await Promise.race([answered, timeout]);
  if (!reply && !isHung) {
    setHung(true);
    answered.then(() => setHung(false));
  }
  return reply;
}

/** @param {boolean} value */
function setHung(value) {
  isHung = value;
  relay.announce();
}

/**
 * Returns the attacker of a card that does not store its facts. Once the token is deleted, its base
 * actor stands in, as it does for pf1's own item.
 * @param {ChatMessage} message
 */
function attackerOf({ system: { actor: uuid } }) {
  const actor = uuid ? (actorAt(uuid) ?? actorAt(baseUuid(uuid))) : null;
  // Traps, haunts and vehicles attack too, but have no size or feats that the daemon could read.
  return actor && CREATURE_TYPES.includes(actor.type) ? liveActor(actor) : null;
}

/**
 * Returns the message with this id, or null if it is deleted or is hidden from the user.
 * @param {string} id
 * @param {User} user
 * @returns {ChatMessage | null}
 */
export function readableMessage(id, user) {
  const message = game.messages.get(id);
  if (!message) return null;
  const isRecipient =
    !message.whisper.length || message.whisper.includes(user.id) || message.author === user;
  return user.isGM || (isRecipient && !message.blind) ? message : null;
}
