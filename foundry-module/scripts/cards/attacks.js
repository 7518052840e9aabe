// Reads the facts of a pf1 attack card. What they come to is for the daemon to say.

const ALIGNMENTS = ["lawful", "chaotic", "good", "evil"];
export const APPLY_BUTTON = '[data-action="applyDamage"]';

/**
 * @param {ChatMessage} message
 * @returns {CardEntry[]} the entries that attack or do damage; none on a healing card
 * @throws if the data is not as pf1 11 stores it
 */
export function readEntries(message) {
  if (message.type !== "action") return [];
  // The item may be gone, or never saved. Then the card's own markup is all that is left.
  const action = message.actionSource;
  const card = new DOMParser().parseFromString(message.content, "text/html");
  if (action?.isHealing || card.querySelector(`${APPLY_BUTTON}[data-value^="-"]`)) return [];
  const rolled = message.systemRolls?.attacks ?? [];
  if (!rolled.length && card.querySelector(APPLY_BUTTON)) throw new Error("the card has damage but no rolls");

  const weapon = {
    enhancement: Math.max(0, Math.trunc(action?.enhancementBonus ?? 0)),
    traits: traits(message.itemSource, action),
    touch: Boolean(action?.touch),
    maneuver: Boolean(action?.isCombatManeuver ?? card.querySelector(".target .cmd")),
  };
  return rolled.flatMap((entry, index) => {
    // Manyshot's second arrow has no roll of its own: it hits with the attack before it.
    const rollIndex = rolled.findLastIndex((other, at) => at <= index && other.attack);
    const attack = rolled[rollIndex]?.attack;
    if (!entry.attack && !entry.damage?.length) return [];
    const facts = { ...weapon, ...toHit(attack), ...threat(entry, action), ...damage(entry) };
    const isTagged = card.querySelector(`.chat-attack[data-index="${index}"] [data-tags*="nonlethal"]`);
    const isTyped = facts.damage.some((part) => part.types.includes("nonlethal"));
    const nonlethal = Boolean(isTagged || isTyped || message.system.config?.nonlethal);
    return [{ index, rollIndex, facts, nonlethal, misfire: Boolean(attack?.isMisfire) }];
  });
}

/** @param {SystemRoll | null | undefined} attack */
function toHit(attack) {
  if (!attack) return { roll: null, bonus: 0 };
  // A misfire misses whatever its total, as a natural 1 does.
  const roll = attack.isMisfire ? 1 : face(attack.natural);
  return { roll, bonus: whole(attack.total) - roll };
}

/**
 * @param {RolledAttack} entry
 * @param {Stored | null | undefined} action
 */
function threat({ attack, critConfirm }, action) {
  // `isCrit` is also true of maneuvers. Only an entry with `critConfirm` threatens.
  if (!attack || !critConfirm) return { multiplier: 1 };
  // With pf1's confirmation setting off, `critConfirm` is a number with no die.
  const roll = critConfirm.natural == null ? null : face(critConfirm.natural);
  return {
    threat: Math.min(face(attack.options.critical ?? 20), face(attack.natural)),
    multiplier: Math.max(2, Math.trunc(Number(action?.ability?.critMult) || 2)),
    confirmation_roll: roll,
    confirmation_bonus: roll && whole(critConfirm.total) - roll,
  };
}

/** @param {RolledAttack} entry */
function damage(entry) {
  const normal = parts(entry.damage);
  const extra = parts(entry.critDamage);
  // The card shows a sum below 1 as 1 nonlethal, while its rolls keep their real totals.
  const shortfall = 1 - normal.reduce((sum, part) => sum + part.amount, 0);
  if (normal.length && shortfall > 0) normal[0].amount += shortfall;
  return { damage: normal, critical_extra: extra.length ? extra : null };
}

/** @param {SystemRoll[] | null | undefined} rolls */
function parts(rolls) {
  return (rolls ?? []).map((roll) => ({ amount: whole(roll.total), types: [...roll.options.damageType ?? []] }));
}

/**
 * @param {Item | null | undefined} item
 * @param {Stored | null | undefined} action
 * @returns {string[]}
 */
function traits(item, action) {
  if (!item || !action) return [];
  const materials = [action.normalMaterial, ...action.addonMaterial ?? []].filter(Boolean);
  return [
    ...materials,
    ...materials.map((id) => pf1.registry.materials.get(id)?.treatedAs),
    ...ALIGNMENTS.filter((id) => action.alignments?.[id] ?? item.alignments?.[id]),
    item.subType === "natural" && "natural",
    item.type !== "weapon" && item.type !== "attack" && "spell",
  ].filter(Boolean);
}

/** @param {unknown} total */
function whole(total) {
  if (typeof total !== "number" || !Number.isFinite(total)) throw new Error("a roll has no number");
  return Math.floor(total);
}

/**
 * pf1 lets a user put any formula in place of the d20.
 * @param {unknown} natural
 */
function face(natural) {
  return Math.min(20, Math.max(1, whole(natural)));
}
