// Shows a GM the state of the connection, and offers the actions that concern the whole world.

import { deleteOverrides, removeResults } from "../actors/removal.js";
import { sync } from "../actors/sync.js";
import { button, element, list, live, localize, notify, PlainWindow } from "../common/dom.js";
import { actorAt, ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { relay } from "../connection/relay.js";
import { PairingWindow, UNPAIRED } from "./pairing.js";
import { RulesWindow } from "./rules.js";

const HEALTHY = ["Connected", "OtherTab"];
const IDLE = ["Connecting", "DryRun", "Migrating", "OtherComputer", "OtherGM", "Paused"];

/**
 * Returns the bridge's state, unless a config mistake or a migration keeps a connection from
 * working.
 */
function state() {
  if (HEALTHY.includes(bridge.state) && bridge.role?.config_problem) return "ConfigMistake";
  return HEALTHY.includes(bridge.state) && sync.isMigrating ? "Migrating" : bridge.state;
}

/** Draws the state's name in a color that says how serious it is. */
export function statusLine() {
  let tone = "trouble";
  if (HEALTHY.includes(state())) tone = "healthy";
  if (IDLE.includes(state())) tone = "idle";
  return element(
    "span",
    { className: `gambeson-status gambeson-${tone}`, title: bridge.describe(state()) },
    localize(`State.${state()}.Name`),
  );
}

async function resync() {
  const isBlocked = state() === "Migrating" || !(bridge.mayBeSynced || state() === "DryRun");
  if (isBlocked) notify("warn", bridge.describe(state()));
  else if (!(await relay.ask("resync", {}))) notify("warn", localize("NoReply"));
}

/** Draws the state, the actors that have no result, and the buttons that may help. */
function diagnosis() {
  const failures = [...sync.failures].flatMap(([uuid, reason]) => {
    const name = actorAt(uuid)?.name;
    return name ? [localize("Failure", { name, reason })] : [];
  });
  return element(
    "section",
    {},
    statusLine(),
    element("p", {}, sync.isBusy ? localize("Syncing") : bridge.describe(state())),
    list("gambeson-warnings", failures),
    UNPAIRED.includes(state()) && button(localize("Pairing.Open"), () => PairingWindow.open()),
    state() === "OtherRules" && button(localize("Rules.Choose"), () => RulesWindow.open()),
    state() === "Paused"
      ? button(localize("Control.Resume"), () => game.settings.set(ID, "paused", false))
      : button(localize("Control.Resync"), resync),
  );
}

export class ControlWindow extends PlainWindow {
  static DEFAULT_OPTIONS = { window: { title: "GAMBESON.Control.Name" } };

  async _renderHTML() {
    return element(
      "div",
      "gambeson gambeson-control",
      live(diagnosis),
      removalSection("Remove", removeResults),
      removalSection("Delete", deleteOverrides),
    );
  }
}

/**
 * Draws a button that removes something after asking. Its texts are under `key` in the language
 * file.
 * @param {string} key
 * @param {() => Promise<number>} remove
 */
function removalSection(key, remove) {
  const title = localize(`${key}.Name`);
  const confirmAndRemove = async () => {
    const content = element("p", {}, localize(`${key}.Confirm`)).outerHTML;
    const dialog = { window: { title }, content, rejectClose: false };
    const isConfirmed = await foundry.applications.api.DialogV2.confirm(dialog);
    if (isConfirmed) notify("info", localize(`${key}.Done`, { count: await remove() }));
  };
  return element(
    "section",
    {},
    element("p", {}, localize(`${key}.Hint`)),
    button(title, confirmAndRemove),
  );
}
