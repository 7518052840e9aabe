/** @file The means and medians of the fights that the reader has filtered, as `summary.py` takes them. */

import { changeOf } from "report/display.js";

/** @typedef {import("./data.js").Fight} Fight */
/** @typedef {NonNullable<ReturnType<typeof summaryOf>>} Summary */

const A_REAL_LOSS = 0.05;

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** @param {number[]} values */
function median(values) {
  const sorted = Float64Array.from(values).sort();
  return mean([sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]]);
}

/** @param {Fight[]} all @returns {Fight} */
function typical(all) {
  const byMember = (key) => all[0][key].map((_, seat) => mean(all.map((each) => each[key][seat])));
  return {
    rounds: median(all.map((each) => each.rounds)),
    cost: median(all.map((each) => each.cost)),
    taken: byMember("taken"),
    dealt: byMember("dealt"),
    partyBypassed: mean(all.map((each) => each.partyBypassed)),
    foesBypassed: mean(all.map((each) => each.foesBypassed)),
  };
}

/** Returns null if there is no fight. @param {import("./data.js").Comparison[]} comparisons */
export function summaryOf(comparisons) {
  if (comparisons.length === 0) return null;
  const [before, after] = ["before", "after"].map((key) =>
    typical(comparisons.map((each) => each[key])),
  );
  const verdicts = { "about the same": 0, easier: 0, harder: 0 };
  for (const { verdict } of comparisons) verdicts[verdict] += 1;
  const moved = (key, seat) => changeOf(before[key][seat], after[key][seat]);
  const losses = before.taken.map((_, seat) => moved("taken", seat) - moved("dealt", seat) || 0);
  const worst = Math.max(...losses);
  return {
    before,
    after,
    verdicts,
    count: comparisons.length,
    distance: mean(comparisons.map((each) => each.distance)),
    /** The place of the member whose damage taken rises most beside that dealt, or else -1. */
    losesMost: worst > A_REAL_LOSS ? losses.indexOf(worst) : -1,
  };
}
