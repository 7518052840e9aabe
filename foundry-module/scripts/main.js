// The module's entry point. It registers the settings and connects Foundry's hooks to the rest.

import { awaitResult } from "./actors/derived.js";
import { noteEdit } from "./actors/seen.js";
import { sync } from "./actors/sync.js";
import { noteDialog, takeOverDamage } from "./cards/buttons.js";
import { recount, renderCount } from "./cards/count.js";
import { storeFacts } from "./cards/facts.js";
import * as log from "./cards/log.js";
import { act } from "./cards/perform.js";
import { resolve } from "./cards/resolution.js";
import { localize, notify, redraw } from "./common/dom.js";
import { actorOf, ID, tokenActorUuids } from "./common/world.js";
import { bridge } from "./connection/bridge.js";
import { election } from "./connection/election.js";
import { keepOffer } from "./connection/offer.js";
import { relay } from "./connection/relay.js";
import { report, rules } from "./connection/rule-services.js";
import { ControlWindow } from "./windows/control.js";
import { askWhenUnpaired } from "./windows/pairing.js";
import { renderPanel } from "./windows/panel.js";
import { askWhenRulesDiffer, RulesWindow } from "./windows/rules.js";

const NEWEST_TESTED_PF1 = 11;

Hooks.once("init", registerSettings);
Hooks.on("renderActorSheetPF", renderPanel);
Hooks.on("renderOseActorSheet", renderPanel);
Hooks.on("renderChatLog", renderCount);
Hooks.on("renderChatMessagePF", log.renderCard);
Hooks.on("preCreateChatMessage", storeFacts);
Hooks.on("createChatMessage", log.noteNewMessage);
Hooks.on("updateChatMessage", log.noteChangedMessage);
Hooks.on("deleteChatMessage", log.noteDeletedMessage);
Hooks.on("deleteChatMessage", recount);
Hooks.on("pf1ApplyDamageTargetOptions", noteDialog);

Hooks.once("ready", () => {
  followEdits();
  askWhenUnpaired();
  askWhenRulesDiffer();
  followConnection();
  if (game.system.id !== "pf1") return;
  warnOfUntestedPf1();
  takeOverDamage();
  // Foundry drew the chat log before the relay was ready to ask for its rows.
  log.refreshAllCards();
});

function registerSettings() {
  const labels = (/** @type {string} */ key) => ({
    name: `GAMBESON.${key}.Name`,
    hint: `GAMBESON.${key}.Hint`,
  });
  /** @type {(key: string, options: AnyObject) => void} */
  const register = (key, options) =>
    game.settings.register(ID, key, {
      scope: "world",
      config: false,
      type: String,
      default: "",
      ...options,
    });

  // Only client settings stay in this browser. World and user settings reach the players.
  const connection = { scope: "client", config: true, onChange: () => bridge.restart() };
  register("token", { ...labels("Token"), ...connection });
  register("address", { ...labels("Address"), ...connection, default: "ws://127.0.0.1:30100" });
  register("paused", {
    ...labels("Paused"),
    config: true,
    type: Boolean,
    default: false,
    onChange: () => {
      bridge.review();
      log.refreshAllCards();
    },
  });

  // The other settings are the module's own storage, which no user sees.
  register("variants", { type: Array, default: [], onChange: redraw });
  register("overrides", { type: Object, default: {} });
  register("rules", { onChange: followRules });
  register("turn", { onChange: () => election.review() });
  register("browser", { scope: "client" });
  register("toldOfPf1", { scope: "client", type: Number, default: NEWEST_TESTED_PF1 });

  const menu = { label: "GAMBESON.Control.Label", restricted: true };
  game.settings.registerMenu(ID, "rulesWindow", {
    ...labels("Rules"),
    ...menu,
    icon: "fa-solid fa-book",
    type: RulesWindow,
  });
  game.settings.registerMenu(ID, "control", {
    ...labels("Control"),
    ...menu,
    icon: "fa-solid fa-shield",
    type: ControlWindow,
  });
}

function warnOfUntestedPf1() {
  const version = parseInt(game.system.version);
  if (!game.user.isGM || !(version > game.settings.get(ID, "toldOfPf1"))) return;
  notify("warn", localize("Untested", { version, tested: NEWEST_TESTED_PF1 }), { permanent: true });
  game.settings.set(ID, "toldOfPf1", version);
}

/** Has results and cards refreshed whenever anything changes that a defense may depend on. */
function followEdits() {
  /** @type {(document: FoundryDocument, changes?: AnyObject, options?: AnyObject) => void} */
  const changed = (document, changes = {}, options = {}) => {
    const actor = actorOf(document);
    if (!actor) return;
    // Our own write of a result is no edit, unless another module has added changes to it.
    const isResult =
      options[ID] && Object.keys(changes).every((key) => ["_id", "_stats", "flags"].includes(key));
    if (!isResult) noteEdit(actor);
    sync.changed(actor, options);
    awaitResult(actor);
    redraw();
    log.refreshCardsAimedAt(actor);
  };
  for (const name of ["Actor", "Item", "ActiveEffect"]) {
    Hooks.on(`create${name}`, (document) => changed(document));
    Hooks.on(`update${name}`, changed);
    Hooks.on(`delete${name}`, (document) => changed(document));
  }
  Hooks.on("createToken", (token) => changed(token));
  Hooks.on("updateActorDelta", changed);
  Hooks.on("updateToken", (token, changes, options) => {
    if (["actorId", "actorLink", "delta"].some((key) => key in changes)) {
      changed(token, changes, options);
    }
  });
  // Tokens that arrive with an imported or copied scene have no hook of their own.
  Hooks.on("createScene", (scene) =>
    sync.refresh(tokenActorUuids((token) => token.parent === scene)),
  );
  for (const hook of ["createSetting", "updateSetting"]) {
    Hooks.on(hook, ({ key }) => {
      if (key.startsWith(`${game.system.id}.`)) sync.refresh();
    });
  }
  Hooks.on("deleteToken", () => {
    log.refreshCardsOnSight();
    recount();
  });
  Hooks.on("controlToken", log.followSelection);
}

function followRules() {
  bridge.compareRules(false);
  RulesWindow.news.dispatchEvent(new Event("change"));
}

/** Connects to the daemon, and has the rest of the module react when the connection changes. */
function followConnection() {
  const summarize = () =>
    JSON.stringify([bridge.isWriter, bridge.differences, bridge.role?.config_problem ?? null]);
  let announced = summarize();
  bridge.addEventListener("change", () => {
    keepOffer();
    sync.refresh();
    redraw();
    if (summarize() === announced) return election.review();
    announced = summarize();
    relay.announce();
  });
  election.listen(() => bridge.mayWrite && !bridge.role?.dry_run);
  election.addEventListener("change", () => {
    bridge.followElection();
    log.refreshAllCards();
  });
  relay.addEventListener("change", () => election.review());
  bridge.addEventListener("refresh", (event) =>
    sync.refresh(/** @type {CustomEvent} */ (event).detail),
  );
  sync.addEventListener("change", redraw);
  relay.addEventListener("change", log.refreshAllCards);
  relay.listen({
    resolve,
    act,
    rules,
    report,
    isDryRun: async () => Boolean(bridge.role?.dry_run),
    resync: async (_, user) => {
      if (user.isGM) sync.refresh();
      return user.isGM && bridge.isWriter;
    },
  });
  Hooks.on("userConnected", (user) => {
    bridge.review();
    election.review();
    if (user.isGM) log.refreshAllCards();
  });
  bridge.review();
}
