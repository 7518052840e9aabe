/** @file The variants side by side, each as its change from the standard rules. */

import { fights, variants } from "report/data.js";
import { byId, element, moved, percent, tableRow } from "report/display.js";

/** @typedef {import("./summary.js").Summary} Summary */

const NEXT_TO_NOTHING = 0.02;

/** A variant that changes nothing would always be the answer, so the next is named too. @param {[string, Summary][]} found */
function nearest(found) {
  const ranked = found.toSorted((a, b) => a[1].distance - b[1].distance);
  const changing = ranked.find(([, { distance }]) => distance > NEXT_TO_NOTHING) ?? ranked[0];
  const [first, next] = [ranked[0], changing].map(([name]) => variants[name].title);
  const then = changing === ranked[0] ? "" : `, which changes next to nothing, then ${next}`;
  return `Nearest to standard: ${first}${then}.`;
}

/** @param {Map<string, ?Summary>} summaries By variant. */
export function showRules(summaries) {
  const found = [...summaries].filter(([, summary]) => summary);
  byId("rules").hidden = found.length === 0;
  if (found.length === 0) return;
  byId("nearest").textContent = nearest(found);

  /** @param {string} label @param {(summary: Summary) => (Node | string)[]} cell */
  const row = (label, cell) =>
    tableRow(label, ...[...summaries.values()].map((each) => (each ? cell(each) : ["no result"])));
  const member = ({ name }, seat) =>
    row(name, ({ before, after }) => [
      moved(before.taken[seat], after.taken[seat]),
      " / ",
      moved(before.dealt[seat], after.dealt[seat], true),
    ]);
  const titles = [...summaries.keys()].map((name) =>
    element("th", { scope: "col" }, variants[name].title),
  );
  byId("variants").replaceChildren(
    element("thead", {}, element("tr", {}, element("td"), ...titles)),
    element(
      "tbody",
      {},
      row("Cost of a fight", ({ before, after }) => [moved(before.cost, after.cost)]),
      row("Its length", ({ before, after }) => [moved(before.rounds, after.rounds)]),
      row("Party's armor bypassed", ({ after }) => [percent(after.partyBypassed)]),
      row("Foes' armor bypassed", ({ after }) => [percent(after.foesBypassed)]),
      ...fights.party.map(member),
      row("Loses most", ({ losesMost }) => [fights.party[losesMost]?.name ?? "nobody"]),
    ),
  );
}
