// Copies the facts out of a pf1 attack card. It is for the daemon to say what they come to.

import { derivedOf, isStale } from "../actors/derived.js";
import { isRecord } from "../common/data.js";
import { actorAt, ID } from "../common/world.js";
import { relay } from "../connection/relay.js";

const APPLY_BUTTON = '[data-action="applyDamage"]';

/** @type {WeakMap<ChatMessage, {content: string, markup: Document}>} */
const parsedContents = new WeakMap();

/**
 * Stores the weapon's and the attacker's facts in a card that is about to be posted. This runs
 * where it is rolled, because a bane weapon's enhancement depends on that user's targets, and
 * because the attacker may be changed or deleted before the hit is applied.
 * @param {ChatMessage} message
 */
export function storeFacts(message) {
  if (message.type !== "action" || relay.isDryRun || game.settings.get(ID, "paused")) return;
  message.updateSource({ flags: { [ID]: { facts: currentFacts(message) } } });
}

/**
 * Returns a card's facts, or null if the message neither attacks nor does damage. Throws if its
 * data is not as pf1 11 stores it.
 * @param {ChatMessage} message
 * @returns {ParsedCard | null}
 */
export function readCard(message) {
  if (message.type !== "action") return null;
  const markup = markupOf(message);
  const heals = markup.querySelector(`${APPLY_BUTTON}[data-value^="-"]`);
  if (heals) return null;
  const rolled = message.systemRolls?.attacks ?? [];
  if (!rolled.length && markup.querySelector(APPLY_BUTTON)) {
    throw new Error("the card has damage but no rolls");
  }

  /** @type {RolledFacts} */
  const { action, ammunition, attacker, hasTemplate, isHealing, item } =
    message.flags[ID]?.facts ?? currentFacts(message);
  const entries = rolled.flatMap((entry, index) => {
    if (!entry.attack && !entry.damage?.length) return [];
    const entryFacts = {
      ...rollFacts(entry),
      ammunition: ammunition?.[index],
      tags: buttonTags(markup, index),
    };
    return [{ index, facts: entryFacts }];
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
 * Returns the same as `readCard`, but null for a card that cannot be read.
 * @param {ChatMessage} message
 */
export function cardIfReadable(message) {
  try {
    return readCard(message);
  } catch {
    return null;
  }
}

/**
 * Returns the parsed HTML of a message. It is cached, because every row reads it.
 * @param {ChatMessage} message
 */
function markupOf(message) {
  const { content } = message;
  const known = parsedContents.get(message);
  if (known?.content === content) return known.markup;
  const markup = new DOMParser().parseFromString(content, "text/html");
  parsedContents.set(message, { content, markup });
  return markup;
}

/**
 * Returns the facts of the card's item, action and attacker as they are now. Each is null if it has
 * been deleted or was never saved.
 * @param {ChatMessage} message
 * @returns {RolledFacts}
 */
function currentFacts({ actionSource: action, itemSource: item, system, systemRolls }) {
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
 * @param {AnyObject} item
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
 * @param {AnyObject} action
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
function rollFacts({ attack, critConfirm, critDamage, damage }) {
  return {
    attack: attack && {
      natural: requireNumber(attack.natural),
      total: requireNumber(attack.total),
      critical: attack.options.critical,
      misfire: Boolean(attack.isMisfire),
    },
    confirmation: critConfirm && {
      natural: critConfirm.natural,
      total: requireNumber(critConfirm.total),
    },
    damage: damageFacts(damage),
    critical_damage: damageFacts(critDamage),
  };
}

/** @param {SystemRoll[] | null | undefined} damage */
function damageFacts(damage) {
  return (damage ?? []).map((roll) => ({
    total: requireNumber(roll.total),
    types: [...(roll.options.damageType ?? [])],
  }));
}

/**
 * @param {Document} markup
 * @param {number} index
 */
function buttonTags(markup, index) {
  const buttons = markup.querySelectorAll(`.chat-attack[data-index="${index}"] [data-tags]`);
  return [...buttons].flatMap((button) => button.getAttribute("data-tags")?.match(/\w+/g) ?? []);
}

/** @param {unknown} total */
function requireNumber(total) {
  if (typeof total !== "number" || !Number.isFinite(total)) throw new Error("a roll has no number");
  return total;
}
