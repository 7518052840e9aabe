// The fields behind a row, with which the GM overrules it.

import { button, element, localize } from "../common/dom.js";
import { adjust, applyTyped } from "./actions.js";
import { drafts, readNumber } from "./drafts.js";
import { clickEnded, named } from "./focus.js";
import { choicesOf } from "./records.js";
import { hasAttackRoll, nameOf, WHOLE_CARD } from "./targets.js";

/**
 * @param {Place} place an open row
 * @param {Row} row
 * @param {boolean} hasDamage
 */
export function overrulings(place, row, hasDamage) {
  const { isGM } = game.user;
  const choices = choicesOf(place);
  const isHarmful = hasDamage && !["miss", "misfire"].includes(row.verdict);
  if (row.isFromEarlier) {
    return [
      element("p", "gambeson-quiet", localize("Row.FromEarlier")),
      isHarmful && element("div", "gambeson-adjustments", typeButton(place, "type")),
    ];
  }
  // An Amount leaves the ticks nothing to change.
  const isTyped = choices.amount != null && !row.pending;
  const whole = { ...place, index: WHOLE_CARD };
  const again = () =>
    named(
      place,
      "again",
      button(localize("Row.ResolveAgain"), () => adjust(place, { kept: null })),
    );
  return [
    element(
      "div",
      "gambeson-adjustments",
      isGM && verdictField(place, choices.verdict),
      isHarmful && isGM && row.saved != null && tick(place, place, "saved", row.saved, isTyped),
      isHarmful && tick(place, place, "half", choices.half, isTyped),
      isHarmful && isGM && tick(place, place, "ignores_dr", choices.ignores_dr, isTyped),
      isHarmful &&
        isGM &&
        !row.pending &&
        row.verdict !== "waiting" &&
        numberField(place, place, "amount", {
          placeholder: String(row.taken),
          value: String(choices.amount ?? ""),
        }),
    ),
    isGM &&
      hasAttackRoll(place.message) &&
      element(
        "div",
        "gambeson-adjustments",
        element("small", {}, localize("Row.WholeCard")),
        numberField(place, whole, "defense_modifier", {
          value: String(choices.defense_modifier ?? ""),
          placeholder: "0",
          title: localize("Row.ModifierHint"),
        }),
        tick(place, whole, "flat_footed", choices.flat_footed),
      ),
    isGM &&
      row.is_outdated &&
      element("div", "gambeson-heading", element("small", {}, localize("Row.Outdated")), again()),
  ];
}

/**
 * @param {Place} place
 * @param {string} name
 */
export function typeButton(place, name) {
  return named(
    place,
    name,
    button(localize("Row.TypeAmount"), () => applyTyped(place)),
  );
}

/** @param {Place} place */
export function removeButton(place) {
  const remove = () => adjust({ ...place, index: WHOLE_CARD }, { is_removed: true });
  return Object.assign(named(place, "remove", button(localize("Row.Remove"), remove)), {
    title: localize("Row.RemoveHint", { name: nameOf(place.target) }),
  });
}

/**
 * @param {Place} row where it is shown
 * @param {Place} place where it is stored
 * @param {"flat_footed" | "half" | "ignores_dr" | "saved"} key
 * @param {boolean | null | undefined} isTicked
 * @param {boolean} [disabled]
 */
function tick(row, place, key, isTicked, disabled = false) {
  const box = named(
    row,
    key,
    element("input", { type: "checkbox", checked: Boolean(isTicked), disabled }),
  );
  // Only Saved has something to overrule by being off.
  box.addEventListener("change", () =>
    adjust(place, { [key]: box.checked || (key === "saved" ? false : null) }),
  );
  return element("label", {}, box, localize(`Row.${key}`));
}

/**
 * @param {Place} row where it is shown
 * @param {Place} place where it is stored
 * @param {NumberKey} key
 * @param {Partial<HTMLInputElement>} properties
 */
function numberField(row, place, key, properties) {
  const name = [place.message.id, place.target, place.index, key].join();
  const field = named(
    row,
    key,
    element("input", { ...properties, type: "text", autocomplete: "off" }),
  );
  field.value = drafts.get(name)?.text ?? field.value;
  const problem = element("small", { className: "gambeson-problem", role: "alert" });
  const check = () => {
    problem.textContent = readNumber(key, field.value).problem ?? "";
    field.ariaInvalid = String(Boolean(problem.textContent));
  };
  const commit = async (/** @type {boolean} */ isEntered) => {
    await clickEnded();
    // A field that is being drawn anew loses the focus too, in the middle of a number.
    if (!(isEntered || field.isConnected) || !drafts.has(name)) return;
    check();
    if (problem.textContent) return;
    drafts.delete(name);
    adjust(place, { [key]: readNumber(key, field.value).value });
  };
  field.addEventListener("input", () => {
    drafts.set(name, { place, key, text: field.value });
    if (problem.textContent) check();
  });
  field.addEventListener("blur", () => commit(false));
  field.addEventListener("keydown", (event) => event.key === "Enter" && commit(true));
  check();
  const both = new DocumentFragment();
  both.append(element("label", {}, localize(`Row.${key}`), field), problem);
  return both;
}

/**
 * @param {Place} place
 * @param {Choices["verdict"]} verdict
 */
function verdictField(place, verdict) {
  const options = ["", "miss", "hit", "critical"].map((value) =>
    element(
      "option",
      { value, selected: value === verdict },
      localize(`Row.Force.${value || "dice"}`),
    ),
  );
  const select = named(
    place,
    "verdict",
    element("select", { ariaLabel: localize("Row.Force.Label") }, ...options),
  );
  select.addEventListener("change", () =>
    adjust(place, { verdict: /** @type {Choices["verdict"]} */ (select.value || null) }),
  );
  return select;
}
