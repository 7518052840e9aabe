/** @file The findings of an encounter: who drops soonest, whose armor is bypassed, and who cannot hurt whom. */

import { element, rounds } from "report/display.js";
import { compare } from "report/listing.js";

/** @typedef {import("./encounter.js").Pair} Pair */

/** More names than these are folded away. */
const FEW = 4;

/** @param {...{name: string}} actors */
const namesOf = (...actors) =>
  actors.flatMap(({ name }) => [", ", element("bdi", {}, name)]).slice(1);
/** @param {...{name: string}} actors */
const lead = (...actors) => element("strong", {}, ...namesOf(...actors));

/** @param {import("./encounter.js").Row[]} incoming @param {import("./encounter.js").Row[]} outgoing */
export function threats(incoming, outgoing) {
  const [suffered, dealt] = [incoming, outgoing].map((rows) =>
    rows[0].pairs.map((_, seat) => rows.map(({ pairs }) => pairs[seat])),
  );
  const isHarmless = ({ now }) => now?.damage === 0 && !now.effect;
  const isBypassed = ({ now }) => now?.is_bypassed;
  const isHurt = suffered.flat().some(({ now }) => now?.damage > 0);
  const hasEffect = suffered.flat().some(({ now }) => now?.effect);
  const unhurt = hasEffect ? "No opponent takes hit points." : "No opponent can hurt the party.";
  const nobodyFalls = isHurt ? "The opponents run out of missiles before anyone drops." : unhurt;
  // Nothing can be said of everyone while some pairs have no result.
  const isPartial = [suffered, dealt].flat(2).some(({ failure }) => failure);
  const ofAll = (sentence) =>
    isPartial ? "Nobody, among the pairs that have a result." : sentence;
  return [
    card("Drops soonest", ofAll(nobodyFalls), soonest(suffered)),
    card("Armor bypassed", ofAll("Nobody's armor is bypassed."), [
      ...counted(suffered, isBypassed, "target", [
        "has its armor bypassed by",
        "have their armor bypassed by",
      ]),
      ...counted(dealt, isBypassed, "attacker", ["bypasses the armor of", "bypass the armor of"]),
    ]),
    card("Cannot hurt", ofAll("Whoever has an attack can hurt every target."), [
      ...counted(suffered, isHarmless, "target", ["cannot be hurt by"]),
      ...counted(dealt, isHarmless, "attacker", ["cannot hurt"]),
    ]),
  ];
}

/** @param {string} heading @param {string} otherwise @param {HTMLElement[]} lines */
function card(heading, otherwise, lines) {
  const nobody = lines.length === 0 && element("p", { className: "nobody" }, otherwise);
  return element("article", { className: "finding" }, element("h4", {}, heading), ...lines, nobody);
}

/** Each member's worst opponent, the worst of all first. @param {Pair[][]} byMember */
function soonest(byMember) {
  const sooner = (a, b) => compare(a.now.rounds, b.now.rounds);
  const worst = byMember.flatMap((pairs) =>
    pairs
      .filter(({ now }) => now && now.rounds !== null)
      .sort(sooner)
      .slice(0, 1),
  );
  return worst.sort(sooner).map(({ attacker, target, standard, now }) => {
    const time = `${rounds(now.rounds)} ${rounds(now.rounds) === "1" ? "round" : "rounds"}`;
    return element(
      "p",
      {},
      lead(target),
      ` in ${time}, to `,
      ...namesOf(attacker),
      ` (standard ${rounds(standard.rounds)}).`,
    );
  });
}

/**
 * Members of whom the same is true share a line.
 * @param {Pair[][]} byMember
 * @param {(pair: Pair) => boolean} counts
 * @param {"attacker" | "target"} role The members'.
 * @param {string[]} verbs For one member, and for several if that differs.
 */
function counted(byMember, counts, role, [singular, plural = singular]) {
  const alike = new Map();
  for (const pairs of byMember.filter((each) => each.some(counts))) {
    const key = pairs.map((pair) => Number(Boolean(counts(pair)))).join("");
    alike.set(key, [...(alike.get(key) ?? []), pairs]);
  }
  return [...alike.values()].map((group) => {
    const opponents = group[0]
      .filter(counts)
      .map((pair) => (role === "target" ? pair.attacker : pair.target));
    const share = [opponents, group[0]]
      .map(({ length }) => length.toLocaleString("en"))
      .join(" of ");
    const summary = [
      lead(...group.map(([pair]) => pair[role])),
      ` ${group.length > 1 ? plural : singular} ${share}`,
    ];
    const names = namesOf(...opponents.sort((a, b) => compare(a.name, b.name)));
    if (opponents.length <= FEW) return element("p", {}, ...summary, ": ", ...names, ".");
    return element("details", {}, element("summary", {}, ...summary), ...names);
  });
}
