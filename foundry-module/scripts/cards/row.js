// One attack on one target, as a card shows it.

import { derivedOf, isStale } from "../actors/derived.js";
import { button, element, localize, notify } from "../common/dom.js";
import { tokenAt } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { recordOf } from "./referee.js";

/** @typedef {(action: RowAction) => Promise<void>} Act */

/**
 * @param {ChatMessage} message
 * @param {Row} row
 * @param {() => Promise<void>} resolveAgain
 */
export function resolvedRow(message, { entry, outcome, ruling, target }, resolveAgain) {
  const record = recordOf(message, entry.index, target);
  // The target may have changed since, even through this very hit. Today's outcome would mislead.
  if (record.applied != null) return appliedRow(target, record.applied, record.nonlethal);
  /** @type {Act} */
  const act = async (action) => {
    const isDone = await relay.ask("act", { ...action, messageId: message.id, index: entry.index, target });
    if (isDone) return;
    notify("warn", localize(isDone === false ? "Row.Changed" : "NoReply"));
    await resolveAgain();
  };
  const verdict = verdictOf(ruling, outcome);
  return frame(
    target,
    element("span", `gambeson-badge gambeson-${verdict.toLowerCase()}`, localize(`Row.${verdict}`)),
    element("ul", "gambeson-steps", ...outcome.steps.map((step) => element("li", {}, step))),
    adjustments(entry, record, act),
    nextStep(outcome, act),
  );
}

/**
 * With no answer from the daemon, what the flag says comes off the damage.
 * @param {ChatMessage} message
 * @param {CardEntry} entry
 * @param {string} target
 */
export function unresolvedRow(message, entry, target) {
  const actor = tokenAt(target)?.actor;
  if (!actor?.testUserPermission(game.user, "OWNER")) return null;
  const { applied, nonlethal } = recordOf(message, entry.index, target);
  if (applied != null) return appliedRow(target, applied, nonlethal);
  const derived = derivedOf(actor);
  if (!derived || !entry.facts.damage?.length) return null;
  const reduction = derived.card.reduction || localize("None");
  return frame(
    target,
    isStale(actor) && element("span", "gambeson-badge gambeson-warning", localize("Stale")),
    element("p", "gambeson-quiet", localize("Row.LastKnown", { reduction })),
  );
}

/**
 * @param {string} target
 * @param {number} amount
 * @param {RowRecord["nonlethal"]} nonlethal
 */
function appliedRow(target, amount, nonlethal) {
  return frame(target, element("span", "gambeson-badge", localize("Row.Applied", { damage: inWords(amount, nonlethal) })));
}

/**
 * @param {string} target
 * @param {HTMLElement | false} badge
 * @param {...(HTMLElement | null)} body
 */
function frame(target, badge, ...body) {
  const heading = element("div", "gambeson-heading", element("strong", {}, tokenAt(target)?.name), badge);
  return element("div", "gambeson-row", heading, ...body);
}

/**
 * @param {Ruling} ruling
 * @param {Outcome} outcome
 */
function verdictOf(ruling, outcome) {
  if (!outcome.hit) return ruling.misfire ? "Misfire" : "Miss";
  if (outcome.pending) return "Threat";
  return outcome.critical ? "Critical" : "Hit";
}

/**
 * @param {CardEntry} entry
 * @param {RowRecord} record
 * @param {Act} act
 */
function adjustments(entry, record, act) {
  const tick = (/** @type {"flat_footed" | "half"} */ key) => {
    const box = element("input", { type: "checkbox", checked: Boolean(record[key]) });
    box.addEventListener("change", () => act({ adjust: { [key]: box.checked } }));
    return element("label", {}, box, localize(`Row.${key}`));
  };
  const modifier = element("input", { type: "number", min: "-99", max: "99", value: String(record.defense_modifier ?? 0) });
  modifier.addEventListener("change", () => {
    if (modifier.reportValidity()) act({ adjust: { defense_modifier: Number(modifier.value) } });
  });
  const mayAim = game.user.isGM && Boolean(entry.facts.attack);
  return element(
    "div",
    "gambeson-adjustments",
    mayAim && element("label", { title: localize("Row.ModifierHint") }, localize("Row.Modifier"), modifier),
    mayAim && tick("flat_footed"),
    Boolean(entry.facts.damage?.length) && tick("half"),
  );
}

/**
 * @param {Outcome} outcome
 * @param {Act} act
 */
function nextStep({ pending, taken, taken_nonlethal }, act) {
  if (pending) return button(localize(`Row.Roll.${pending}`), () => act({ roll: pending }), "gambeson-primary");
  if (!taken) return null;
  return button(localize("Row.Apply", { damage: inWords(taken, taken_nonlethal) }), () => act({ apply: taken }), "gambeson-primary");
}

/**
 * @param {number} amount
 * @param {RowRecord["nonlethal"]} nonlethal
 */
function inWords(amount, nonlethal) {
  if (nonlethal && nonlethal < amount) return localize("Row.Mixed", { amount, nonlethal });
  return localize(nonlethal ? "Row.Nonlethal" : "Row.Damage", { amount });
}
