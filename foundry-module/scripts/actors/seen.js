// Gathers what Foundry knows of an actor beyond its stored data: the game system's totals and the
// world's settings. A result stores these as `seen`, and is stale once they change.

import { inputsDigest } from "./inputs.js";
import { preparedDefenses, withoutProse, withPreparedDefenses } from "./payload.js";

const ABILITIES = ["str", "dex", "con", "int", "wis", "cha"];
const SIZES = ["fine", "dim", "tiny", "sm", "med", "lg", "huge", "grg", "col"];

/**
 * This counts the edits of each actor, by id, which its tokens share.
 * @type {Map<string, number>}
 */
const editCounts = new Map();
/**
 * Digests are cached, because every sheet and row asks for one, and making it reads the whole
 * actor.
 * @type {WeakMap<Actor, {version: string, inputs: string}>}
 */
const digests = new WeakMap();

/**
 * Notes that an actor's stored data has changed, so that its digest is made again.
 * @param {Actor} actor
 */
export function noteEdit({ id }) {
  editCounts.set(id, (editCounts.get(id) ?? 0) + 1);
}

/**
 * Returns an actor as the daemon takes it, without a digest, for a request whose answer is not
 * stored.
 * @param {Actor} actor
 * @returns {LiveActor}
 */
export function liveActor(actor) {
  return {
    uuid: actor.uuid,
    actor: withoutProse(withPreparedDefenses(actor)),
    seen: totals(actor),
  };
}

/**
 * Returns an actor as the daemon takes it, with a fresh digest to be stored in its result.
 * @param {Actor} actor
 * @returns {LiveActor}
 */
export function actorToSync(actor) {
  const source = withPreparedDefenses(actor);
  return { uuid: actor.uuid, actor: withoutProse(source), seen: seen(actor, source) };
}

/**
 * Returns Foundry's totals and a digest of the actor, which are the same on every client. If
 * `source` is given, it is digested afresh even if no edit was noted.
 * @param {Actor} actor
 * @param {AnyObject} [source]
 * @returns {FoundryTotals}
 */
export function seen(actor, source) {
  const load = actor.system.attributes?.encumbrance?.level;
  const version = JSON.stringify([editCounts.get(actor.id), load, preparedDefenses(actor)]);
  const known = digests.get(actor);
  const inputs =
    !source && known?.version === version
      ? known.inputs
      : inputsDigest(source ?? withPreparedDefenses(actor), load);
  digests.set(actor, { version, inputs });
  return { ...totals(actor), inputs };
}

/**
 * @param {Actor} actor
 * @returns {FoundryTotals}
 */
function totals({ system }) {
  return game.system.id === "ose" ? oseTotals(system) : pf1Totals(system);
}

/** @returns {WorldSettings} */
export function worldSettings() {
  const weightUnits = pf1Setting("weightUnits") ?? "default";
  return {
    fractional_base_bonuses: Boolean(pf1Setting("useFractionalBaseBonuses")),
    coin_weight: Math.max(0, saneNumber(pf1Setting("coinWeight")) ?? 50),
    metric: (weightUnits === "default" ? pf1Setting("units") : weightUnits) === "metric",
  };
}

/**
 * Returns one of pf1's settings. If there is none, it returns undefined where Foundry would throw.
 * @param {string} key
 * @returns {unknown}
 */
export function pf1Setting(key) {
  return game.settings.settings.has(`pf1.${key}`) ? game.settings.get("pf1", key) : undefined;
}

/** @param {AnyObject} system */
function oseTotals(system) {
  return { ac: saneNumber(system.ac?.value), aac: saneNumber(system.aac?.value) };
}

/** @param {AnyObject} system */
function pf1Totals({ abilities, ac: components, attributes = {}, traits }) {
  const size = saneNumber(traits?.size?.value) ?? SIZES.indexOf(traits?.size);
  return {
    ac: saneNumber(attributes.ac?.normal?.total),
    touch: saneNumber(attributes.ac?.touch?.total),
    flat_footed: saneNumber(attributes.ac?.flatFooted?.total),
    cmd: saneNumber(attributes.cmd?.total),
    cmd_flat_footed: saneNumber(attributes.cmd?.flatFootedTotal),
    armor: saneNumber(components?.normal?.total),
    shield: saneNumber(components?.shield?.total),
    natural: saneNumber(components?.natural?.total),
    base_attack_bonus: saneNumber(attributes.bab?.total),
    hit_dice: saneNumber(attributes.hd?.total),
    size: size in SIZES ? size : null,
    max_dex: saneNumber(attributes.maxDexBonus),
    abilities: Object.fromEntries(
      ABILITIES.map((id) => [
        id,
        { total: saneNumber(abilities?.[id]?.total), mod: saneNumber(abilities?.[id]?.mod) },
      ]),
    ),
  };
}

/**
 * Returns null for anything but a sane number, which would make the daemon refuse its whole batch.
 * @param {unknown} value
 */
function saneNumber(value) {
  return typeof value === "number" && Math.abs(value) <= 1e9 ? value : null;
}
