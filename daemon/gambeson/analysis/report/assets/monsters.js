/** @file One row for each opponent, which opens to show both directions of the fight. */

import { fights } from "report/data.js";
import {
  changeOf,
  cost,
  decimal,
  element,
  moved,
  percent,
  plain,
  rounds,
  tableRow,
} from "report/display.js";
import { Listing } from "report/listing.js";

/**
 * @typedef {object} Row
 * @property {import("./data.js").Opponent} opponent
 * @property {?import("./data.js").Comparison} alone
 * @property {?[number, string]} playsLike
 */

const ROWS_AT_A_TIME = 15;
const ratings = new Map(fights?.ratings);

/** @param {...(Node | string)} children */
const small = (...children) => element("small", {}, ...children);

/** @param {"cost" | "rounds"} key @param {string} title @param {(figure: number) => string} text */
const figureColumn = (key, title, text) => ({
  id: key,
  title,
  value: ({ alone }) => alone && alone.after[key],
  shown: ({ alone }) =>
    alone ? [text(alone.after[key]), small(`was ${text(alone.before[key])}`)] : [plain(null)],
});

/** @type {import("./listing.js").Column<Row>[]} */
const COLUMNS = [
  { id: "name", title: "Monster", value: ({ opponent }) => opponent.name },
  {
    id: "cr",
    title: fights?.scale,
    value: ({ opponent }) => opponent.challenge,
    shown: ({ opponent }) => [plain(ratings.get(opponent.challenge))],
  },
  {
    id: "like",
    title: "Plays like",
    value: ({ playsLike }) => playsLike && playsLike[0],
    shown: ({ playsLike }) => [element("strong", {}, plain(playsLike?.[1]))],
  },
  figureColumn("cost", "Cost", cost),
  {
    id: "change",
    title: "Change",
    value: ({ alone }) => alone && changeOf(alone.before.cost, alone.after.cost),
    shown: ({ alone }) => [alone ? moved(alone.before.cost, alone.after.cost) : plain(null)],
  },
  figureColumn("rounds", "Rounds", rounds),
];

export class MonsterList {
  /** @type {Listing<Row>} */
  #listing = new Listing("monsters", ROWS_AT_A_TIME, { opensOnPaper: !fights.isList });
  root = this.#listing.root;

  /** @param {number[]} places @param {string} variant */
  show(places, variant) {
    const { playsLike } = fights.under[variant];
    const rows = places.map((n) => ({
      opponent: fights.opponents[n],
      alone: fights.opponents[n].details.alone[variant],
      playsLike: playsLike[n],
    }));
    const headings = () => COLUMNS.map((column) => this.#listing.heading(column));
    this.#listing.show(rows, COLUMNS, (shown) =>
      element(
        "table",
        { className: "monsters" },
        element("thead", {}, element("tr", {}, ...headings())),
        element("tbody", {}, ...shown.flatMap((row) => this.#rowsOf(row, variant))),
      ),
    );
  }

  /** @param {Row} row @param {string} variant */
  #rowsOf(row, variant) {
    const { opponent } = row;
    const tags = [
      opponent.number > 1 && `×${opponent.number}`,
      opponent.whyLeftOut || (!row.alone && "no result"),
      opponent.warnings.length > 0 && "warning",
      opponent.effect,
      opponent.isWeaponsOnly && "weapons only",
    ];
    const cells = COLUMNS.slice(1).map(({ shown }) => element("td", {}, ...shown(row)));
    return this.#listing.opening(opponent, tags, cells, () => bothDirections(opponent, variant));
  }
}

/** @param {import("./data.js").Opponent} opponent @param {string} variant */
function bothDirections({ name, hitPoints, warnings, whyLeftOut, details }, variant) {
  const [before, after] = [details.exchanges.standard, details.exchanges[variant]];
  const facts = [
    `${hitPoints} hp`,
    details.ownDr && `own DR ${details.ownDr}`,
    after.healing && `heals ${after.healing} a round (not counted in these two tables)`,
    details.file && `from ${details.file}`,
  ];
  const direction = (title, key) =>
    element(
      "table",
      { className: `pairs ${key}` },
      element("caption", {}, title),
      element(
        "thead",
        {},
        element(
          "tr",
          {},
          element("td"),
          ...["Hit", "Damage", "Rounds"].map((text) => element("th", { scope: "col" }, text)),
        ),
      ),
      element(
        "tbody",
        {},
        ...fights.party.map((member, seat) =>
          pair(member.name, before[key][seat], after[key][seat], key === "outgoing"),
        ),
      ),
    );
  return element(
    "div",
    { className: "breakdown" },
    whyLeftOut !== "of another game" &&
      element(
        "div",
        { className: "directions" },
        direction(`${name} on`, "incoming"),
        direction(`On ${name}`, "outgoing"),
      ),
    element("p", { className: "aside" }, `${facts.filter(Boolean).join(", ")}.`),
    ...warnings.map((text) => element("p", { className: "aside" }, `Warning: ${text}`)),
  );
}

/**
 * @param {string} member
 * @param {import("./data.js").Attempt} before
 * @param {import("./data.js").Attempt} after
 * @param {boolean} isByTheParty
 */
function pair(member, before, after, isByTheParty) {
  if (!Array.isArray(after) || !Array.isArray(before)) {
    const row = tableRow(member, [typeof after === "string" ? `no result: ${after}` : "no attack"]);
    row.lastChild.colSpan = 3;
    return row;
  }
  const [attack, hit, damage, lasts, remark] = after;
  const row = tableRow(
    member,
    [percent(hit), small(`was ${percent(before[1])}`)],
    [decimal(damage, 1), small(moved(before[2], damage, isByTheParty))],
    [rounds(lasts ?? Infinity), small(`was ${rounds(before[3] ?? Infinity)}`)],
  );
  row.firstChild.append(small(attack, " ", element("strong", {}, remark)));
  return row;
}
