// Copies the facts out of a pf1 attack card. What they come to is for the daemon to say.

import { isRecord } from "../common/plain.js";
import { actorAt, ID } from "../common/world.js";

const APPLY_BUTTON = '[data-action="applyDamage"]';

/**
 * @param {ChatMessage} message
 * @returns {{facts: Omit<CardFacts, "entries">, entries: CardEntry[]} | null} null if it neither attacks nor does damage
 * @throws if the data is not as pf1 11 stores it
 */
export function readCard(message) {
  if (message.type !== "action") return null;
  // The item may be gone, or never saved. Then the card's own markup is all that is left.
  const { actionSource: action, itemSource: item } = message;
  const markup = new DOMParser().parseFromString(message.content, "text/html");
  if (action?.isHealing || markup.querySelector(`${APPLY_BUTTON}[data-value^="-"]`)) return null;
  const rolled = message.systemRolls?.attacks ?? [];
  if (!rolled.length && markup.querySelector(APPLY_BUTTON)) throw new Error("the card has damage but no rolls");

  const carried = actorAt(message.system.actor ?? "")?.items;
  const entries = rolled.flatMap((entry, index) => {
    const ammunition = entry.ammo?.id ? itemFacts(carried?.get(entry.ammo.id) ?? { type: "loot" }) : null;
    return entry.attack || entry.damage?.length ? [{ index, facts: { ...rolls(entry), ammunition, tags: tags(markup, index) } }] : [];
  });
  const facts = {
    item: item && itemFacts(item),
    action: action && actionFacts(action),
    nonlethal: Boolean(message.system.config?.nonlethal),
    has_template: Boolean(message.system.template || action?.measureTemplate?.type),
    has_spell_level: message.system.config?.sl != null,
    shows_cmd: Boolean(markup.querySelector(".target .cmd")),
  };
  return entries.length ? { facts, entries } : null;
}

/**
 * @param {Stored} item
 * @returns {CardItem}
 */
function itemFacts({ alignments, flags, name, subType, system, type }) {
  return {
    type,
    name,
    sub_type: subType,
    weapon_subtype: system?.weaponSubtype,
    ability_type: system?.abilityType,
    enhancement: Number(system?.enh) || null,
    material: system?.material?.normal?.value,
    alignments: { ...alignments },
    overrides: isRecord(flags?.[ID]?.overrides) ? flags[ID].overrides : null,
  };
}

/**
 * @param {Stored} action
 * @returns {CardAction}
 */
function actionFacts(action) {
  const materials = [action.normalMaterial, ...action.addonMaterial ?? []].filter(Boolean);
  return {
    type: action.actionType,
    touch: Boolean(action.touch),
    splash: Boolean(action.splash),
    enhancement: Number(action.enhancementBonus) || null,
    multiplier: Number(action.ability?.critMult) || null,
    materials: materials.map((id) => ({ id, treated_as: pf1.registry.materials.get(id)?.treatedAs })),
    alignments: { ...action.alignments },
  };
}

/**
 * @param {RolledAttack} entry
 * @returns {EntryFacts}
 */
function rolls({ attack, critConfirm, critDamage, damage }) {
  return {
    attack: attack && {
      natural: number(attack.natural),
      total: number(attack.total),
      critical: attack.options.critical,
      misfire: Boolean(attack.isMisfire),
    },
    confirmation: critConfirm && { natural: critConfirm.natural, total: number(critConfirm.total) },
    damage: parts(damage),
    critical_damage: parts(critDamage),
  };
}

/** @param {SystemRoll[] | null | undefined} damage */
function parts(damage) {
  return (damage ?? []).map((roll) => ({ total: number(roll.total), types: [...roll.options.damageType ?? []] }));
}

/**
 * @param {Document} markup
 * @param {number} index
 */
function tags(markup, index) {
  const buttons = markup.querySelectorAll(`.chat-attack[data-index="${index}"] [data-tags]`);
  return [...buttons].flatMap((button) => button.getAttribute("data-tags")?.match(/\w+/g) ?? []);
}

/** @param {unknown} total */
function number(total) {
  if (typeof total !== "number" || !Number.isFinite(total)) throw new Error("a roll has no number");
  return total;
}
