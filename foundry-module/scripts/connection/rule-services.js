// What the writer's tab does for the Rules window of any GM. It passes the window's requests on to
// the daemon, together with the actors that they concern.

import { liveActor, worldSettings } from "../actors/seen.js";
import { localize } from "../common/dom.js";
import { bridge } from "./bridge.js";
import { rememberedRules } from "./remembered.js";

/**
 * Shows, previews or saves the world's rules. A preview says what would change for each character.
 * @type {Service<"rules">}
 */
export async function rules({ choice, keep, save }, user) {
  if (!user.isGM) return null;
  if (keep) return { ...(await endDifferences(keep)), changes: [] };
  if (bridge.differences.length && !bridge.role?.dry_run) {
    return { differences: bridge.differences, changes: [] };
  }
  const reply = await bridge.request("rules", { choice, save });
  if ("error" in reply || !choice || save) return { ...reply, changes: [] };
  const changes = await Promise.all(characters().map((actor) => previewFor(actor, choice)));
  return { ...reply, changes: changes.flat() };
}

/**
 * Has the daemon compare the party with the NPCs of a scene. Tokens that are alike are sent once,
 * with their number.
 * @type {Service<"report">}
 */
export async function report({ sceneId = "" }, user) {
  if (!user.isGM) return null;
  const tokens = game.scenes.get(sceneId)?.tokens.contents ?? [];
  const npcs = tokens.flatMap(({ actor }) =>
    actor && actor.type !== "character" ? [liveActor(actor)] : [],
  );
  /** @type {Map<string, LiveActor>} */
  const kinds = new Map();
  /** @type {Record<string, number>} */
  const numbers = {};
  for (const live of npcs) {
    const first = kinds.get(live.actor) ?? live;
    kinds.set(live.actor, first);
    numbers[first.uuid] = (numbers[first.uuid] ?? 0) + 1;
  }
  const sides = { party: characters().map(liveActor), opponents: [...kinds.values()] };
  const request = { settings: worldSettings(), ...sides, tokens: numbers };
  const error = bridge.sizeProblem({ uuid: sceneId, actor: JSON.stringify(request) });
  return error ? { error } : bridge.request("report", request);
}

function characters() {
  return game.actors.contents.filter((actor) => actor.type === "character");
}

/**
 * Returns a line on what the choice would change for this actor, or no line if that is nothing.
 * @param {Actor} actor
 * @param {RulesRequest["choice"]} choice
 */
async function previewFor(actor, choice) {
  const request = { choice, settings: worldSettings(), actor: liveActor(actor) };
  const error = bridge.sizeProblem(request.actor);
  const reply = error ? { error } : await bridge.request("rules", request);
  const change = "error" in reply ? reply.error.message : reply.change;
  return change ? [`${actor.name}: ${change}`] : [];
}

/**
 * Ends the differences between the world's rules and the daemon's, in favor of `keep`.
 * @param {"world" | "daemon"} keep
 * @returns {Promise<RulesReply | {error: Failure}>}
 */
async function endDifferences(keep) {
  if (!bridge.differences.length) {
    return { error: { code: "bad_config", message: localize("Rules.Settled") } };
  }
  if (keep === "world") return bridge.request("rules", { adopt: rememberedRules(), save: true });
  await bridge.compareRules(true);
  return {};
}
