// One attack on one target, as one line: the target, the verdict, the amount and the next step.
// The working and the overrulings are behind the target's name.

import { derivedOf, isStale } from "../actors/derived.js";
import { button, element, list, localize } from "../common/dom.js";
import { lastKnownDefenses } from "../windows/amount.js";
import { adjust, applyRow, ask } from "./actions.js";
import { answers } from "./answers.js";
import { overrulings, removeButton, typeButton } from "./controls.js";
import { named } from "./focus.js";
import { choicesOf, landingOf, rowKey, SAVE } from "./records.js";
import { isOpen, isReadyToApply, needsTyping, warningsOf } from "./status.js";
import { notCounted } from "./suite.js";
import { actorOfTarget, hasAttackRoll, nameOf } from "./targets.js";

/** @type {Set<string>} the rows whose details this user has opened */
const expanded = new Set();

/**
 * @param {Place} place
 * @param {boolean} hasDamage
 * @param {() => HTMLElement | false} cardTool for the end of the details
 * @returns {HTMLElement | null} null if there is nothing to say
 */
export function drawRow(place, hasDamage, cardTool) {
  const actor = /** @type {Actor} */ (actorOfTarget(place.target));
  const [row, landing] = [answers.rowAt(place), landingOf(place)];
  if (!row && !landing && !(derivedOf(actor) && hasDamage)) return null;
  const needsUser = isOpen(place);
  const isDone = !needsUser && Boolean(row || landing);
  const uncounted = needsUser && row && hasDamage && !landing ? notCounted(actor) : [];
  const lostElsewhere = landing?.taken && landing.due != null ? landing.due - landing.amount : 0;
  const warnings = [
    ...warningsOf(place),
    ...(uncounted.length ? [localize("Row.NotCounted", { names: uncounted.join(", ") })] : []),
    ...(lostElsewhere > 0
      ? [localize("Row.TakenElsewhere", { amount: lostElsewhere, due: landing?.due })]
      : []),
  ];
  const node = element(
    "div",
    `gambeson-row${isDone ? " gambeson-done" : ""}${needsUser ? " gambeson-open" : ""}`,
  );
  const details = () => {
    const tools = element(
      "div",
      "gambeson-adjustments gambeson-card-tools",
      game.user.isGM && removeButton(place),
      cardTool(),
    );
    return element("div", "gambeson-details", ...detailsOf(place, row, landing, hasDamage), tools);
  };
  node.append(
    element(
      "div",
      "gambeson-summary",
      toggle(place, node, details),
      ...badges(place, row, landing),
      ...nextStep(place, row, landing),
    ),
  );
  if (warnings.length) node.append(list("gambeson-warnings", warnings));
  if (needsUser && landing && game.user.isGM) {
    const letStand = button(localize("Row.LetStand"), () => adjust(place, { stands: landing.id }));
    node.querySelector(".gambeson-warnings li")?.append(" ", named(place, "stand", letStand));
  }
  if (expanded.has(keyOf(place))) node.append(details());
  return node;
}

/** @param {Place} place */
function keyOf(place) {
  return `${place.message.id} ${rowKey(place)}`;
}

/**
 * @param {Place} place
 * @param {HTMLElement} row
 * @param {() => HTMLElement} details
 */
function toggle(place, row, details) {
  const [key, name] = [keyOf(place), nameOf(place.target)];
  const node = element(
    "button",
    {
      type: "button",
      className: "gambeson-target",
      title: localize("Row.Details", { name }),
      ariaExpanded: String(expanded.has(key)),
    },
    name,
  );
  node.addEventListener("click", () => {
    const opens = node.ariaExpanded !== "true";
    expanded[opens ? "add" : "delete"](key);
    node.ariaExpanded = String(opens);
    if (opens) row.append(details());
    else row.querySelector(".gambeson-details")?.remove();
  });
  return named(place, "details", node);
}

/**
 * @param {Place} place
 * @param {Row | undefined} row
 * @param {Landing | undefined} landing
 */
function badges(place, row, landing) {
  const badge = (/** @type {string} */ tone, /** @type {string} */ text) =>
    element("span", `gambeson-badge gambeson-${tone}`, text);
  if (landing?.choices.is_typed) return [badge("typed", localize("Row.Typed"))];
  if (!row) {
    const actor = /** @type {Actor} */ (actorOfTarget(place.target));
    return landing ? [] : [badge("warning", localize(isStale(actor) ? "Stale" : "Row.Unresolved"))];
  }
  if (!landing && row.verdict === "hit" && row.saved != null && !hasAttackRoll(place.message)) {
    const { save_roll, saved } = choicesOf(place);
    const state = row.saved ? "Made" : save_roll || saved === false ? "Failed" : "NotRolled";
    return [
      flag(row, landing),
      badge(state === "NotRolled" ? "threat" : "hit", localize(`Row.SaveState.${state}`)),
    ];
  }
  const [was, is] = [row.overruled ?? row.verdict, row.verdict].map((verdict) =>
    localize(`Row.Verdict.${verdict}`),
  );
  return [
    flag(row, landing),
    badge(row.verdict, was === is ? is : localize("Row.Overruled", { was, is })),
  ];
}

