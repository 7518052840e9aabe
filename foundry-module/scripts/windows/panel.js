// The panel on an actor's sheet, drawn from the flag alone.

import { derivedOf, isNewerFormat, isStale } from "../actors/derived.js";
import { button, element, localize } from "../common/dom.js";
import { variantTitle } from "../connection/offer.js";
import { ControlWindow, resyncButton, statusLine } from "./control.js";
import { OverridesForm } from "./overrides.js";

/** @type {WeakSet<Actor>} whose breakdown is open: a sheet is drawn anew at every edit */
const unfolded = new WeakSet();

/**
 * @param {{actor: Actor}} sheet
 * @param {HTMLElement | ArrayLike<HTMLElement>} html older sheets pass jQuery
 */
export function renderPanel({ actor }, html) {
  const root = html instanceof HTMLElement ? html : html[0];
  for (const old of root.querySelectorAll(".gambeson-panel")) old.remove();
  if (!actor.testUserPermission(game.user, "OBSERVER")) return;
  const derived = derivedOf(actor);
  if (!derived && !game.user.isGM) return;
  const stale = Boolean(derived) && isStale(actor);
  if (game.system.id === "ose") root.querySelector('.tab[data-tab="attributes"]')?.append(panel(actor, derived, stale));
  else for (const block of root.querySelectorAll("div.defenses")) block.after(panel(actor, derived, stale));
}

/** Brings every open sheet up to date with a new offer. */
export function showTitles() {
  for (const old of document.querySelectorAll("[data-gambeson-variant]")) {
    old.replaceWith(title(old.getAttribute("data-gambeson-variant") ?? ""));
  }
}

/** @param {string} variant */
function title(variant) {
  const node = element("strong", {}, variantTitle(variant));
  node.dataset.gambesonVariant = variant;
  return node;
}

/**
 * @param {Actor} actor
 * @param {Derived | null} derived
 * @param {boolean} stale
 */
function panel(actor, derived, stale) {
  const heading = element(
    "div",
    "gambeson-heading",
    derived ? title(derived.variant) : element("strong", {}, localize("Title")),
    stale && element("span", "gambeson-badge gambeson-warning", localize("Stale")),
  );
  const absent = element("p", "gambeson-quiet", localize(isNewerFormat(actor) ? "NewerFormat" : "Panel.NoResult"));
  return element(
    "section",
    `gambeson gambeson-panel${stale ? " gambeson-stale" : ""}`,
    heading,
    stale && element("p", "gambeson-quiet", localize("Panel.StaleHint")),
    ...(derived ? result(actor, derived) : [absent]),
    game.user.isGM && element(
      "div",
      "gambeson-tools",
      statusLine(),
      resyncButton(),
      button(localize("Overrides.Open"), () => new OverridesForm(actor).render({ force: true })),
      button(localize("Control.Open"), () => new ControlWindow().render({ force: true })),
    ),
  );
}

/**
 * @param {Actor} actor
 * @param {Derived} derived
 */
function result(actor, { breakdown, notes, warnings }) {
  const numbers = breakdown.filter(({ value }) => typeof value === "number");
  const words = breakdown.filter(({ value }) => typeof value === "string");
  const details = element(
    "details",
    { open: unfolded.has(actor) },
    element("summary", {}, localize("Panel.Breakdown")),
    element("div", "gambeson-breakdown", ...breakdown.filter(hasReasons).map(explain)),
    list("gambeson-notes", notes),
  );
  details.addEventListener("toggle", () => (details.open ? unfolded.add(actor) : unfolded.delete(actor)));
  return [values("gambeson-numbers", numbers), values("gambeson-words", words), list("gambeson-warnings", warnings), details];
}

/**
 * @param {string} className
 * @param {Entry[]} entries
 */
function values(className, entries) {
  return element("dl", className, ...entries.map(({ label, value }) => (
    element("div", {}, element("dt", {}, label), element("dd", {}, String(value)))
  )));
}

/** @param {Entry} entry */
function hasReasons({ ignored, lines, note }) {
  return Boolean(lines?.length || ignored?.length || note);
}

/** @param {Entry} entry */
function explain({ ignored, label, lines, note, value }) {
  return element(
    "div",
    "gambeson-entry",
    line("gambeson-total", label, null, String(value ?? localize("None"))),
    ...(lines ?? []).map((part) => line("gambeson-part", part.label, part.type, signed(part.value))),
    ...(ignored ?? []).map((part) => line("gambeson-ignored", part.label, part.reason, signed(part.value))),
    note && element("p", "gambeson-quiet", note),
  );
}

/**
 * @param {string} className
 * @param {string} label
 * @param {string | null | undefined} aside
 * @param {string} value
 */
function line(className, label, aside, value) {
  const name = element("span", {}, label, aside && element("small", {}, ` (${aside})`));
  return element("div", `gambeson-line ${className}`, name, element("span", "gambeson-value", value));
}

/**
 * @param {string} className
 * @param {string[] | null} texts
 */
function list(className, texts) {
  return element("ul", className, ...(texts ?? []).map((text) => element("li", {}, text)));
}

/** @param {number} value */
function signed(value) {
  return value < 0 ? `−${-value}` : `+${value}`;
}
