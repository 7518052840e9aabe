// Draws one row of a card, which is one attack on one target.
//
// A row is a single line with the target, the verdict, the amount and the next thing to do. A click
// on the target's name opens its details: the daemon's steps, and the controls that overrule them.

import { derivedOf, isStale } from "../actors/derived.js";
import { button, element, list, localize } from "../common/dom.js";
import { lastKnownDefenses } from "../windows/amount.js";
import { adjust, applyRow, requestAction } from "./actions.js";
import { answers } from "./answers.js";
import { uncountedProtections } from "./automation-suite.js";
import { trackFocus } from "./focus.js";
import { appliedDamage, choicesOf, rowKey } from "./records.js";
import { removeButton, rowControls, typeButton } from "./row-controls.js";
import { isOpen, isReadyToApply, needsTyping, warningsOf } from "./status.js";
import { actorOfTarget, nameOf } from "./targets.js";

/**
 * @typedef {object} RowState
 * @property {RowId} rowId
 * @property {Actor} actor The target's actor.
 * @property {boolean} hasDamage Whether the card rolled damage for this entry.
 * @property {Row} [row] The daemon's answer, if there is one.
 * @property {AppliedDamage} [applied]
 */

/** Release 0.2.0 stored a successful save as Half, with this in place of a user's id. */
const HALVED_BY_SAVE = "save";

/**
 * This user has opened the details of these rows.
 * @type {Set<string>}
 */
const expanded = new Set();

/**
 * Returns the row's element, or null if there is nothing to show.
 * @param {RowId} rowId
 * @param {boolean} hasDamage
 * @param {() => HTMLElement | null} drawAddButton Draws the card's button that adds targets.
 */
export function drawRow(rowId, hasDamage, drawAddButton) {
  const actor = /** @type {Actor} */ (actorOfTarget(rowId.target));
  const row = answers.rowAt(rowId);
  const applied = appliedDamage(rowId);
  if (!row && !applied && !(derivedOf(actor) && hasDamage)) return null;
  const state = { rowId, actor, hasDamage, row, applied };

  const node = element("div", "gambeson-row");
  const needsUser = isOpen(rowId);
  if (needsUser) node.classList.add("gambeson-open");
  else if (row || applied) node.classList.add("gambeson-done");

  const drawDetails = () => {
    const tools = element(
      "div",
      "gambeson-adjustments gambeson-card-tools",
      game.user.isGM && removeButton(rowId),
      drawAddButton(),
    );
    return element("div", "gambeson-details", ...details(state), tools);
  };
  const toggle = detailsToggle(rowId, node, drawDetails);
  node.append(element("div", "gambeson-summary", toggle, ...badges(state), ...nextStep(state)));

  const warnings = allWarnings(state, needsUser);
  if (warnings.length) node.append(list("gambeson-warnings", warnings));
  if (needsUser && applied && game.user.isGM) {
    const dismiss = () => adjust(rowId, { stands: applied.id });
    const letStand = trackFocus(rowId, "stand", button(localize("Row.LetStand"), dismiss));
    node.querySelector(".gambeson-warnings li")?.append(" ", letStand);
  }
  if (expanded.has(expandedKey(rowId))) node.append(drawDetails());
  return node;
}

/**
 * Returns the row's own warnings, and those about protections that another module handles.
 * @param {RowState} state
 * @param {boolean} needsUser
 */
function allWarnings({ actor, applied, hasDamage, row, rowId }, needsUser) {
  const warnings = [...warningsOf(rowId)];
  if (needsUser && row && hasDamage && !applied) {
    const names = uncountedProtections(actor);
    if (names.length) warnings.push(localize("Row.NotCounted", { names: names.join(", ") }));
  }
  if (applied?.taken && applied.due != null && applied.due > applied.amount) {
    const { amount, due } = applied;
    warnings.push(localize("Row.TakenElsewhere", { amount: due - amount, due }));
  }
  return warnings;
}

/** @param {RowId} rowId */
function expandedKey(rowId) {
  return `${rowId.message.id} ${rowKey(rowId)}`;
}

/**
 * Draws the target's name as a button that opens and closes the row's details.
 * @param {RowId} rowId
 * @param {HTMLElement} rowNode
 * @param {() => HTMLElement} drawDetails
 */
function detailsToggle(rowId, rowNode, drawDetails) {
  const key = expandedKey(rowId);
  const name = nameOf(rowId.target);
  const toggle = element("button", { type: "button", className: "gambeson-target" }, name);
  toggle.title = localize("Row.Details", { name });
  toggle.ariaExpanded = String(expanded.has(key));
  toggle.addEventListener("click", () => {
    const opens = toggle.ariaExpanded !== "true";
    toggle.ariaExpanded = String(opens);
    if (opens) {
      expanded.add(key);
      rowNode.append(drawDetails());
    } else {
      expanded.delete(key);
      rowNode.querySelector(".gambeson-details")?.remove();
    }
  });
  return trackFocus(rowId, "details", toggle);
}

/**
 * Draws the verdict. A GM also gets a mark if the row would come out otherwise now.
 * @param {RowState} state
 */
