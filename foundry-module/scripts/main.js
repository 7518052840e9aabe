// The entry point: the settings, and which of Foundry's hooks leads where.

import { awaitResult } from "./actors/derived.js";
import { noteEdit } from "./actors/seen.js";
import { sync } from "./actors/sync.js";
import { storeFacts } from "./cards/attacks.js";
import { noteDialog, takeOverDamage } from "./cards/buttons.js";
import { recount, renderCount } from "./cards/count.js";
import * as log from "./cards/log.js";
import { act } from "./cards/referee.js";
import { resolve } from "./cards/resolution.js";
import { localize, notify, redraw } from "./common/dom.js";
import { actorOf, ID, tokenActorUuids } from "./common/world.js";
import { bridge } from "./connection/bridge.js";
import { keepOffer } from "./connection/offer.js";
import { relay } from "./connection/relay.js";
import { turn } from "./connection/turn.js";
import { ControlWindow } from "./windows/control.js";
import { askWhenUnpaired } from "./windows/pairing.js";
import { renderPanel } from "./windows/panel.js";
import { askWhenRulesDiffer, report, rules, RulesWindow } from "./windows/rules.js";

const NEWEST_TESTED_PF1 = 11;

Hooks.once("init", () => {
  const named = (/** @type {string} */ key) => ({
    name: `GAMBESON.${key}.Name`,
    hint: `GAMBESON.${key}.Hint`,
  });
  // Only client settings stay in this browser. World and user settings reach the players.
  const client = { scope: "client", config: true, type: String, onChange: () => bridge.restart() };
  game.settings.register(ID, "token", { ...named("Token"), ...client, default: "" });
  game.settings.register(ID, "address", {
    ...named("Address"),
    ...client,
    default: "ws://127.0.0.1:30100",
  });
  game.settings.register(ID, "paused", {
    ...named("Paused"),
    scope: "world",
    config: true,
    type: Boolean,
    default: false,
    onChange: () => {
      bridge.review();
      log.refreshAllCards();
    },
  });
  game.settings.register(ID, "variants", {
    scope: "world",
    config: false,
    type: Array,
    default: [],
    onChange: redraw,
  });
  game.settings.register(ID, "overrides", {
    scope: "world",
    config: false,
    type: Object,
    default: {},
  });
  game.settings.register(ID, "rules", {
    scope: "world",
    config: false,
    type: String,
    default: "",
    onChange: followRules,
  });
  game.settings.register(ID, "turn", {
    scope: "world",
    config: false,
    type: String,
    default: "",
    onChange: () => turn.review(),
  });
  game.settings.register(ID, "browser", {
    scope: "client",
    config: false,
    type: String,
    default: "",
  });
  game.settings.register(ID, "toldOfPf1", {
    scope: "client",
    config: false,
    type: Number,
    default: NEWEST_TESTED_PF1,
  });
  game.settings.registerMenu(ID, "rulesWindow", {
    ...named("Rules"),
    label: "GAMBESON.Control.Label",
    icon: "fa-solid fa-book",
    type: RulesWindow,
    restricted: true,
  });
  game.settings.registerMenu(ID, "control", {
    ...named("Control"),
    label: "GAMBESON.Control.Label",
    icon: "fa-solid fa-shield",
    type: ControlWindow,
    restricted: true,
  });
});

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
  // The chat log was drawn before anyone could be asked about it.
  log.refreshAllCards();
});

function warnOfUntestedPf1() {
  const version = parseInt(game.system.version);
  if (!game.user.isGM || !(version > game.settings.get(ID, "toldOfPf1"))) return;
  notify("warn", localize("Untested", { version, tested: NEWEST_TESTED_PF1 }), { permanent: true });
  game.settings.set(ID, "toldOfPf1", version);
}

function followEdits() {
  /** @type {(document: FoundryDocument, changes?: Stored, options?: Stored) => void} */
  const changed = (document, changes = {}, options = {}) => {
    const actor = actorOf(document);
    if (!actor) return;
    // Another module may have added to our write of a result.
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
    if (["actorId", "actorLink", "delta"].some((key) => key in changes))
      changed(token, changes, options);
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

function followConnection() {
  const news = () =>
    JSON.stringify([bridge.isWriter, bridge.differences, bridge.role?.config_problem ?? null]);
  let announced = news();
  bridge.addEventListener("change", () => {
    keepOffer();
    sync.refresh();
    redraw();
    if (news() === announced) return turn.review();
    announced = news();
    relay.announce();
  });
  turn.listen(() => bridge.mayWrite && !bridge.role?.dry_run);
  turn.addEventListener("change", () => {
    bridge.followTurn();
    log.refreshAllCards();
  });
  relay.addEventListener("change", () => turn.review());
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
    turn.review();
    if (user.isGM) log.refreshAllCards();
  });
  bridge.review();
}