/**
 * Tells the GM that the row would come out otherwise if it were resolved again.
 * @param {Row} row
 * @param {Landing | undefined} landing
 */
function flag({ is_outdated, isFromEarlier }, landing) {
  const isFlagged = game.user.isGM && is_outdated && !isFromEarlier && !landing;
  return (
    isFlagged &&
    element("span", { className: "gambeson-flag", title: localize("Row.Outdated") }, "!")
  );
}

/**
 * @param {Place} place
 * @param {Row | undefined} row
 * @param {(Landing & {id?: string}) | undefined} landing
 */
function nextStep(place, row, landing) {
  if (landing) {
    const { amount, choices, id, nonlethal } = landing;
    const applied = element(
      "span",
      "gambeson-applied",
      unseen(`${localize("Row.Applied")} `),
      ...inWords(amount, nonlethal, choices.as_wounds),
    );
    return [
      applied,
      game.user.isGM &&
        Boolean(id) &&
        named(
          place,
          "undo",
          button(localize("Row.Undo"), () => ask(place, { undo: id })),
        ),
    ];
  }
  if (!row || (row.isFromEarlier && (row.pending || row.verdict === "waiting"))) {
    return needsTyping(place) ? [typeButton(place, "next")] : [];
  }
  const { pending } = row;
  if (pending) {
    const roll = button(
      localize(`Row.ShortRoll.${pending}`),
      () => ask(place, { roll: pending }),
      "gambeson-primary",
    );
    roll.title = roll.ariaLabel = localize(`Row.Roll.${pending}`);
    return [named(place, "next", roll)];
  }
  if (!isReadyToApply(place, row)) return [];
  const label = element(
    "span",
    {},
    `${localize("Row.Apply")} `,
    ...inWords(row.taken, row.nonlethal),
  );
  return [
    named(
      place,
      "next",
      button(label, () => applyRow(place, row), "gambeson-primary"),
    ),
  ];
}

/**
 * Words for screen readers alone, since a row needs its room for the target's name.
 * @param {string} text
 */
function unseen(text) {
  return element("span", "gambeson-unseen", text);
}

/**
 * @param {number} amount
 * @param {number | null | undefined} nonlethal
 * @param {boolean | null} [asWounds]
 */
function inWords(amount, nonlethal, asWounds) {
  const lead = `${amount} `;
  if (asWounds) return [lead + localize("Row.Wounds")];
  if (nonlethal && nonlethal >= amount) return [lead + localize("Row.Nonlethal")];
  return [
    lead,
    unseen(localize("Row.Damage")),
    nonlethal ? ` ${localize("Row.PartNonlethal", { nonlethal })}` : "",
  ];
}

/**
 * @param {Place} place
 * @param {Row | undefined} row
 * @param {Landing | undefined} landing
 * @param {boolean} hasDamage
 */
function detailsOf(place, row, landing, hasDamage) {
  if (landing?.choices.is_typed) return [element("p", "gambeson-quiet", localize("Row.TypedHint"))];
  const steps = row && list("gambeson-steps", row.steps);
  if (landing) return [steps, adjustmentsMade(choicesOf(place))];
  if (row) return [steps, ...overrulings(place, row, hasDamage)];
  return [lastKnownDefenses(/** @type {Actor} */ (actorOfTarget(place.target)))];
}

/** @param {RowRecord} choices of an applied row */
function adjustmentsMade({
  amount,
  defense_modifier: modifier,
  dialog,
  flat_footed,
  half,
  half_by,
  ignores_dr,
}) {
  const name = half_by === SAVE ? localize("Row.Save") : game.users.get(half_by ?? "")?.name;
  const isWorkedOut = amount == null || dialog != null;
  const made = [
    modifier && localize("Row.Modified", { modifier: modifier > 0 ? `+${modifier}` : modifier }),
    flat_footed && localize("Row.flat_footed"),
    isWorkedOut && ignores_dr && localize("Row.ignores_dr"),
    isWorkedOut && half && localize(name ? "Row.HalvedBy" : "Row.half", { name }),
  ].filter(Boolean);
  return made.length > 0 && element("p", "gambeson-quiet", made.join(" · "));
}
