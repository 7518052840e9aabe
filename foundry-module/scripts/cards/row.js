// One attack on one target, as a card shows it to the target's owner.

import { derivedOf, isStale } from "../actors/derived.js";
import { button, element, list, localize } from "../common/dom.js";
import { tokenAt } from "../common/world.js";
import { lastKnown } from "./allowances.js";
import { ask, numberField, tick, verdictField } from "./controls.js";
import { choicesOf, landingOf, SAVE } from "./records.js";

/**
 * @param {Place} place
 * @param {Row | undefined} row none without an answer from the daemon
 * @param {ReadCard} read
 * @param {EntryFacts} entry
 */
export function drawRow(place, row, read, entry) {
  const actor = /** @type {Actor} */ (tokenAt(place.target)?.actor);
  const landing = landingOf(place);
  const choices = choicesOf(place);
  const hasDamage = Boolean(entry.damage?.length);
  const frame = (/** @type {HTMLElement | false | undefined} */ badge, /** @type {(HTMLElement | false | null | undefined)[]} */ ...body) => (
    element("div", "gambeson-row", element("div", "gambeson-heading", element("strong", {}, tokenAt(place.target)?.name), badge), ...body)
  );
  const badge = row && element("span", `gambeson-badge gambeson-${row.verdict}`, localize(`Row.Verdict.${row.verdict}`));
  const steps = row && list("gambeson-steps", row.steps);
  if (landing) return frame(badge, steps, adjustmentsMade(choices), applied(place, landing));
  if (row) return frame(badge, steps, ...controls(place, row, choices, hasDamage));
  if (!derivedOf(actor) || !hasDamage) return null;
  return frame(
    isStale(actor) && element("span", "gambeson-badge gambeson-warning", localize("Stale")),
    element("p", "gambeson-quiet", localize("Row.LastKnown", { reduction: lastKnown(place, read, choices).words || localize("None") })),
  );
}

/**
 * @param {Place} place
 * @param {Row} row
 * @param {RowRecord} choices
 * @param {boolean} hasDamage
 */
function controls(place, { is_outdated, nonlethal, pending, taken, verdict }, choices, hasDamage) {
  const { isGM } = game.user;
  const isHarmful = hasDamage && !["miss", "misfire"].includes(verdict);
  const amount = isGM && isHarmful && !pending
    && numberField(place, "amount", { min: "0", max: "99999", placeholder: String(taken), value: String(choices.amount ?? "") });
  // A number that was typed a moment ago is what the GM means, though the button does not say so yet.
  const apply = () => ask(place, { apply: Number((amount && amount.querySelector("input")?.value) || taken) });
  const again = () => button(localize("Row.ResolveAgain"), () => ask(place, { adjust: { kept: null } }));
  return [
    element(
      "div",
      "gambeson-adjustments",
      isGM && verdictField(place, choices.verdict),
      isHarmful && tick(place, "half", choices.half),
      isHarmful && isGM && tick(place, "ignores_dr", choices.ignores_dr),
      amount,
    ),
    isGM && is_outdated && element("div", "gambeson-heading", element("small", {}, localize("Row.Outdated")), again()),
    pending && button(localize(`Row.Roll.${pending}`), () => ask(place, { roll: pending }), "gambeson-primary"),
    taken > 0 && button(localize("Row.Apply", { damage: inWords(taken, nonlethal) }), apply, "gambeson-primary"),
  ];
}

/** @param {RowRecord} choices */
function adjustmentsMade({ defense_modifier: modifier, flat_footed, half, half_by, ignores_dr }) {
  const name = half_by === SAVE ? localize("Row.Save") : game.users.get(half_by ?? "")?.name;
  const made = [
    modifier && localize("Row.Modified", { modifier: modifier > 0 ? `+${modifier}` : modifier }),
    flat_footed && localize("Row.flat_footed"),
    ignores_dr && localize("Row.ignores_dr"),
    half && localize(name ? "Row.HalvedBy" : "Row.half", { name }),
  ].filter(Boolean);
  return made.length > 0 && element("p", "gambeson-quiet", made.join(" · "));
}

/**
 * @param {Place} place
 * @param {Landing & {id?: string}} landing
 */
function applied(place, { amount, id, nonlethal }) {
  return element(
    "div",
    "gambeson-heading gambeson-applied",
    element("strong", {}, localize("Row.Applied", { damage: inWords(amount, nonlethal) })),
    game.user.isGM && Boolean(id) && button(localize("Row.Undo"), () => ask(place, { undo: id })),
  );
}

/**
 * @param {number} amount
 * @param {Landing["nonlethal"]} nonlethal
 */
function inWords(amount, nonlethal) {
  if (nonlethal && nonlethal < amount) return localize("Row.Mixed", { amount, nonlethal });
  return localize(nonlethal ? "Row.Nonlethal" : "Row.Damage", { amount });
}
