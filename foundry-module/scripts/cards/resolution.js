// Asks the daemon what a card comes to, in the writer's tab. Each user hears only of the targets
// that they own.

import { liveActor, pf1Setting, seen, worldSettings } from "../actors/seen.js";
import { actorAt, baseUuid, CREATURE_TYPES, ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { relay } from "../connection/relay.js";
import { cardIfReadable } from "./attacks.js";
import { inTurn, landingOf, recordOf, rowKey } from "./records.js";
import { basisOf, cardFor, neighboursOf } from "./requests.js";
import { actorOfTarget, owns, targetsOf } from "./targets.js";

/** Well within the relay's patience, so that nothing lands after its asker was told that it failed. */
const PATIENCE_MS = 8000;

/** While a request is overdue, no other is made to wait for the daemon too. */
let isHung = false;

/** @type {Service<"resolve">} */
export async function resolve({ messageId, targets }, user) {
  const message = readableMessage(messageId, user);
  if (!message || !bridge.isWriter || bridge.role?.dry_run) return null;
  const attacker = actorAt(message.system.actor ?? "");
  const isObscured =
    !user.isGM &&
    pf1Setting("obscureInlineRolls") &&
    !attacker?.testUserPermission(user, "OBSERVER");
  const followsASecret =
    !user.isGM && neighboursOf(message).earlier.some(({ id }) => !readableMessage(id, user));
  const answers = await Promise.all(
    targets.filter((target) => owns(user, target)).map((target) => resolveTarget(message, target)),
  );
  const rows = answers.flatMap((answer) => answer?.rows ?? []);
  // The rows are shown meanwhile, because storing them takes a trip to the server.
  inTurn(() => keep(message, rows, answers.find((answer) => answer?.attacker)?.attacker)).catch(
    (error) => {
      if (game.messages.get(messageId)) console.error("Gambeson |", error);
    },
  );
  return rows.map(({ discreet_steps, isCurrent: _, steps, ...row }) => ({
    ...row,
    steps: isObscured || (followsASecret && row.is_sneak_attack) ? discreet_steps : steps,
  }));
}

/**
 * One write for the whole card, because each has every client draw it again.
 * @param {ChatMessage} message
 * @param {ResolvedRow[]} rows
 * @param {Attacker | null} [attacker] for a card that was rolled without one
 */
async function keep(message, rows, attacker) {
  // A token that is merely selected leaves no trace on the card.
  const targets = targetsOf(message);
  const isNew = (/** @type {Row} */ row) =>
    row.kept !== recordOf({ ...row, message }).kept && !landingOf({ ...row, message });
  const fresh = rows
    .filter((row) => targets.includes(row.target) && isNew(row) && row.isCurrent())
    .map((row) => [rowKey(row), { kept: row.kept, target: row.target }]);
  const change = {
    ...(fresh.length && { rows: Object.fromEntries(fresh) }),
    ...(attacker && !message.flags[ID]?.attacker && { attacker }),
  };
  if (Object.keys(change).length) await message.update({ flags: { [ID]: change } }, { [ID]: true });
}

/**
 * @param {ChatMessage} message
 * @param {string} target
 * @param {(index: number) => Choices} [extra] what is chosen for this request alone
 * @returns {Promise<{rows: ResolvedRow[], attacker?: Attacker | null} | null>}
 * null if the daemon does not say
 */
export async function resolveTarget(message, target, extra) {
  const actor = actorOfTarget(target);
  const [read, card] = [cardIfReadable(message), cardFor(message, target, extra)];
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
  const asked = read.entries.map(({ index }) => {
    const place = { message, index, target };
    const basis = basisOf(place);
    return {
      place,
      basis,
      withEarlier: earlier.length ? basisOf(place, true) : basis,
      kept: recordOf(place).kept,
    };
  });

  const reply = await askAbout(actor, request);
  if (!reply || "error" in reply) {
    if (reply && !["dry_run", "offline", "unsupported"].includes(reply.error.code)) {
      console.warn(`Gambeson | Cannot resolve an attack on ${actor.name}: ${reply.error.message}`);
    }
    return null;
  }
  const rows = asked.flatMap(({ kept, place, ...bases }, at) => {
    const row = reply.rows?.[at];
    if (!row) return [];
    const basis = row.is_sneak_attack ? bases.withEarlier : bases.basis;
    const isCurrent = () =>
      basis === basisOf(place, row.is_sneak_attack) &&
      [kept ?? null, row.kept].includes(recordOf(place).kept ?? null);
    return [{ ...row, index: place.index, target, basis, isCurrent }];
  });
  return { rows, attacker: reply.attacker };
}

/**
 * The daemon remembers the actors that it had last, so the target is sent whole only if it asks.
 * @param {Actor} actor
 * @param {Omit<AttackRequest, "target">} request
 */
async function askAbout(actor, request) {
  if (request.attacker && bridge.sizeProblem(request.attacker)) return null;
  const known = { uuid: actor.uuid, seen: seen(actor) };
  const reply = await ask({ ...request, target: known });
  if (!reply || !("error" in reply) || reply.error.code !== "unknown_actor") return reply;
  const target = { ...liveActor(actor), seen: seen(actor) };
  return bridge.sizeProblem(target) ? null : ask({ ...request, target });
}

/**
 * Every tab is told when the daemon stops answering, and again when it has caught up.
 * @param {AttackRequest} request
 */
async function ask(request) {
  if (isHung) return null;
  const answered = bridge.request("attack", request);
  /** @type {Promise<null>} */
  const timeout = new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS, null));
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
 * For a card that does not hold its attacker's facts. Once the token is deleted, its base actor
 * stands in, as it does for pf1's own item.
 * @param {ChatMessage} message
 */
function attackerOf({ system: { actor: uuid } }) {
  const actor = uuid ? (actorAt(uuid) ?? actorAt(baseUuid(uuid))) : null;
  // Traps, haunts and vehicles attack too, but have no size or feats that the daemon could read.
  return actor && CREATURE_TYPES.includes(actor.type) ? liveActor(actor) : null;
}

/**
 * @param {string} id
 * @param {User} user
 * @returns {ChatMessage | null} null too if the roll is hidden from that user
 */
export function readableMessage(id, user) {
  const message = game.messages.get(id);
  if (!message) return null;
  const isTold =
    !message.whisper.length || message.whisper.includes(user.id) || message.author === user;
  return user.isGM || (isTold && !message.blind) ? message : null;
}
