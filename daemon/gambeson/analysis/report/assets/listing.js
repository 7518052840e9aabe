/** @file What the long tables share: headings that sort, rows that open, and rows that come in batches. */

import { choose, chosen } from "report/choices.js";
import { element } from "report/display.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} id
 * @property {string} title
 * @property {string} [hint] The title in full.
 * @property {string} [className]
 * @property {(row: Row) => number | string | null} value What it sorts by.
 * @property {(row: Row) => any} [shown]
 */

const collator = new Intl.Collator(undefined, { numeric: true });

/** @template Row */
export class Listing {
  root = element("div", { className: "panel flush" });
  #scroller = this.root.appendChild(element("div", { className: "scroller" }));
  #more = this.root.appendChild(element("button", { type: "button", className: "more" }));
  #choice;
  #batch;
  #limit;
  #opensOnPaper;
  #isPrinting = false;
  /** @type {Set<object>} */
  #open = new Set();
  /** @type {{rows: Row[], table: (rows: Row[]) => HTMLElement}} */
  #view = { rows: [], table: () => element("table") };

  /**
   * @param {keyof import("./choices.js").Choices} choice The one that holds its order.
   * @param {number} batch Drawing thousands of rows at once would make every key press wait.
   * @param {{opensOnPaper?: boolean}} options A printout has every row open.
   */
  constructor(choice, batch, { opensOnPaper = false } = {}) {
    this.#opensOnPaper = opensOnPaper;
    this.#choice = choice;
    this.#batch = batch;
    this.#more.addEventListener("click", () => this.#draw((this.#limit *= 2)));
    for (const type of ["beforeprint", "afterprint"]) {
      addEventListener(type, () => {
        this.#isPrinting = type === "beforeprint";
        this.#draw(this.#isPrinting ? Infinity : this.#limit);
      });
    }
  }

  /** @param {Row[]} rows @param {Column<Row>[]} columns @param {(rows: Row[]) => HTMLElement} table */
  show(rows, columns, table) {
    if (rows.length !== this.#view.rows.length) this.#limit = this.#batch;
    const sorter = columns.find(({ id }) => this.#direction(id));
    const sorted = sorter
      ? rows.toSorted((a, b) =>
          compare(sorter.value(a), sorter.value(b), this.#direction(sorter.id)),
        )
      : rows;
    this.#view = { rows: sorted, table };
    this.#draw(this.#limit);
  }

  /** @param {Column<Row>} column @param {...Node} more */
  heading({ id, title, hint = "", className = "" }, ...more) {
    const direction = this.#direction(id);
    const onclick = () => {
      choose({ [this.#choice]: direction > 0 ? `-${id}` : `+${id}` });
      this.root.querySelector("[aria-sort] button").focus();
    };
    const ariaSort = { 1: "ascending", "-1": "descending" }[direction] ?? null;
    return element(
      "th",
      { scope: "col", className, ariaSort },
      element("button", { type: "button", title: hint, onclick }, title),
      ...more,
    );
  }

  /**
   * Returns a row whose name opens its details, and those too if they are open.
   * @param {{name: string}} subject
   * @param {(string | false | null)[]} tags
   * @param {HTMLElement[]} cells
   * @param {() => HTMLElement} content
   */
  opening(subject, tags, cells, content) {
    const details = () =>
      element(
        "tr",
        { className: "details" },
        element("td", { colSpan: cells.length + 1 }, content()),
      );
    const isOpen = this.#open.has(subject) || (this.#isPrinting && this.#opensOnPaper);
    const name = element(
      "button",
      { type: "button", ariaExpanded: isOpen },
      element("bdi", {}, subject.name),
    );
    const marks = tags.map((tag) => tag && element("span", { className: "tag" }, tag));
    const row = element("tr", {}, element("th", { scope: "row" }, name, ...marks), ...cells);
    name.addEventListener("click", () => {
      if (this.#open.delete(subject)) {
        row.nextElementSibling.remove();
      } else {
        this.#open.add(subject);
        row.after(details());
      }
      name.ariaExpanded = this.#open.has(subject);
    });
    return isOpen ? [row, details()] : [row];
  }

  /** 0 if that column does not sort the rows. @param {string} id */
  #direction(id) {
    return (chosen[this.#choice] === `+${id}`) - (chosen[this.#choice] === `-${id}`);
  }

  /** @param {number} limit */
  #draw(limit) {
    const { rows, table } = this.#view;
    this.root.hidden = rows.length === 0;
    this.#scroller.replaceChildren(rows.length > 0 ? table(rows.slice(0, limit)) : "");
    const left = rows.length - limit;
    Object.assign(this.#more, {
      hidden: !(left > 0),
      textContent: `Show more (${left.toLocaleString("en")} left)`,
    });
  }
}

/** An empty cell goes last in either direction. @param {any} a @param {any} b @param {number} direction */
function compare(a, b, direction = 1) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b));
}
