// Draws the strip on an actor's sheet, which shows the numbers of its stored result.

import { isNewerFormat, readableBy } from "../actors/derived.js";
import { button, element, live, localize } from "../common/dom.js";
import { variantTitle } from "../connection/offer.js";
import { BreakdownWindow, statLine } from "./breakdown.js";
import { ControlWindow, statusLine } from "./control.js";
import { OverridesForm } from "./overrides-form.js";
import { RulesWindow } from "./rules.js";

/**
 * Adds the strip to a sheet that Foundry has rendered. Older sheets pass jQuery as `html`.
 * @param {{actor: Actor}} sheet
 * @param {HTMLElement | ArrayLike<HTMLElement>} html
 */
export function renderPanel({ actor }, html) {
  const root = html instanceof HTMLElement ? html : html[0];
  for (const old of root.querySelectorAll(".gambeson-panel")) old.remove();
  if (!game.user.isGM && !readableBy(game.user, actor)) return;
  const liveStrip = () => live(() => strip(actor));
  if (game.system.id === "ose") {
    // The attributes fill their tab, so the strip would be out of sight below them.
    root.querySelector('.tab[data-tab="attributes"]')?.prepend(liveStrip());
  } else {
    // pf1 calls other blocks "defenses" too.
    for (const block of root.querySelectorAll(".defenses:has(.ac-cmd)")) block.after(liveStrip());
  }
}

/**
 * Draws the strip. It is a `div`, because pf1 would stretch a `section` to the height of the tab.
 * @param {Actor} actor
 */
function strip(actor) {
  const shown = readableBy(game.user, actor);
  const explain = () => BreakdownWindow.open(actor);
  const warningCount = shown?.warnings.length;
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
    warningCount
      ? button(
          localize("Panel.Warnings", { count: warningCount }),
          explain,
          "gambeson-badge gambeson-warning",
        )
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
