// Draws the controls in a row's details, with which a GM overrules the row. An owner gets Half.

import { button, element, localize } from "../common/dom.js";
import { adjust, applyTyped } from "./actions.js";
import { drafts, readNumber } from "./drafts.js";
import { clickEnded, trackFocus } from "./focus.js";
import { choicesOf } from "./records.js";
import { hasAttackRoll, nameOf, WHOLE_CARD } from "./targets.js";

/**
 * Returns the lines of controls for a row that is not yet applied.
 * @param {RowId} rowId
 * @param {Row} row
 * @param {boolean} hasDamage
 */
export function rowControls(rowId, row, hasDamage) {
  const mayDoDamage = hasDamage && !row.display.is_miss;
  if (row.isCached) {
    const note = element("p", "gambeson-quiet", localize("Row.FromEarlier"));
    return [note, mayDoDamage && line(typeButton(rowId, "type"))];
  }
  const choices = choicesOf(rowId);
  const damageControls = mayDoDamage ? damageControlsOf(rowId, row, choices) : [];
  if (!game.user.isGM) return [line(...damageControls)];
  return [
    line(verdictField(rowId, choices.verdict), ...damageControls),
    hasAttackRoll(rowId.message) && wholeCardControls(rowId, choices),
    row.is_outdated && resolveAgainLine(rowId),
  ];
}

/** @param {...(Node | false)} controls */
function line(...controls) {
  return element("div", "gambeson-adjustments", ...controls);
}

/**
 * @param {RowId} rowId
 * @param {Row} row
 * @param {RowRecord} choices
 */
function damageControlsOf(rowId, row, choices) {
  // An Amount replaces the damage, so it leaves the checkboxes nothing to change.
  const hasAmount = choices.amount != null && !row.pending;
  const half = checkbox(rowId, "half", choices.half, hasAmount);
  if (!game.user.isGM) return [half];
  const amount = { placeholder: String(row.taken), value: String(choices.amount ?? "") };
  return [
    row.saved != null && checkbox(rowId, "saved", row.saved, hasAmount),
    half,
    checkbox(rowId, "ignores_dr", choices.ignores_dr, hasAmount),
    !row.display.is_waiting && numberField(rowId, "amount", amount),
  ];
}

/**
 * @param {RowId} rowId
 * @param {RowRecord} choices
 */
function wholeCardControls(rowId, choices) {
  return line(
    element("small", {}, localize("Row.WholeCard")),
    numberField(rowId, "defense_modifier", {
      value: String(choices.defense_modifier ?? ""),
      placeholder: "0",
      title: localize("Row.ModifierHint"),
    }),
    checkbox(rowId, "flat_footed", choices.flat_footed),
  );
}

/**
 * Draws the button that drops a row's stored ruling, so that it is resolved afresh.
 * @param {RowId} rowId
 */
function resolveAgainLine(rowId) {
  // Without the ruling that the row has kept, the daemon makes a new one.
  const again = button(localize("Row.ResolveAgain"), () => adjust(rowId, { kept: null }));
  const reason = element("small", {}, localize("Row.Outdated"));
  return element("div", "gambeson-heading", reason, trackFocus(rowId, "again", again));
}

/**
 * Returns where a choice that is made on this row is stored.
 * @param {RowId} rowId
 * @param {keyof Choices} key
 */
function storedAt(rowId, key) {
  const isForWholeCard = key === "defense_modifier" || key === "flat_footed";
  return isForWholeCard ? { ...rowId, index: WHOLE_CARD } : rowId;
}

/**
 * Draws the button that asks for an amount. `name` is the control's name for `trackFocus`.
 * @param {RowId} rowId
 * @param {string} name
 */
export function typeButton(rowId, name) {
  const node = button(localize("Row.TypeAmount"), () => applyTyped(rowId));
  return trackFocus(rowId, name, node);
}

/**
 * Draws the button that takes the row's target off the card.
 * @param {RowId} rowId
 */
export function removeButton(rowId) {
  const remove = () => adjust({ ...rowId, index: WHOLE_CARD }, { is_removed: true });
  const node = button(localize("Row.Remove"), remove);
  node.title = localize("Row.RemoveHint", { name: nameOf(rowId.target) });
  return trackFocus(rowId, "remove", node);
}

/**
 * @param {RowId} rowId
 * @param {"flat_footed" | "half" | "ignores_dr" | "saved"} key
 * @param {boolean | null | undefined} isChecked
 * @param {boolean} [disabled]
 */
function checkbox(rowId, key, isChecked, disabled = false) {
  const box = element("input", { type: "checkbox", checked: Boolean(isChecked), disabled });
  // Clearing Saved overrules a save that was rolled. Clearing any other box just unsets its choice.
  const whenCleared = key === "saved" ? false : null;
  box.addEventListener("change", () =>
    adjust(storedAt(rowId, key), { [key]: box.checked ? true : whenCleared }),
  );
  return element("label", {}, trackFocus(rowId, key, box), localize(`Row.${key}`));
}

/**
 * Draws a field whose number is stored on Enter or on leaving it. Until then it is a draft.
 * @param {RowId} shownOn
 * @param {NumberKey} key
 * @param {Partial<HTMLInputElement>} properties
 */
function numberField(shownOn, key, properties) {
  const rowId = storedAt(shownOn, key);
  const name = [rowId.message.id, rowId.target, rowId.index, key].join();
  const field = element("input", { ...properties, type: "text", autocomplete: "off" });
  trackFocus(shownOn, key, field);
  field.value = drafts.get(name)?.text ?? field.value;
  const problem = element("small", { className: "gambeson-problem", role: "alert" });
  const showProblem = () => {
    problem.textContent = readNumber(key, field.value).problem ?? "";
    field.ariaInvalid = String(Boolean(problem.textContent));
  };
  const commit = async (/** @type {boolean} */ isEntered) => {
    await clickEnded();
    // The user is still typing if the field was only drawn anew, or has the focus back by now.
    const wasLeft = field.isConnected && !field.matches(":focus");
    if (!(isEntered || wasLeft) || !drafts.has(name)) return;
    showProblem();
    if (problem.textContent) return;
    drafts.delete(name);
    adjust(rowId, { [key]: readNumber(key, field.value).value });
  };
  field.addEventListener("input", () => {
    drafts.set(name, { rowId, key, text: field.value });
    if (problem.textContent) showProblem();
  });
  field.addEventListener("blur", () => commit(false));
  field.addEventListener("keydown", (event) => event.key === "Enter" && commit(true));
  showProblem();
  const fragment = new DocumentFragment();
  fragment.append(element("label", {}, localize(`Row.${key}`), field), problem);
  return fragment;
}

/**
 * @param {RowId} rowId
 * @param {Choices["verdict"]} verdict
 */
function verdictField(rowId, verdict) {
  const options = ["", "miss", "hit", "critical"].map((value) =>
    element(
      "option",
      { value, selected: value === verdict },
      localize(`Row.Force.${value || "dice"}`),
    ),
  );
  const select = trackFocus(
    rowId,
    "verdict",
    element("select", { ariaLabel: localize("Row.Force.Label") }, ...options),
  );
  select.addEventListener("change", () =>
    adjust(rowId, { verdict: /** @type {Choices["verdict"]} */ (select.value || null) }),
  );
  return select;
}
