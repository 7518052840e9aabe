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

/** How long a target lasts. @param {?number} count */
export function rounds(count) {
  if (count === null) return "never";
  return count >= 100 ? "100+" : decimal(count, 1).replace(/\.0$/, "");
}

/** -0.25 is a quarter less. @param {number} before @param {number} after */
export const changeOf = (before, after) => (before === after ? 0 : after / before - 1);

/**
 * A change in damage taken. The arrow and the sign say all that its colour does.
 * @param {number} change
 * @param {import("./data.js").Odds["immunity"]} immunity
 */
export function changeMark(change, immunity) {
  const rounded = Math.round(change * 100);
  if (rounded === 0) return element("span", { className: "change same" }, "same");
  if (immunity === "all hits") return element("span", { className: "change gain" }, "■ immune");
  const amount = change === Infinity ? "was 0" : `${signed(Math.max(rounded, -99))}%`;
  return element(
    "span",
    { className: `change ${change < 0 ? "gain" : "loss"}` },
    `${change < 0 ? "▼" : "▲"} ${amount}`,
  );
}
