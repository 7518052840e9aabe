// Copies the facts out of a pf1 attack card. What they come to is for the daemon to say.

import { derivedOf, isStale } from "../actors/derived.js";
import { isRecord } from "../common/plain.js";
import { actorAt, ID } from "../common/world.js";
import { relay } from "../connection/relay.js";

const APPLY_BUTTON = '[data-action="applyDamage"]';

/** @type {WeakMap<ChatMessage, {content: string, markup: Document}>} */
const parsed = new WeakMap();

/**
 * Stores the weapon's and the attacker's facts in a card that is about to be posted. This runs
 * where it is rolled, because a bane weapon's enhancement depends on that user's targets, and
 * because the attacker may be changed or deleted before the hit is applied.
 * @param {ChatMessage} message
 */
export function storeFacts(message) {
  if (message.type !== "action" || relay.isDryRun || game.settings.get(ID, "paused")) return;
  message.updateSource({ flags: { [ID]: { facts: presentFacts(message) } } });
}

/**
 * @param {ChatMessage} message
 * @returns {ReadCard | null} null if it neither attacks nor does damage
 * @throws if the data is not as pf1 11 stores it
 */
export function readCard(message) {
  if (message.type !== "action") return null;
  const markup = markupOf(message);
  if (markup.querySelector(`${APPLY_BUTTON}[data-value^="-"]`)) return null;
  const rolled = message.systemRolls?.attacks ?? [];
  if (!rolled.length && markup.querySelector(APPLY_BUTTON))
    throw new Error("the card has damage but no rolls");

  /** @type {RolledFacts} */
  const { action, ammunition, attacker, hasTemplate, isHealing, item } =
    message.flags[ID]?.facts ?? presentFacts(message);
  const entries = rolled.flatMap((entry, index) => {
    if (!entry.attack && !entry.damage?.length) return [];
    return [
      {
        index,
        facts: { ...rolls(entry), ammunition: ammunition?.[index], tags: tags(markup, index) },
      },
    ];
  });
  const { config, save, template } = message.system;
  const facts = {
    id: message.id,
    item,
    action,
    attacker: attacker ?? message.flags[ID]?.attacker,
    save: save?.type && Number.isFinite(save.dc) ? { type: save.type, dc: save.dc } : null,
    nonlethal: Boolean(config?.nonlethal),
    has_template: Boolean(template || hasTemplate),
    has_spell_level: config?.sl != null,
    shows_cmd: Boolean(markup.querySelector(".target .cmd")),
  };
  return entries.length && !isHealing ? { facts, entries } : null;
}

/**
 * As `readCard`, for where a card that cannot be read is simply no card.
 * @param {ChatMessage} message
 */
export function cardIfReadable(message) {
  try {
    return readCard(message);
  } catch {
    return null;
  }
}

/** @param {ChatMessage} message */
function markupOf(message) {
  const { content } = message;
  const known = parsed.get(message);
  if (known?.content === content) return known.markup;
  const markup = new DOMParser().parseFromString(content, "text/html");
  parsed.set(message, { content, markup });
  return markup;
}

/**
 * The item may be gone, or never saved. Then the card's own markup is all that is left.
 * @param {ChatMessage} message
 * @returns {RolledFacts}
 */
function presentFacts({ actionSource: action, itemSource: item, system, systemRolls }) {
  const actor = actorAt(system.actor ?? "");
  const ammunitionOf = (/** @type {RolledAttack} */ { ammo }) =>
    ammo?.id ? itemFacts(actor?.items.get(ammo.id) ?? { type: "loot" }) : null;
  return {
    item: item ? itemFacts(item) : null,
    action: action ? actionFacts(action) : null,
    attacker: (actor && !isStale(actor) && derivedOf(actor)?.at_the_table?.attacker) || null,
    ammunition: (systemRolls?.attacks ?? []).map(ammunitionOf),
    hasTemplate: Boolean(action?.measureTemplate?.type),
    isHealing: Boolean(action?.isHealing),
  };
}

/**
 * @param {Stored} item
 * @returns {ItemFacts}
 */
function itemFacts({ _source, alignments, flags, name, subType, system, type }) {
  return {
    type,
    // To a player, an unidentified item goes by another name.
    name: _source?.name ?? name,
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
 * @returns {ActionFacts}
 */
function actionFacts(action) {
  const materials = [action.normalMaterial, ...(action.addonMaterial ?? [])].filter(Boolean);
  return {
    type: action.actionType,
    touch: Boolean(action.touch),
    splash: Boolean(action.splash),
    enhancement: Number(action.enhancementBonus) || null,
    multiplier: Number(action.ability?.critMult) || null,
    materials: materials.map((id) => ({
      id,
      treated_as: pf1.registry.materials.get(id)?.treatedAs,
    })),
    alignments: { ...action.alignments },
    save_description: String(action.save?.description ?? ""),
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
  return (damage ?? []).map((roll) => ({
    total: number(roll.total),
    types: [...(roll.options.damageType ?? [])],
  }));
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
