// What gets through to a target by the table in its flag, for when the daemon does not answer.

import { derivedOf } from "../actors/derived.js";
import { totals } from "../actors/seen.js";
import { actorAt, tokenAt } from "../common/world.js";

const PHYSICAL = ["bludgeoning", "piercing", "slashing"];
const NO_TYPE = ["untyped", "precision", "nonlethal"];
const SIZES = ["", "", "", "", "", "large", "huge", "gargantuan", "colossal"];

/**
 * @param {Place} place
 * @param {ReadCard} read
 * @param {Choices} choices
 */
export function lastKnown({ index, message, target }, { entries, facts: card }, { half, ignores_dr, pressed }) {
  const derived = derivedOf(/** @type {Actor} */ (tokenAt(target)?.actor));
  const entry = entries.find((one) => one.index === index)?.facts ?? {};
  const parts = [...entry.damage ?? [], ...pressed === "critical" ? entry.critical_damage ?? [] : []];
  const facts = strikesAs(card, entry.ammunition, parts, actorAt(message.system.actor ?? ""));
  // An older flag has only the words.
  const rows = derived?.at_the_table?.allowances ?? [{ type: "physical", needs: [], factor: 1, reduction: 0, words: derived?.card.reduction ?? "" }];
  /** @type {string[]} */
  const words = [];
  const through = (/** @type {string} */ type, /** @type {number} */ amount) => {
    const [best] = rows.filter((row) => row.type === type && row.needs.every((need) => facts.has(word(need))))
      .map((row) => ({ ...row, left: Math.floor(amount * row.factor) - (ignores_dr && type === "physical" ? 0 : row.reduction) }))
      .sort((one, other) => other.left - one.left);
    if (best?.words) words.push(["physical", "all"].includes(type) ? best.words : `${type}: ${best.words}`);
    return amount > 0 ? Math.max(0, Math.floor(best?.left ?? amount)) : 0;
  };
  const kinds = parts.map((part) => kindOf(part, facts));
  const amounts = [...new Set(kinds)].map((kind) => {
    const rolled = parts.reduce((sum, part, at) => sum + (kinds[at] === kind ? part.total : 0), 0);
    return through(kind, Math.floor(Math.max(1, rolled) / (half ? 2 : 1)));
  });
  return { amount: through("all", amounts.reduce((sum, amount) => sum + amount, 0)), words: words.join(", ") };
}

/**
 * @param {DamageRoll} part
 * @param {Set<string>} facts
 */
function kindOf({ types = [] }, facts) {
  const named = types.map(word).filter((type) => !NO_TYPE.includes(type));
  if (named.some((type) => PHYSICAL.includes(type))) return "physical";
  return named[0] ?? (facts.has("spell") ? "untyped" : "physical");
}

/**
 * @param {ReadCard["facts"]} card
 * @param {EntryFacts["ammunition"]} ammunition
 * @param {DamageRoll[]} parts
 * @param {Actor | null} attacker
 */
function strikesAs({ action, item }, ammunition, parts, attacker) {
  // A launcher makes its ammunition magic, and passes on neither its material nor a higher bonus.
  const own = action?.enhancement ?? 0;
  const enhancement = ammunition ? Math.max(Math.min(own, 1), ammunition.enhancement ?? 0) : own;
  const materials = ammunition ? [{ id: ammunition.material ?? "" }] : action?.materials ?? [];
  const alignments = Object.keys({ ...item?.alignments, ...action?.alignments }).filter((key) => action?.alignments?.[key] ?? item?.alignments?.[key]);
  const types = parts.flatMap((part) => part.types ?? []);
  return new Set([
    ...types,
    ...types.some((type) => PHYSICAL.includes(type)) ? [] : ["untyped"],
    ...alignments,
    ...materials.flatMap((material) => Object.values(material).map(String)),
    ...[1, 2, 3, 4, 5, 6].filter((bonus) => bonus <= enhancement).map((bonus) => `+${bonus}`),
    ...SIZES.slice(0, ((attacker && totals(attacker).size) ?? 0) + 1),
    item?.type ?? "",
  ].map(word));
}

/** @param {string} text one of pf1's ids or the rulebook's words. pf1 has several sorts of silver. */
function word(text) {
  return text.toLowerCase().replace(/[^a-z\d]/g, "").replace(/.+silver$/, "silver").replace(/^electric$/, "electricity");
}
