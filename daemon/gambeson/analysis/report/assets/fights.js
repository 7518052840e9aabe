/** @file Shows the party's fights under the chosen variant, for the monsters that the filter leaves. */

import { choose, chosen, follow, variantOf } from "report/choices.js";
import { families, fights } from "report/data.js";
import { byId } from "report/display.js";
import { MonsterList } from "report/monsters.js";
import { showRules } from "report/rules.js";
import { named } from "report/search.js";
import { summaryOf } from "report/summary.js";
import { showVerdict } from "report/verdict.js";

/** Returns the lowest and the highest step of CR that are wanted, or null for all. */
function wantedRatings() {
  const all = [fights.ratings[0]?.[0], fights.ratings.at(-1)?.[0]];
  // Somebody who types a name wants that monster, however far it is from the party's level.
  const usual = (chosen.names.trim() ? null : fights.near) ?? all;
  const steps = [chosen.lowest, chosen.highest].map((typed, end) =>
    /^-?\d+$/.test(typed) ? Number(typed) : usual[end],
  );
  return steps[0] <= all[0] && steps[1] >= all[1] ? null : steps;
}

/** Returns the places of the opponents that pass the filter, the fairest first. @param {string} variant */
function filtered(variant) {
  const { fairestFirst } = fights.under[variant];
  if (!fights.isList) return fights.opponents.map((_, place) => place);
  const [ratings, isNamed] = [fights.ratings.length > 0 && wantedRatings(), named(chosen.names)];
  const isRated = ({ challenge }) =>
    !ratings || (challenge !== null && challenge >= ratings[0] && challenge <= ratings[1]);
  return fairestFirst.filter((n) => isRated(fights.opponents[n]) && isNamed(fights.opponents[n]));
}

/** @param {string} variant @param {number[]} places */
function summaryUnder(variant, places) {
  const { whole } = fights.under[variant];
  const alone = (place) => fights.opponents[place].details.alone[variant];
  return summaryOf((fights.isList ? places.map(alone) : [whole]).filter(Boolean));
}

/** Shows the range of CR in force, and returns the filter in words. @param {number} count */
function showFilter(count) {
  const steps = fights.ratings.map(([step]) => step);
  const [lowest, highest] = (steps.length > 0 && wantedRatings()) || [-Infinity, Infinity];
  const [from, to] = [byId("lowest"), byId("highest")];
  from.value = steps.find((step) => step >= lowest);
  to.value = steps.findLast((step) => step <= highest);
  const texts = new Set([from, to].map((select) => select.selectedOptions[0]?.text));
  const span = lowest > -Infinity ? ` of ${fights.scale} ${[...texts].join(" to ")}` : "";
  const names = chosen.names.trim() && ` named like “${chosen.names.trim()}”`;
  const monsters = `${count.toLocaleString("en")} ${count === 1 ? "monster" : "monsters"}`;
  return `Against ${monsters}${span}${names}, each alone.`;
}

function listRatings() {
  for (const end of ["lowest", "highest"]) {
    byId(end).append(...fights.ratings.map(([step, text]) => new Option(text, step)));
    byId(end).addEventListener("input", () => {
      // The other end gives way, so that the range is never empty.
      const [from, to] = [byId("lowest").value, byId("highest").value];
      const isCrossed = Number(from) > Number(to);
      const { value } = byId(end);
      choose({ lowest: isCrossed ? value : from, highest: isCrossed ? value : to });
    });
  }
}

export function showFights() {
  const list = new MonsterList();
  byId("monsters").append(list.root);
  if (fights.isList) listRatings();
  const everyone = fights.opponents.map(({ name, number }) =>
    number > 1 ? `${name} ×${number}` : name,
  );

  follow(["variant", "names", "lowest", "highest", "monsters"], () => {
    const variant = variantOf(Object.keys(families)[0]);
    const places = filtered(variant);
    const summaries = new Map(
      Object.keys(fights.under).map((name) => [name, summaryUnder(name, places)]),
    );
    const against = fights.isList ? showFilter(places.length) : `Against ${everyone.join(", ")}.`;
    byId("against").textContent = against;
    showVerdict(variant, summaries.get(variant), places.length);
    list.show(places, variant);
    showRules(summaries);
  });
}
