// What Foundry knows of an actor that its stored data does not say.

import { inputsDigest } from "./inputs.js";
import { withoutProse, withPreparedDefenses } from "./payload.js";

const ABILITIES = ["str", "dex", "con", "int", "wis", "cha"];
const SIZES = ["fine", "dim", "tiny", "sm", "med", "lg", "huge", "grg", "col"];

/**
 * @param {Actor} actor
 * @returns {LiveActor}
 */
export function liveActor(actor) {
  const source = withPreparedDefenses(actor);
  return { uuid: actor.uuid, actor: withoutProse(source), seen: seen(actor, source) };
}

/**
 * Foundry's totals and a digest of our other inputs. The same on every client.
 * @param {Actor} actor
 * @param {Stored} [source]
 * @returns {FoundryTotals}
 */
export function seen(actor, source = withPreparedDefenses(actor)) {
  const totals = game.system.id === "ose" ? oseTotals(actor.system) : pf1Totals(actor.system);
  return { ...totals, inputs: inputsDigest(source, actor.system.attributes?.encumbrance?.level) };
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
    abilities: Object.fromEntries(ABILITIES.map((id) => [
      id,
      { total: number(abilities?.[id]?.total), mod: number(abilities?.[id]?.mod) },
    ])),
  };
}

/**
 * A total that is not a sane number would make the daemon refuse its whole batch.
 * @param {unknown} value
 */
function number(value) {
  return typeof value === "number" && Math.abs(value) <= 1e9 ? value : null;
}
