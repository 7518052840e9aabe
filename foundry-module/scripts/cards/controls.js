// The fields and buttons of a card. Every change draws the card again, which they must outlast.

import { element, localize, notify } from "../common/dom.js";
import { tokenAt } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { choicesOf, WHOLE_CARD } from "./records.js";

/** The name of the field that has the focus. */
let focused = "";
/** @type {Map<string, string>} what is typed and not yet stored, by field */
const drafts = new Map();
/** @type {Promise<unknown>} */
let release = Promise.resolve();

addEventListener("pointerdown", () => {
  focused = "";
  release = new Promise((done) => {
    for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, done, { once: true });
  });
}, true);
addEventListener("focusin", ({ target }) => {
  focused = /** @type {HTMLInputElement} */ (target).name;
});
// The second click of a double click would press the button that has replaced the first.
addEventListener("click", (event) => {
  if (event.detail > 1 && /** @type {Element} */ (event.target).closest(".gambeson-rows button")) event.stopPropagation();
}, true);

/** A click is lost if its button is replaced between press and release. */
export function clickEnded() {
  return release;
}

/**
 * @param {Place} place
 * @param {RowAction} action
 */
export async function ask({ index, message, target }, action) {
  const isDone = await relay.ask("act", { ...action, id: foundry.utils.randomID(), messageId: message.id, index, target });
  if (!isDone) notify("warn", localize(isDone === false ? "Row.Changed" : "NoReply"));
  return isDone;
}

/**
 * Cover and surprise, for all the attacks on one target.
 * @param {Place} place its first open row
 */
export function aimControls(place) {
  const { defense_modifier, flat_footed } = choicesOf(place);
  const whole = { ...place, index: WHOLE_CARD };
  const modifier = numberField(whole, "defense_modifier", { min: "-99", max: "99", value: String(defense_modifier ?? 0), title: localize("Row.ModifierHint") });
  return element("div", "gambeson-adjustments", element("strong", {}, tokenAt(place.target)?.name), modifier, tick(whole, "flat_footed", flat_footed));
}

/**
 * @param {Place} place
 * @param {"flat_footed" | "half" | "ignores_dr"} key
 * @param {boolean | undefined} isTicked
 */
export function tick(place, key, isTicked) {
  const box = element("input", { type: "checkbox", checked: Boolean(isTicked) });
  box.addEventListener("change", () => ask(place, { adjust: { [key]: box.checked } }));
  return element("label", {}, box, localize(`Row.${key}`));
}

/**
 * @param {Place} place
 * @param {"amount" | "defense_modifier"} key
 * @param {Partial<HTMLInputElement>} properties
 */
export function numberField(place, key, properties) {
  const name = [place.message.id, place.target, place.index, key].join();
  const field = element("input", { ...properties, name, type: "number" });
  field.value = drafts.get(name) ?? field.value;
  const commit = async () => {
    await release;
    if (!drafts.has(name) || !field.reportValidity()) return;
    drafts.delete(name);
    ask(place, { adjust: { [key]: field.value ? Number(field.value) : null } });
  };
  field.addEventListener("input", () => drafts.set(name, field.value));
  // A field that was drawn anew with its draft has no change to report.
  for (const type of ["change", "blur"]) field.addEventListener(type, commit);
  field.addEventListener("keydown", (event) => event.key === "Enter" && commit());
  requestAnimationFrame(() => focused === name && field.focus({ preventScroll: true }));
  return element("label", {}, localize(`Row.${key}`), field);
}

/**
 * @param {Place} place
 * @param {Choices["verdict"]} verdict
 */
export function verdictField(place, verdict) {
  const options = ["", "miss", "hit", "critical"].map((value) => (
    element("option", { value, selected: value === verdict }, localize(`Row.Force.${value || "dice"}`))
  ));
  const select = element("select", { ariaLabel: localize("Row.Force.Label") }, ...options);
  select.addEventListener("change", () => ask(place, { adjust: { verdict: /** @type {Choices["verdict"]} */ (select.value || null) } }));
  return select;
}
