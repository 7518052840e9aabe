/** @file Elements and figures as the page shows them. Strings always become text, never markup. */

/**
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string | null | false)} children Empty ones are left out.
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/**
 * An SVG element.
 * @param {string} tag
 * @param {Record<string, unknown>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/** @param {number | string | null} value */
export const plain = (value) =>
  typeof value === "number" ? String(value).replace("-", "−") : (value ?? "–");

/** @param {number} value */
export const signed = (value) => (value < 0 ? "" : "+") + plain(value);

/** A figure too small to show is still not nothing. @param {number} value @param {number} digits */
export function decimal(value, digits = 2) {
  const smallest = 10 ** -digits;
  if (value === 0) return "0";
  if (value < smallest / 2) return `<${smallest.toFixed(digits)}`;
  // toFixed would round 9.975 down.
  return value.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

/** @param {number} chance @param {number} digits */
export const percent = (chance, digits = 0) => `${decimal(chance * 100, digits)}%`;

/** How long a target lasts. @param {number} count */
export function rounds(count) {
  if (count === Infinity) return "never";
  return count >= 100 ? "100+" : decimal(Math.max(count, 0.1), 1).replace(/\.0$/, "");
}

/** The share of its hit points that the party loses. @param {number} share */
export function cost(share) {
  if (share === Infinity) return "no end";
  return share >= 10 ? "1000%+" : percent(share);
}

/** A row with a heading. @param {string} label @param {...(Node | string)[]} cells */
export const tableRow = (label, ...cells) =>
  element(
    "tr",
    {},
    element("th", { scope: "row" }, element("bdi", {}, label)),
    ...cells.map((children) => element("td", {}, ...children)),
  );

/** -0.25 is a quarter less. @param {number} before @param {number} after */
export const changeOf = (before, after) => (before === after ? 0 : after / before - 1);

/**
 * Which way a figure has moved, and how far. The colour says whether that is good for the party.
 * @param {number} before
 * @param {number} after
 * @param {boolean} isMoreBetter
 */
export function moved(before, after, isMoreBetter = false) {
  if (Math.max(before, after) < Infinity)
    return changeMark(changeOf(before, after), "none", isMoreBetter);
  if (before === after) return element("span", { className: "change same" }, "no end");
  const [className, text] = after > before ? ["loss", "▲ no end"] : ["gain", "▼ now ends"];
  return element("span", { className: `change ${className}` }, text);
}

/**
 * @param {number} change
 * @param {import("./data.js").Odds["immunity"]} immunity
 * @param {boolean} isMoreBetter
 */
export function changeMark(change, immunity, isMoreBetter = false) {
  const rounded = Math.round(change * 100);
  if (rounded === 0) return element("span", { className: "change same" }, "same");
  if (immunity === "all hits") return element("span", { className: "change gain" }, "■ immune");
  const figure =
    change >= 10 ? "over ×10" : `${signed(Math.max(rounded, change > -1 ? -99 : -100))}%`;
  return element(
    "span",
    { className: `change ${change > 0 === isMoreBetter ? "gain" : "loss"}` },
    `${change < 0 ? "▼" : "▲"} ${change === Infinity ? "was 0" : figure}`,
  );
}
