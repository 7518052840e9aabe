/** @file The party against its opponents: the findings and the two heat maps, under the chosen variant. */

import { chosen, follow, variantOf } from "report/choices.js";
import { actors, encounter } from "report/data.js";
import { byId } from "report/display.js";
import { HeatMap, heatKey } from "report/heat.js";
import { compare } from "report/listing.js";
import { named } from "report/search.js";
import { threats } from "report/threats.js";

/**
 * @typedef {object} Pair
 * @property {import("./data.js").Actor} attacker
 * @property {import("./data.js").Actor} target
 * @property {?import("./data.js").Forecast} standard
 * @property {?import("./data.js").Forecast} now Under the variant that the target would have.
 * @property {?string} failure Why that variant gives no forecast.
 */

/** @typedef {{name: string, opponent: import("./data.js").Actor, pairs: Pair[], soonest: ?number}} Row */

/** One for each opponent, with the quickest fights first. @param {"incoming" | "outgoing"} direction @returns {Row[]} */
function rowsOf(direction) {
  const rows = encounter.opponents.map(({ actor, duels }) => {
    const opponent = actors[actor];
    const pairs = encounter.party.map((member, seat) => {
      const [attacker, target] =
        direction === "incoming" ? [opponent, actors[member]] : [actors[member], opponent];
      const under = duels[seat][direction];
      const found = under[target.keeps ?? variantOf(target.family)];
      const [now, failure] = typeof found === "string" ? [null, found] : [found, null];
      return { attacker, target, standard: under.standard, now, failure };
    });
    const [soonest] = pairs.map(({ now }) => now?.rounds ?? null).sort(compare);
    return { name: opponent.name, opponent, pairs, soonest };
  });
  return rows.sort((a, b) => compare(a.soonest, b.soonest));
}

export function showEncounter() {
  const maps = { incoming: new HeatMap("incoming"), outgoing: new HeatMap("outgoing") };
  for (const [direction, map] of Object.entries(maps)) byId(direction).append(map.root);
  byId("heat-key").append(...heatKey());

  follow(["variant"], () =>
    byId("threats").replaceChildren(...threats(rowsOf("incoming"), rowsOf("outgoing"))),
  );
  for (const [direction, map] of Object.entries(maps)) {
    follow(["variant", "opponent", direction], () => {
      const rows = rowsOf(direction).filter(named(chosen.opponent));
      map.show(rows);
      byId(direction).hidden = rows.length === 0;
      byId("opponents").textContent = rows.length
        ? `${rows.length} of ${encounter.opponents.length} match.`
        : "No opponent matches.";
    });
  }
}
