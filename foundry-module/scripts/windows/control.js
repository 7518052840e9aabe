// What the GM sees of the connection, and the window with the world-wide actions.

import { deleteOverrides, removeResults } from "../actors/removal.js";
import { sync } from "../actors/sync.js";
import { button, element, localize, notify, PlainWindow } from "../common/dom.js";
import { actorAt, ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { relay } from "../connection/relay.js";

const HEALTHY = ["Connected", "OtherTab"];
const IDLE = ["Connecting", "DryRun", "OtherGM", "Paused"];

export function statusLine() {
  const tone = HEALTHY.includes(bridge.state) ? "healthy" : IDLE.includes(bridge.state) ? "idle" : "trouble";
  const text = localize(bridge.state === "Connected" && sync.isBusy ? "Syncing" : `State.${bridge.state}.Name`);
  return element("span", { className: `gambeson-status gambeson-${tone}`, title: bridge.describe() }, text);
}

/** Brings every open sheet and window up to date, without rendering them again. */
export function showStatus() {
  for (const old of document.querySelectorAll(".gambeson-status")) old.replaceWith(statusLine());
  for (const old of document.querySelectorAll(".gambeson-diagnosis")) old.replaceWith(diagnosis());
}

export function resyncButton() {
  return button(localize("Control.Resync"), async () => {
    const isBlocked = !HEALTHY.includes(bridge.state) && !["DryRun", "OtherGM"].includes(bridge.state);
    if (isBlocked) notify("warn", bridge.describe());
    else if (!(await relay.ask("resync", {}))) notify("warn", localize("NoReply"));
  });
}

function diagnosis() {
  const failures = [...sync.failures].flatMap(([uuid, reason]) => {
    const name = actorAt(uuid)?.name;
    return name ? [element("li", {}, localize("Failure", { name, reason }))] : [];
  });
  return element(
    "div",
    "gambeson-diagnosis",
    element("p", {}, bridge.describe()),
    element("ul", "gambeson-warnings", ...failures),
    bridge.state === "Paused"
      ? button(localize("Control.Resume"), () => game.settings.set(ID, "paused", false))
      : resyncButton(),
  );
}

export class ControlWindow extends PlainWindow {
  static DEFAULT_OPTIONS = { window: { title: "GAMBESON.Control.Name" } };

  async _renderHTML() {
    return element(
      "div",
      "gambeson gambeson-control",
      element("section", {}, statusLine(), diagnosis()),
      removal("Remove", removeResults),
      removal("Delete", deleteOverrides),
    );
  }
}

/**
 * @param {string} key of its strings
 * @param {() => Promise<number>} remove
 */
function removal(key, remove) {
  const title = localize(`${key}.Name`);
  const confirmed = async () => {
    const content = element("p", {}, localize(`${key}.Confirm`)).outerHTML;
    if (!(await foundry.applications.api.DialogV2.confirm({ window: { title }, content, rejectClose: false }))) return;
    notify("info", localize(`${key}.Done`, { count: await remove() }));
  };
  return element("section", {}, element("p", {}, localize(`${key}.Hint`)), button(title, confirmed));
}
