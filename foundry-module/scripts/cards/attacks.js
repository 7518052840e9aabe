// Copies the facts out of a pf1 attack card. What they come to is for the daemon to say.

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

  const entries = rolled.flatMap((entry, index) => (
    entry.attack || entry.damage?.length ? [{ index, facts: { ...rolls(entry), tags: tags(markup, index) } }] : []
  ));
  const facts = {
    item: item && { type: item.type, sub_type: item.subType, alignments: { ...item.alignments } },
    action: action && actionFacts(action),
    nonlethal: Boolean(message.system.config?.nonlethal),
    shows_cmd: Boolean(markup.querySelector(".target .cmd")),
  };
  return entries.length ? { facts, entries } : null;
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
