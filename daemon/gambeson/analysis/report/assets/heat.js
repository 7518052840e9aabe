/** @file One direction of the encounter as a heat map. Each cell has its figure and its pips, so shade is never needed. */

import { decimal, element, percent, rounds } from "report/display.js";
import { Listing } from "report/listing.js";

/** @typedef {import("./encounter.js").Row} Row */
/** @typedef {import("./encounter.js").Pair} Pair */

const ROWS_AT_A_TIME = 12;
/** A cell has one pip for each of these that its rounds do not pass. */
const BANDS = [2, 4, 8, 16];

/** @param {number} heat */
const pips = (heat) =>
  element(
    "span",
    { className: "pips", ariaHidden: true },
    "●".repeat(heat) + "○".repeat(BANDS.length - heat),
  );
/** @param {...(Node | string)} children */
const small = (...children) => element("small", {}, ...children);

export function heatKey() {
  const words = [...BANDS.map((most) => `up to ${most}`), "more"];
  return words.map((text, place) =>
    element(
      "li",
      { className: `heat-${BANDS.length - place}` },
      pips(BANDS.length - place),
      ` ${text}`,
    ),
  );
}

export class HeatMap {
  /** @type {Listing<Row>} */
  #listing;
  #isIncoming;

  /** @param {"incoming" | "outgoing"} direction */
  constructor(direction) {
    this.#listing = new Listing(direction, ROWS_AT_A_TIME);
    this.#isIncoming = direction === "incoming";
    this.root = this.#listing.root;
  }

  /** @param {Row[]} rows */
  show(rows) {
    const byName = {
      id: "name",
      title: this.#isIncoming ? "Attacker" : "Target",
      value: (row) => row.name,
    };
    const members = (rows[0]?.pairs ?? []).map((pair, seat) => ({
      id: String(seat),
      title: (this.#isIncoming ? pair.target : pair.attacker).name,
      value: ({ pairs }) => pairs[seat].now && (pairs[seat].now.rounds ?? Infinity),
    }));
    const [ofOpponent, ofMember] = this.#isIncoming ? [attacks, hitPoints] : [hitPoints, attacks];
    const row = ({ name, pairs }) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, element("bdi", {}, name), ofOpponent(pairs)),
        ...pairs.map(cell),
      );
    this.#listing.show(rows, [byName, ...members], (shown) => {
      const headings = members.map((column, seat) =>
        this.#listing.heading(column, ofMember(shown.map(({ pairs }) => pairs[seat]))),
      );
      const head = element(
        "thead",
        {},
        element("tr", {}, this.#listing.heading(byName), ...headings),
      );
      return element("table", { className: "heat" }, head, element("tbody", {}, ...shown.map(row)));
    });
  }
}

/** @param {Pair[]} pairs With one target. */
const hitPoints = ([{ target }]) =>
  small(`${target.hitPoints} hp`, target.ownDr && `, own DR ${target.ownDr}`);

/** The best full attack can differ from one target to the next. @param {Pair[]} pairs With one attacker. */
const attacks = (pairs) =>
  small(
    [...new Set(pairs.flatMap(({ now }) => now?.attack ?? []))].join("; or "),
    pairs[0]?.attacker.isWeaponsOnly && " (weapons only)",
  );

/** @param {Pair} pair */
function cell({ attacker, target, standard, now, failure }) {
  if (failure)
    return element(
      "td",
      { className: "nobody" },
      "no result",
      small(`standard ${rounds(standard.rounds)}`),
      small(failure),
    );
  if (!now)
    return element(
      "td",
      { className: "nobody" },
      attacker.family === target.family ? "no attack" : "another game",
    );
  const heat = BANDS.filter((most) => now.rounds !== null && now.rounds <= most).length;
  const harmless = now.effect ? `◇ ${now.effect}` : "✕ cannot hurt";
  const never = now.damage > 0 ? "◇ runs out" : harmless;
  const figure =
    now.rounds === null
      ? [element("strong", {}, never)]
      : [element("strong", {}, rounds(now.rounds)), " ", pips(heat)];
  return element(
    "td",
    { className: `heat-${heat}`, title: now.attack },
    ...figure,
    small(`standard ${rounds(standard.rounds)}`),
    small(
      element("span", {}, `${percent(now.hit)} hit,`),
      " ",
      element("span", {}, `${decimal(now.damage, 1)} damage`),
    ),
    now.needs_a_critical && element("small", { className: "marked" }, "△ criticals only"),
    now.is_bypassed && element("small", { className: "marked" }, "◆ armor bypassed"),
  );
}
