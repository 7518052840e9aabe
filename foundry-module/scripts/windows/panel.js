// The strip on an actor's sheet, drawn from its stored result.

import { isNewerFormat, readableBy } from "../actors/derived.js";
import { button, element, live, localize } from "../common/dom.js";
import { variantTitle } from "../connection/offer.js";
import { BreakdownWindow, statLine } from "./breakdown.js";
import { ControlWindow, statusLine } from "./control.js";
import { OverridesForm } from "./overrides.js";
import { RulesWindow } from "./rules.js";

/**
 * @param {{actor: Actor}} sheet
 * @param {HTMLElement | ArrayLike<HTMLElement>} html older sheets pass jQuery
 */
export function renderPanel({ actor }, html) {
  const root = html instanceof HTMLElement ? html : html[0];
  for (const old of root.querySelectorAll(".gambeson-panel")) old.remove();
  if (!game.user.isGM && !readableBy(game.user, actor)) return;
  // In ose the attributes fill their tab. In pf1 other blocks are called "defenses" too.
  if (game.system.id === "ose")
    root.querySelector('.tab[data-tab="attributes"]')?.prepend(live(() => strip(actor)));
  else
    for (const block of root.querySelectorAll(".defenses:has(.ac-cmd)"))
      block.after(live(() => strip(actor)));
}

/**
 * Not a `section`, which pf1 would stretch to the height of the tab.
 * @param {Actor} actor
 */
function strip(actor) {
  const shown = readableBy(game.user, actor);
  const explain = () => BreakdownWindow.open(actor);
  const count = shown?.warnings.length;
  const heading = element(
    "div",
    "gambeson-tools",
    element("strong", {}, shown ? variantTitle(shown.variant) : localize("Title")),
    shown?.isOutdated &&
      element(
        "span",
        { className: "gambeson-badge gambeson-warning", title: localize("Panel.StaleHint") },
        localize("Stale"),
      ),
    count
      ? button(localize("Panel.Warnings", { count }), explain, "gambeson-badge gambeson-warning")
      : null,
    game.user.isGM && button(statusLine(), () => ControlWindow.open(), "gambeson-connection"),
    game.user.isGM && button(localize("Rules.Name"), () => RulesWindow.open()),
    game.user.isGM && button(localize("Overrides.Open"), () => OverridesForm.open(actor)),
    shown && button(localize("Panel.Breakdown"), explain),
  );
  const absent = element(
    "p",
    "gambeson-quiet",
    localize(isNewerFormat(actor) ? "NewerFormat" : "Panel.NoResult"),
  );
  const className = `gambeson gambeson-panel${shown?.isOutdated ? " gambeson-stale" : ""}`;
  return element("div", className, heading, shown ? statLine(shown.figures) : absent);
}
