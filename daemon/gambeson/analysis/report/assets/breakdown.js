/** @file Every line behind an actor's numbers, and what did not count. */

import { actors, variants } from "report/data.js";
import { element, plain, signed } from "report/display.js";

/** @param {import("./data.js").Actor} actor @param {string} variant */
export function breakdown(actor, variant) {
  const charts = element("button", { type: "button", className: "link" }, "Show its charts");
  charts.dataset.actor = actors.indexOf(actor);
  const hasFailed = Object.hasOwn(actor.failures, variant);
  const remarks = [
    ...actor.warnings.map((text) => `Warning: ${text}`),
    ...actor.notes,
    ...(hasFailed
      ? [`No result under ${variants[variant].title}: ${actor.failures[variant]}`]
      : actor.under[variant].notes),
    ...actor.gmNotes.map((text) => `For the GM: ${text}`),
  ];
  return element(
    "div",
    { className: "breakdown" },
    ...(hasFailed ? ["standard"] : ["standard", variant]).flatMap((name) => [
      element("h3", {}, variants[name].title),
      element(
        "div",
        { className: "entries" },
        ...[...actor.under[name].entries, ...actor.under[name].protections].map(explained),
      ),
    ]),
    remarks.length > 0 &&
      element("ul", { className: "aside" }, ...remarks.map((text) => element("li", {}, text))),
    element(
      "p",
      { className: "aside" },
      charts,
      actor.file && " · From ",
      element("bdi", {}, actor.file),
    ),
  );
}

/** @param {import("./data.js").Entry} entry */
function explained({ label, value, lines, ignored, note }) {
  const line = (amount, ...words) => element("li", {}, amount, element("span", {}, ...words));
  const typeOf = (each) =>
    each.type && each.type !== each.label.toLowerCase() && element("small", {}, ` (${each.type})`);
  return element(
    "div",
    { className: "entry" },
    element("h4", {}, element("span", {}, label), element("span", {}, plain(value))),
    note && element("p", {}, note),
    element(
      "ul",
      {},
      ...lines.map((each) =>
        line(element("span", {}, signed(each.value)), each.label, typeOf(each)),
      ),
      ...ignored.map((each) =>
        line(
          element("s", {}, signed(each.value)),
          each.label,
          element("small", {}, ` (not counted: ${each.reason})`),
        ),
      ),
    ),
  );
}
