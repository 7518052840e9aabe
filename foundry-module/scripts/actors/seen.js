// What Foundry knows of an actor that its stored data does not say.

import { inputsDigest } from "./inputs.js";
import { preparedDefenses, withoutProse, withPreparedDefenses } from "./payload.js";

const ABILITIES = ["str", "dex", "con", "int", "wis", "cha"];
const SIZES = ["fine", "dim", "tiny", "sm", "med", "lg", "huge", "grg", "col"];

/** @type {Map<string, number>} how often each actor was edited, by id: a base's tokens change with it */
const edits = new Map();
/** @type {WeakMap<Actor, {version: string, inputs: string}>} every sheet and row asks, and a digest reads the whole actor */
const digests = new WeakMap();

/** @param {Actor} actor whose stored data has changed */
export function noteEdit({ id }) {
  edits.set(id, (edits.get(id) ?? 0) + 1);
}

/**
 * For a request whose answer is not stored, and so needs no digest of its own.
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
 * @param {Actor} actor
 * @returns {LiveActor}
 */
export function actorToSync(actor) {
  const source = withPreparedDefenses(actor);
  return { uuid: actor.uuid, actor: withoutProse(source), seen: seen(actor, source) };
}

/**
 * Foundry's totals and a digest of our other inputs. The same on every client.
 * @param {Actor} actor
 * @param {Stored} [source] to digest afresh, even if no edit was heard of
 * @returns {FoundryTotals}
 */
export function seen(actor, source) {
  const load = actor.system.attributes?.encumbrance?.level;
  const version = JSON.stringify([edits.get(actor.id), load, preparedDefenses(actor)]);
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
export function totals({ system }) {
  return game.system.id === "ose" ? oseTotals(system) : pf1Totals(system);
}

/** @returns {WorldSettings} */
export function worldSettings() {
  const weightUnits = pf1Setting("weightUnits") ?? "default";
  return {
    fractional_base_bonuses: Boolean(pf1Setting("useFractionalBaseBonuses")),
    coin_weight: Math.max(0, number(pf1Setting("coinWeight")) ?? 50),
    metric: (weightUnits === "default" ? pf1Setting("units") : weightUnits) === "metric",
  };
}

/**
 * @param {string} key
 * @returns {unknown} undefined if this system has no such setting, where Foundry would throw
 */
export function pf1Setting(key) {
  return game.settings.settings.has(`pf1.${key}`) ? game.settings.get("pf1", key) : undefined;
}

/** @param {Stored} system */
function oseTotals(system) {
  return { ac: number(system.ac?.value), aac: number(system.aac?.value) };
}

/** @param {Stored} system */
function pf1Totals({ abilities, ac: components, attributes = {}, traits }) {
  const size = number(traits?.size?.value) ?? SIZES.indexOf(traits?.size);
  return {
    ac: number(attributes.ac?.normal?.total),
    touch: number(attributes.ac?.touch?.total),
    flat_footed: number(attributes.ac?.flatFooted?.total),
    cmd: number(attributes.cmd?.total),
    cmd_flat_footed: number(attributes.cmd?.flatFootedTotal),
    armor: number(components?.normal?.total),
    shield: number(components?.shield?.total),
    natural: number(components?.natural?.total),
    base_attack_bonus: number(attributes.bab?.total),
    hit_dice: number(attributes.hd?.total),
    size: size in SIZES ? size : null,
    max_dex: number(attributes.maxDexBonus),
    abilities: Object.fromEntries(
      ABILITIES.map((id) => [
        id,
        { total: number(abilities?.[id]?.total), mod: number(abilities?.[id]?.mod) },
      ]),
    ),
  };
}

/**
 * A total that is not a sane number would make the daemon refuse its whole batch.
 * @param {unknown} value
 */
function number(value) {
  return typeof value === "number" && Math.abs(value) <= 1e9 ? value : null;
}
