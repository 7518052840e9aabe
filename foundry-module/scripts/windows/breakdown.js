// The window that shows every line behind an actor's numbers. It needs only the actor's flag.

import { readableBy } from "../actors/derived.js";
import { element, list, live, localize, PlainWindow } from "../common/dom.js";

const LONGEST_ON_ONE_LINE = 30;

export class BreakdownWindow extends PlainWindow {
  #actor;

  /** @param {Actor} actor */
  constructor(actor) {
    super({
      window: { title: localize("Panel.BreakdownOf", { name: actor.name }) },
      position: { width: 600 },
    });
    this.#actor = actor;
  }

  async _renderHTML() {
    return live(() => {
      const { breakdown = [], figures = [], isOutdated } = readableBy(game.user, this.#actor) ?? {};
      return element(
        "div",
        `gambeson gambeson-explained${isOutdated ? " gambeson-stale" : ""}`,
        isOutdated && element("p", "gambeson-quiet", localize("Panel.StaleHint")),
        statLine(figures),
        element("div", "gambeson-breakdown", ...breakdown.map(explain)),
        remarks(this.#actor),
      );
    });
  }
}

/**
 * Draws the figures side by side, as in a stat block.
 * @param {Figure[]} figures
 */
export function statLine(figures) {
  return element(
    "dl",
    "gambeson-figures",
    ...figures.map(({ label, text }) =>
      element(
        "div",
        {
          title: `${label} ${text}`,
          className: text.length > LONGEST_ON_ONE_LINE ? "gambeson-long" : "",
        },
        element("dt", {}, label),
        element("dd", {}, text),
      ),
    ),
  );
}

/**
 * Draws the warnings and notes of an actor's result that this user may see.
 * @param {Actor} actor
 */
export function remarks(actor) {
  const { notes = [], warnings = [] } = readableBy(game.user, actor) ?? {};
  return element(
    "div",
    "gambeson-remarks",
    list("gambeson-warnings", warnings),
    list("gambeson-notes", notes),
  );
}

/**
 * Draws one value, with the lines that add up to it and those that did not count.
 * @param {Entry} entry
 */
function explain({ ignored, label, lines, note, value }) {
  return element(
    "div",
    "gambeson-entry",
    value != null && value !== "none" && line("gambeson-total", label, null, String(value)),
    ...(lines ?? []).map((part) =>
      line("gambeson-part", part.label, part.type, signed(part.value)),
    ),
    ...(ignored ?? []).map((part) =>
      line("gambeson-ignored", part.label, part.reason, signed(part.value)),
    ),
    note && element("p", "gambeson-quiet", note),
  );
}

/**
 * @param {string} className
 * @param {string} label
 * @param {string | null | undefined} aside Small print after the label, such as a bonus type.
 * @param {string} value
 */
function line(className, label, aside, value) {
  const name = element("span", {}, label, aside && element("small", {}, ` (${aside})`));
  return element(
    "div",
    `gambeson-line ${className}`,
    name,
    element("span", "gambeson-value", value),
  );
}

/** @param {number} value */
function signed(value) {
  return value < 0 ? `−${-value}` : `+${value}`;
}