function badges({ actor, applied, row }) {
  if (applied?.choices.is_typed) return [badge("typed", localize("Row.Typed"))];
  if (!row && applied) return [];
  if (!row) return [badge("warning", localize(isStale(actor) ? "Stale" : "Row.Unresolved"))];

  const isOutdated = game.user.isGM && row.is_outdated && !row.isCached && !applied;
  const mark =
    isOutdated &&
    element("span", { className: "gambeson-flag", title: localize("Row.Outdated") }, "!");
  const { save_state } = row.display;
  if (save_state && !applied) {
    const tone = save_state === "not_rolled" ? "threat" : "hit";
    return [mark, badge(tone, localize(`Row.SaveState.${save_state}`))];
  }
  const is = localize(`Row.Verdict.${row.verdict}`);
  if (!row.overruled || row.overruled === row.verdict) return [mark, badge(row.verdict, is)];
  const was = localize(`Row.Verdict.${row.overruled}`);
  return [mark, badge(row.verdict, localize("Row.Overruled", { was, is }))];
}

/**
 * @param {string} tone
 * @param {string} text
 */
function badge(tone, text) {
  return element("span", `gambeson-badge gambeson-${tone}`, text);
}

/**
 * Draws the end of the line: a button to roll, to apply, to type an amount or to undo.
 * @param {RowState} state
 */
function nextStep({ applied, row, rowId }) {
  if (applied) return appliedAmount(rowId, applied);
  if (!row || (row.isCached && row.display.is_waiting)) {
    return needsTyping(rowId) ? [typeButton(rowId, "next")] : [];
  }
  const die = row.display.die_to_roll;
  if (die) {
    const roll = () => requestAction(rowId, { roll: die.stored_as });
    const rollButton = button(die.label, roll, "gambeson-primary");
    rollButton.title = rollButton.ariaLabel = die.title;
    return [trackFocus(rowId, "next", rollButton)];
  }
  if (!isReadyToApply(rowId, row)) return [];
  const amount = amountInWords(row.taken, row.nonlethal);
  const label = element("span", {}, `${localize("Row.Apply")} `, ...amount);
  const applyButton = button(label, () => applyRow(rowId, row), "gambeson-primary");
  return [trackFocus(rowId, "next", applyButton)];
}

/**
 * Draws the damage that a row has applied, with Undo for a GM.
 * @param {RowId} rowId
 * @param {AppliedDamage} applied
 */
function appliedAmount(rowId, { amount, choices, id, nonlethal }) {
  const words = amountInWords(amount, nonlethal, choices.as_wounds);
  const prefix = forScreenReaders(`${localize("Row.Applied")} `);
  const label = element("span", "gambeson-applied", prefix, ...words);
  if (!game.user.isGM || !id) return [label];
  const undo = button(localize("Row.Undo"), () => requestAction(rowId, { undo: id }));
  return [label, trackFocus(rowId, "undo", undo)];
}

/**
 * Hides words from sight, because a row needs its room for the target's name.
 * @param {string} text
 */
function forScreenReaders(text) {
  return element("span", "gambeson-unseen", text);
}

/**
 * @param {number} amount
 * @param {number | null | undefined} nonlethal
 * @param {boolean | null} [asWounds]
 */
function amountInWords(amount, nonlethal, asWounds) {
  if (asWounds) return [`${amount} ${localize("Row.Wounds")}`];
  if (nonlethal && nonlethal >= amount) return [`${amount} ${localize("Row.Nonlethal")}`];
  const part = nonlethal ? ` ${localize("Row.PartNonlethal", { nonlethal })}` : "";
  return [`${amount} `, forScreenReaders(localize("Row.Damage")), part];
}

/** @param {RowState} state */
function details({ actor, applied, hasDamage, row, rowId }) {
  if (applied?.choices.is_typed) return [element("p", "gambeson-quiet", localize("Row.TypedHint"))];
  const steps = row && list("gambeson-steps", row.steps);
  if (applied) return [steps, adjustmentsMade(choicesOf(rowId))];
  if (row) return [steps, ...rowControls(rowId, row, hasDamage)];
  return [lastKnownDefenses(actor)];
}

/**
 * Draws a line that says how a row was adjusted before it was applied, if it was.
 * @param {RowRecord} choices
 */
function adjustmentsMade(choices) {
  const { defense_modifier: modifier, half_by: userId } = choices;
  const name =
    userId === HALVED_BY_SAVE ? localize("Row.Save") : game.users.get(userId ?? "")?.name;
  // The GM's Amount replaces the damage, so Half and Ignore DR had no effect on it.
  const isWorkedOut = choices.amount == null || choices.dialog != null;
  const adjustments = [
    modifier && localize("Row.Modified", { modifier: modifier > 0 ? `+${modifier}` : modifier }),
    choices.flat_footed && localize("Row.flat_footed"),
    isWorkedOut && choices.ignores_dr && localize("Row.ignores_dr"),
    isWorkedOut && choices.half && localize(name ? "Row.HalvedBy" : "Row.half", { name }),
  ].filter(Boolean);
  return adjustments.length > 0 && element("p", "gambeson-quiet", adjustments.join(" · "));
}
