// The entry point: the settings, and which of Foundry's hooks leads where.

import { awaitResult } from "./actors/derived.js";
import { noteEdit } from "./actors/seen.js";
import { sync } from "./actors/sync.js";
import { takeOverDamage } from "./cards/buttons.js";
import { refreshCards, refreshCardsAimedAt, renderCard, resetCards, resolveNewCard } from "./cards/card.js";
import { act } from "./cards/referee.js";
import { resolve } from "./cards/resolution.js";
import { redraw } from "./common/dom.js";
import { actorOf, ID, tokenActorUuids } from "./common/world.js";
import { bridge } from "./connection/bridge.js";
import { keepOffer } from "./connection/offer.js";
import { relay } from "./connection/relay.js";
import { ControlWindow } from "./windows/control.js";
import { askWhenUnpaired } from "./windows/pairing.js";
import { renderPanel } from "./windows/panel.js";
import { report, rules, RulesWindow } from "./windows/rules.js";

Hooks.once("init", () => {
  const named = (/** @type {string} */ key) => ({ name: `GAMBESON.${key}.Name`, hint: `GAMBESON.${key}.Hint` });
  // Only client settings stay in this browser. World and user settings reach the players.
  const client = { scope: "client", config: true, type: String, onChange: () => bridge.restart() };
  game.settings.register(ID, "token", { ...named("Token"), ...client, default: "" });
  game.settings.register(ID, "address", { ...named("Address"), ...client, default: "ws://127.0.0.1:30100" });
  game.settings.register(ID, "paused", {
    ...named("Paused"), scope: "world", config: true, type: Boolean, default: false, onChange: () => bridge.review(),
  });
  game.settings.register(ID, "variants", { scope: "world", config: false, type: Array, default: [], onChange: redraw });
  game.settings.register(ID, "overrides", { scope: "world", config: false, type: Object, default: {} });
  game.settings.registerMenu(ID, "rules", {
    ...named("Rules"), label: "GAMBESON.Control.Label", icon: "fa-solid fa-book", type: RulesWindow, restricted: true,
  });
  game.settings.registerMenu(ID, "control", {
    ...named("Control"), label: "GAMBESON.Control.Label", icon: "fa-solid fa-shield", type: ControlWindow, restricted: true,
  });
});

Hooks.on("renderActorSheetPF", renderPanel);
Hooks.on("renderOseActorSheet", renderPanel);
Hooks.on("renderChatMessagePF", renderCard);
Hooks.on("createChatMessage", resolveNewCard);
Hooks.on("pf1ApplyDamage", takeOverDamage);

Hooks.once("ready", () => {
  followEdits();
  askWhenUnpaired();
  followConnection();
  // The chat log was drawn before anyone could be asked about it.
  refreshCards();
});

function followEdits() {
  /** @type {(document: FoundryDocument, changes?: Stored, options?: Stored) => void} */
  const changed = (document, changes = {}, options = {}) => {
    const actor = actorOf(document);
    if (!actor) return;
    // Another module may have added to our write of a result.
    const isResult = options[ID] && Object.keys(changes).every((key) => ["_id", "_stats", "flags"].includes(key));
    if (!isResult) noteEdit(actor);
    sync.changed(actor, options);
    awaitResult(actor);
    redraw();
    refreshCardsAimedAt(actor);
  };
  for (const name of ["Actor", "Item", "ActiveEffect"]) {
    Hooks.on(`create${name}`, (document) => changed(document));
    Hooks.on(`update${name}`, changed);
    Hooks.on(`delete${name}`, (document) => changed(document));
  }
  Hooks.on("createToken", (token) => changed(token));
  Hooks.on("updateActorDelta", changed);
  Hooks.on("updateToken", (token, changes, options) => {
    if (["actorId", "actorLink", "delta"].some((key) => key in changes)) changed(token, changes, options);
  });
  // Tokens that arrive with an imported or copied scene have no hook of their own.
  Hooks.on("createScene", (scene) => sync.refresh(tokenActorUuids((token) => token.parent === scene)));
  for (const hook of ["createSetting", "updateSetting"]) {
    Hooks.on(hook, ({ key }) => {
      if (key.startsWith(`${game.system.id}.`)) sync.refresh();
    });
  }
  Hooks.on("deleteToken", () => refreshCards());
  Hooks.on("controlToken", () => refreshCards((card) => card.followsSelection));
}

function followConnection() {
  let wasWriter = false;
  bridge.addEventListener("change", () => {
    keepOffer();
    sync.refresh();
    redraw();
    if (bridge.isWriter !== wasWriter) relay.announce();
    wasWriter = bridge.isWriter;
  });
  bridge.addEventListener("refresh", (event) => sync.refresh(/** @type {CustomEvent} */ (event).detail));
  sync.addEventListener("change", redraw);
  relay.addEventListener("change", resetCards);
  relay.listen({
    resolve,
    act,
    rules,
    report,
    resync: async (_, user) => {
      if (user.isGM) sync.refresh();
      return user.isGM && bridge.isWriter;
    },
  });
  Hooks.on("userConnected", (user) => {
    bridge.review();
    if (user.isGM) resetCards();
  });
  bridge.review();
}
