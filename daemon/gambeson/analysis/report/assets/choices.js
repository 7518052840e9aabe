/** @file The reader's choices. They are kept in the page's address, so Reload and Back find them. */

import { actors, families, weapons } from "report/data.js";

/** The values that a choice may have. Actors and attacks go by name, which outlasts a rewritten page. */
const ALLOWED = {
  actor: actors.map((actor) => actor.name),
  weapon: weapons.map((weapon) => weapon.name),
  variant: Object.values(families).flatMap((family) => family.choices),
  kind: ["all", "pcs", "npcs"],
};

const DEFAULTS = {
  actor: ALLOWED.actor[0],
  // The longsword: the most ordinary of the attacks.
  weapon: ALLOWED.weapon[1],
  variant: Object.values(families)[0].first,
  kind: "all",
  /** Empty for each target's even match. */
  bonus: "",
  filter: "",
  /** The filter of the monsters. Without a step of CR, it keeps to those near the party's level. */
  names: "",
  lowest: "",
  highest: "",
  /** A column's id, after a plus sign, or a minus sign for descending. */
  order: "",
  monsters: "",
};

/** @typedef {typeof DEFAULTS} Choices */

/** @type {Choices} */
export const chosen = { ...DEFAULTS };
/** @type {{keys: string[], draw: () => void}[]} */
const followers = [];

/** Draws now, and whenever one of these choices changes. @param {(keyof Choices)[]} keys @param {() => void} draw */
export function follow(keys, draw) {
  followers.push({ keys, draw });
  draw();
}

/** @param {Partial<Choices>} choices @param {{isStep?: boolean}} options Back undoes a step. */
export function choose(choices, { isStep = false } = {}) {
  if (!adopt(choices) && !isStep) return;
  const address = new URLSearchParams(
    Object.entries(chosen).filter(([key, value]) => value !== DEFAULTS[key]),
  );
  history[isStep ? "pushState" : "replaceState"](null, "", `#${address}`);
}

/** A family that the chosen variant does not fit stays on its own. @param {string} family */
export const variantOf = (family) =>
  families[family].choices.includes(chosen.variant) ? chosen.variant : families[family].first;

/** @param {Partial<Choices>} choices @returns {boolean} Whether any is new. */
function adopt(choices) {
  const changed = Object.keys(choices).filter((key) => choices[key] !== chosen[key]);
  Object.assign(chosen, choices);
  for (const { keys, draw } of followers) if (keys.some((key) => changed.includes(key))) draw();
  return changed.length > 0;
}

function readAddress() {
  const given = [...new URLSearchParams(location.hash.slice(1))];
  const valid = given.filter(
    ([key, value]) => Object.hasOwn(DEFAULTS, key) && (ALLOWED[key]?.includes(value) ?? true),
  );
  adopt({ ...DEFAULTS, ...Object.fromEntries(valid) });
}

addEventListener("popstate", readAddress);
readAddress();
