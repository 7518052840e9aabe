/** @file One family's actors, with standard and variant numbers side by side. */

import { breakdown } from "report/breakdown.js";
import { variants, weapons } from "report/data.js";
import { changeMark, changeOf, decimal, element, plain } from "report/display.js";
import { Listing } from "report/listing.js";

/** @typedef {import("./data.js").Actor} Actor */
/** @typedef {import("./listing.js").Column<Actor>} Column */

const ROWS_AT_A_TIME = 50;
const SHORT = { flat_footed: "Flat", aac: "AAC" };

/** @type {Column} */
const NAME = { id: "name", title: "Actor", value: (actor) => actor.name };

/** @param {Actor} actor @param {string} variant */
const hasFailed = (actor, variant) => Object.hasOwn(actor.failures, variant);

export class ActorTable {
  /** @type {Listing<Actor>} */
  #listing = new Listing("order", ROWS_AT_A_TIME);
  root = this.#listing.root;

  /** @param {Actor[]} actors @param {string} variant @param {number} weapon */
  show(actors, variant, weapon) {
    const groups =
      actors.length > 0
        ? columnGroups(
            actors.find((actor) => !hasFailed(actor, variant)) ?? actors[0],
            variant,
            weapon,
          )
        : [];
    const columns = groups.flatMap((group) =>
      group.columns.map((column, index) => ({ ...column, className: index ? "" : "first" })),
    );
    this.#listing.show(actors, [NAME, ...columns], (shown) => {
      const titles = groups.map((group) =>
        element(
          "th",
          { scope: "colgroup", colSpan: group.columns.length, className: "first" },
          group.title,
        ),
      );
      const head = element(
        "thead",
        {},
        element("tr", { className: "groups" }, element("td"), ...titles),
        element("tr", {}, ...[NAME, ...columns].map((column) => this.#listing.heading(column))),
      );
      const rows = shown.flatMap((actor) => this.#rowsOf(actor, columns, variant));
      return element("table", { className: "actors" }, head, element("tbody", {}, ...rows));
    });
  }

  /** The actor's row, and its breakdown if that is open. @param {Actor} actor @param {Column[]} columns @param {string} variant */
  #rowsOf(actor, columns, variant) {
    const tags = [
      actor.isPc && "PC",
      actor.ownDr && `own DR ${actor.ownDr}`,
      actor.keeps && `keeps ${variants[actor.keeps].title}`,
      actor.warnings.length > 0 && "warning",
      hasFailed(actor, variant) && "no result",
    ];
    const cells = columns.map(({ className, value, shown }) =>
      element("td", { className }, shown?.(actor) ?? plain(value(actor))),
    );
    return this.#listing.opening(actor, tags, cells, () => breakdown(actor, variant));
  }
}

/**
 * @param {Actor} sample Any actor of the family.
 * @param {string} variant
 * @param {number} weapon
 * @returns {{title: string, columns: Column[]}[]}
 */
function columnGroups(sample, variant, weapon) {
  const entry = (actor, name, key) => actor.under[name].entries.find((each) => each.key === key);
  const numbers = (name, titles) => ({
    title: variants[name].title,
    columns: titles.map(([key, title]) => ({
      id: `${name} ${key}`,
      title,
      hint: hasFailed(sample, name) ? title : entry(sample, name, key).label,
      value: (actor) => entry(actor, name, key).value,
    })),
  });
  const damage = (actor, name, attack = weapon) =>
    actor.under[name].odds[attack].damage[actor.even - actor.firstBonus];
  const total = (actor, name) =>
    weapons.reduce((sum, _, attack) => sum + damage(actor, name, attack), 0);
  const overall = (actor) => changeOf(total(actor, "standard"), total(actor, variant));
  const change = (actor) => changeOf(damage(actor, "standard"), damage(actor, variant));
  const damageUnder = (name, title) => ({
    id: `damage ${title}`,
    title,
    value: (actor) => damage(actor, name),
    shown: (actor) => decimal(damage(actor, name)),
  });
  /** The column is empty for an actor for which the variant fails. @param {Column} column @returns {Column} */
  const ofVariant = (column) => ({
    ...column,
    value: (actor) => (hasFailed(actor, variant) ? null : column.value(actor)),
    shown: (actor) => (hasFailed(actor, variant) ? plain(null) : column.shown?.(actor)),
  });
  const own = numbers(variant, Object.entries(variants[variant].columns));
  return [
    numbers(
      "standard",
      sample.under.standard.entries.map(({ key, label }) => [key, SHORT[key] ?? label]),
    ),
    { ...own, columns: own.columns.map(ofVariant) },
    {
      title: `Damage: ${weapons[weapon].name}`,
      columns: [
        damageUnder("standard", "Standard"),
        ofVariant(damageUnder(variant, "Variant")),
        ofVariant({
          id: "change",
          title: "Change",
          value: change,
          shown: (actor) => changeMark(change(actor), actor.under[variant].odds[weapon].immunity),
        }),
      ],
    },
    {
      title: "All attacks",
      columns: [
        ofVariant({
          id: "overall",
          title: "Overall",
          value: overall,
          shown: (actor) => changeMark(overall(actor), "none"),
        }),
      ],
    },
  ];
}
