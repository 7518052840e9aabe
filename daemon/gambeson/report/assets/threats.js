/** @file The findings of an encounter: who drops soonest, whose armor is bypassed, and who cannot hurt whom. */

import { element, rounds } from "report/display.js";
import { compare } from "report/listing.js";

/** @typedef {import("./encounter.js").Pair} Pair */

/** More names than these are folded away. */
const FEW = 4;

/** @param {{name: string}} actor */
const nameOf = ({ name }) => element("bdi", {}, name);
/** @param {{name: string}} actor */
const lead = (actor) => element("strong", {}, nameOf(actor));

/** @param {import("./encounter.js").Row[]} incoming @param {import("./encounter.js").Row[]} outgoing */
export function threats(incoming, outgoing) {
  const [suffered, dealt] = [incoming, outgoing].map((rows) => rows[0].pairs.map((_, seat) => rows.map(({ pairs }) => pairs[seat])));
  const isHarmless = ({ now }) => now?.rounds === null;
  const isBypassed = ({ now }) => now?.isBypassed;
  return [
    card("Drops soonest", "No opponent can hurt the party.", soonest(suffered)),
    card("Armor bypassed", "Nobody's armor is bypassed.", [
      ...suffered.map((pairs) => counted(pairs, isBypassed, "target", "has its armor bypassed by")),
      ...dealt.map((pairs) => counted(pairs, isBypassed, "attacker", "bypasses the armor of")),
    ]),
    card("Cannot hurt", "Whoever has an attack can hurt every target.", [
      ...suffered.map((pairs) => counted(pairs, isHarmless, "target", "cannot be hurt by")),
      ...dealt.map((pairs) => counted(pairs, isHarmless, "attacker", "cannot hurt")),
    ]),
  ];
}

/** @param {string} heading @param {string} otherwise @param {(HTMLElement | null)[]} lines */
function card(heading, otherwise, lines) {
  const nobody = !lines.some(Boolean) && element("p", { className: "nobody" }, otherwise);
  return element("article", { className: "finding" }, element("h4", {}, heading), ...lines, nobody);
}

/** Each member's worst opponent, the worst of all first. @param {Pair[][]} byMember */
function soonest(byMember) {
  const sooner = (a, b) => compare(a.now.rounds, b.now.rounds);
  const worst = byMember.flatMap((pairs) => pairs.filter(({ now }) => now && now.rounds !== null).sort(sooner).slice(0, 1));
  return worst.sort(sooner).map(({ attacker, target, standard, now }) => {
    const time = `${rounds(now.rounds)} ${rounds(now.rounds) === "1" ? "round" : "rounds"}`;
    return element("p", {}, lead(target), ` in ${time}, to `, nameOf(attacker), ` (standard ${rounds(standard.rounds)}).`);
  });
}

/**
 * @param {Pair[]} pairs Of one member.
 * @param {(pair: Pair) => boolean} counts
 * @param {"attacker" | "target"} role The member's.
 * @param {string} verb
 */
function counted(pairs, counts, role, verb) {
  const opponents = pairs.filter(counts).map((pair) => (role === "target" ? pair.attacker : pair.target));
  if (opponents.length === 0) return null;
  const summary = [lead(pairs[0][role]), ` ${verb} ${opponents.length.toLocaleString("en")} of ${pairs.length.toLocaleString("en")}`];
  const names = opponents.sort((a, b) => compare(a.name, b.name)).flatMap((each) => [", ", nameOf(each)]).slice(1);
  if (opponents.length <= FEW) return element("p", {}, ...summary, ": ", ...names, ".");
  return element("details", {}, element("summary", {}, ...summary), ...names);
}
