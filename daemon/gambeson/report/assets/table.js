/** @file One family's actors, with standard and variant numbers side by side. */

import { breakdown } from "report/breakdown.js";
import { variants, weapons } from "report/data.js";
import { changeMark, changeOf, decimal, element, plain } from "report/display.js";

/** @typedef {import("./data.js").Actor} Actor */

/**
 * @typedef {object} Column
 * @property {string} id
 * @property {string} title
 * @property {string} [hint] The title in full.
 * @property {(actor: Actor) => number | string | null} value What it sorts by.
 * @property {(actor: Actor) => Node | string} [shown]
 */

// Drawing thousands of rows at once would make every key press wait.
const ROWS_AT_A_TIME = 50;
const SHORT = { flat_footed: "Flat", aac: "AAC" };
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {Column} */
const NAME = { id: "name", title: "Actor", value: (actor) => actor.name };

export class ActorTable {
  root = element("div", { className: "panel flush" });
  #scroller = this.root.appendChild(element("div", { className: "scroller" }));
  #more = this.root.appendChild(element("button", { type: "button", className: "more", onclick: () => this.#showMore() }));
  #order = { id: "", direction: 1 };
  #limit = ROWS_AT_A_TIME;
  /** @type {Set<Actor>} */
  #open = new Set();
  /** @type {{actors: Actor[], variant: string, weapon: number}} */
  #view;

  /** @param {Actor[]} actors @param {string} variant @param {number} weapon */
  show(actors, variant, weapon) {
    if (actors.length !== this.#view?.actors.length) this.#limit = ROWS_AT_A_TIME;
    this.#view = { actors, variant, weapon };
    this.root.hidden = actors.length === 0;
    if (actors.length > 0) this.#draw();
  }

  #draw() {
    const { actors, variant, weapon } = this.#view;
    const groups = columnGroups(actors[0], variant, weapon);
    const columns = groups.flatMap((group) => group.columns.map((column, index) => ({ ...column, className: index ? "" : "first" })));
    const sorter = [NAME, ...columns].find((column) => column.id === this.#order.id);
    const sorted = sorter ? actors.toSorted((a, b) => compare(sorter.value(a), sorter.value(b), this.#order.direction)) : actors;
    const titles = groups.map((group) => element("th", { scope: "colgroup", colSpan: group.columns.length, className: "first" }, group.title));
    const head = element(
      "thead",
      {},
      element("tr", { className: "groups" }, element("td"), ...titles),
      element("tr", {}, ...[NAME, ...columns].map((column) => this.#heading(column))),
    );
    const rows = sorted.slice(0, this.#limit).flatMap((actor) => this.#rowsOf(actor, columns));
    this.#scroller.replaceChildren(element("table", { className: "actors" }, head, element("tbody", {}, ...rows)));
    const left = actors.length - this.#limit;
    Object.assign(this.#more, { hidden: left <= 0, textContent: `Show more (${left.toLocaleString("en")} left)` });
  }

  #showMore() {
    this.#limit *= 2;
    this.#draw();
  }

  /** @param {Column & {className?: string}} column */
  #heading({ id, title, hint = "", className = "" }) {
    const { direction } = this.#order;
    const isSorter = id === this.#order.id;
    const onclick = () => {
      this.#order = { id, direction: isSorter ? -direction : 1 };
      this.#draw();
      this.root.querySelector("[aria-sort] button").focus();
    };
    const ariaSort = isSorter ? (direction > 0 ? "ascending" : "descending") : null;
    return element("th", { scope: "col", className, ariaSort }, element("button", { type: "button", title: hint, onclick }, title));
  }

  /** The actor's row, and its breakdown if that is open. @param {Actor} actor */
  #rowsOf(actor, columns) {
    const details = () =>
      element("tr", { className: "details" }, element("td", { colSpan: columns.length + 1 }, breakdown(actor, this.#view.variant)));
    const isOpen = this.#open.has(actor);
    const name = element("button", { type: "button", ariaExpanded: isOpen }, element("bdi", {}, actor.name));
    const tags = [actor.isPc && "PC", actor.keeps && `keeps ${variants[actor.keeps].title}`, actor.warnings.length > 0 && "warning"];
    const row = element(
      "tr",
      {},
      element("th", { scope: "row" }, name, ...tags.map((tag) => tag && element("span", { className: "tag" }, tag))),
      ...columns.map(({ className, value, shown }) => element("td", { className }, shown?.(actor) ?? plain(value(actor)))),
    );
    name.addEventListener("click", () => {
      if (this.#open.delete(actor)) {
        row.nextElementSibling.remove();
      } else {
        this.#open.add(actor);
        row.after(details());
      }
      name.ariaExpanded = this.#open.has(actor);
    });
    return isOpen ? [row, details()] : [row];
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
      hint: entry(sample, name, key).label,
      value: (actor) => entry(actor, name, key).value,
    })),
  });
  const odds = (actor, name) => actor.under[name].odds[weapon];
  const damage = (actor, name) => odds(actor, name).damage[actor.even - actor.firstBonus];
  const change = (actor) => changeOf(damage(actor, "standard"), damage(actor, variant));
  const damageUnder = (name, title) => ({
    id: `damage ${title}`,
    title,
    value: (actor) => damage(actor, name),
    shown: (actor) => decimal(damage(actor, name)),
  });
  return [
    numbers("standard", sample.under.standard.entries.map(({ key, label }) => [key, SHORT[key] ?? label])),
    numbers(variant, Object.entries(variants[variant].columns)),
    {
      title: `Damage: ${weapons[weapon].name}`,
      columns: [
        damageUnder("standard", "Standard"),
        damageUnder(variant, "Variant"),
        { id: "change", title: "Change", value: change, shown: (actor) => changeMark(change(actor), odds(actor, variant).immunity) },
      ],
    },
  ];
}

/** An empty cell goes last in either direction. */
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b));
}
