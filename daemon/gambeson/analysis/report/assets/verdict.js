/** @file The head of the page: the verdict, and a line for each member of the party. */

import { fights } from "report/data.js";
import { byId, cost, decimal, element, moved, tableRow } from "report/display.js";

/** @typedef {import("./summary.js").Summary} Summary */

/** @param {Summary} summary */
function verdictOnMany({ verdicts, count, before, after }) {
  const [[commonest]] = Object.entries(verdicts).sort((a, b) => b[1] - a[1]);
  const [easier, harder, all] = [verdicts.easier, verdicts.harder, count].map((number) =>
    number.toLocaleString("en"),
  );
  const typical =
    after.cost === Infinity
      ? "Weapons cannot end a typical one"
      : `A typical one costs the party ${cost(after.cost)} of its hit points`;
  return (
    `Most often ${commonest}: ${easier} of ${all} fights get easier, and ${harder} harder. ` +
    `${typical} (standard: ${cost(before.cost)}).`
  );
}

/** @param {string} variant @param {?Summary} summary @param {number} matches */
export function showVerdict(variant, summary, matches) {
  const { sentence, whyNoResult } = fights.under[variant];
  const none = `No verdict: ${matches > 0 ? whyNoResult : "no monster matches"}.`;
  const [word, ...rest] = (sentence ?? (summary ? verdictOnMany(summary) : none)).split(": ");
  byId("verdict").replaceChildren(element("strong", {}, `${word}: `), rest.join(": "));

  byId("members").hidden = !summary;
  if (!summary) return;
  const figures = (key, seat) => {
    const [before, after] = [summary.before[key][seat], summary.after[key][seat]];
    const both = `${decimal(before, 1)} → ${decimal(after, 1)} `;
    return [
      element("span", { className: "together" }, both),
      moved(before, after, key === "dealt"),
    ];
  };
  byId("members").tBodies[0].replaceChildren(
    ...fights.party.map(({ name }, seat) =>
      tableRow(name, figures("taken", seat), figures("dealt", seat)),
    ),
  );
}
