// A stand-in for Foundry's page: the API of types/foundry.d.ts and no more. It loads the real module.

import { onButton } from "./damage.js";
import {
  ActorDocument,
  collection,
  documentClasses,
  documentsOf,
  find,
  Message,
  mirror,
} from "./documents.js";
import {
  ApplicationV2,
  chat,
  DialogV2,
  notifications,
  popOutLog,
  renderLog,
  renderMessage,
  renderSheet,
  renderSheetsOf,
} from "./interface.js";
import { installSuite } from "./suite.js";

const MODULE = "/modules/gambeson";
const PF1_SETTINGS = {
  coinWeight: 50,
  migrating: false,
  obscureInlineRolls: false,
  units: "imperial",
  useFractionalBaseBonuses: false,
  weightUnits: "default",
  woundsAndVigor: false,
};

const fetchJson = async (path) => (await fetch(`${MODULE}/${path}`)).json();
const manifest = await fetchJson("module.json");
const strings = await fetchJson(manifest.languages[0].path);
const userId = new URLSearchParams(location.search).get("user");
const socket = new WebSocket(`ws://127.0.0.1:${location.port}/socket?user=${userId}`);
const hooks = new Map();
const channels = new Map();
const replies = new Map();
const registered = new Map();
let worldSettings;

/** What the tests steer and watch. The module never sees it. */
globalThis.standin = {
  /** The results of the next rolls. */
  dice: [],
  rolled: [],
  /** Each connection opened to the daemon, and each request sent there. */
  connections: [],
  sent: [],
  /** While this is a pending promise, the daemon's replies wait for it. */
  gate: null,
  held: 0,
  menus: new Map(),
  modules: new Map(),
  /** The tokens that this user has targeted. */
  targeted: [],
  find,
  popOutLog,
  renderSheet,
  /** Posts a message from this tab, which alone hears of it beforehand. */
  post(source) {
    const message = new Message("ChatMessage.unsaved", null).take({ source });
    Hooks.callAll("preCreateChatMessage", message, source, {}, game.user.id);
    return standin.request("create", "ChatMessage", null, message.source);
  },
  request(operation, ...args) {
    const ticket = replies.size;
    socket.send(JSON.stringify({ ticket, operation, arguments: args }));
    return new Promise((resolve, reject) => {
      replies.set(ticket, ({ error, uuid }) => (error ? reject(new Error(error)) : resolve(uuid)));
    });
  },
  select(uuids) {
    canvas.tokens.controlled = uuids.map((uuid) => ({ document: find(uuid) }));
    Hooks.callAll("controlToken");
  },
};

const realIo = io;
globalThis.io = (address, options) => {
  const connection = realIo(address, options);
  const emitWithAck = connection.emitWithAck.bind(connection);
  connection.emitWithAck = async (event, message) => {
    const { actors, card, settings: worldRules } = message;
    standin.sent.push({
      event,
      card: card && JSON.parse(JSON.stringify(card)),
      settings: worldRules,
      uuids: actors?.map(({ uuid }) => uuid),
    });
    const reply = await emitWithAck(event, message);
    // Tests hold the replies to work, which starts only once the rules have been compared.
    if (event === "agreement") return reply;
    standin.held++;
    await standin.gate;
    standin.held--;
    return reply;
  };
  const record = { address, path: options.path, failures: 0 };
  connection.on("connect_error", () => record.failures++);
  standin.connections.push(record);
  return connection;
};

function localize(key) {
  const text = key.split(".").reduce((group, name) => group?.[name], strings);
  if (typeof text !== "string" && key.startsWith("GAMBESON."))
    throw new Error(`No string for ${key}`);
  return text ?? key;
}

const settings = {
  settings: registered,
  register(namespace, key, options) {
    for (const text of [options.name, options.hint]) if (text) localize(text);
    registered.set(`${namespace}.${key}`, options);
  },
  registerMenu: (namespace, key, options) => standin.menus.set(localize(options.name), options),
  get(namespace, key) {
    const id = `${namespace}.${key}`;
    const setting = registered.get(id);
    if (!setting) throw new Error(`${id} is not a registered game setting`);
    return (
      (setting.scope === "client" ? JSON.parse(localStorage.getItem(id)) : worldSettings[id]) ??
      setting.default
    );
  },
  async set(namespace, key, value) {
    const id = `${namespace}.${key}`;
    if (registered.get(id).scope !== "client") return standin.request("set_setting", id, value);
    localStorage.setItem(id, JSON.stringify(value));
    return registered.get(id).onChange?.(value);
  },
};

Object.assign(globalThis, {
  Actor: ActorDocument,
  canvas: { tokens: { controlled: [] } },
  CONFIG: { Actor: { documentClasses } },
  foundry: {
    applications: { api: { ApplicationV2, DialogV2 } },
    utils: { randomID: () => Math.random().toString(36).slice(2) },
  },
  pf1: {
    migrations: { isMigrating: false },
    registry: { materials: new Map([["mithral", { treatedAs: "alchemicalSilver" }]]) },
    utils: { chat: { onButton } },
  },
  ui: { chat, notifications },
  Hooks: {
    on: (hook, listener) => hooks.set(hook, [...(hooks.get(hook) ?? []), listener]),
    once: (hook, listener) => Hooks.on(hook, listener),
    callAll: (hook, ...args) => hooks.get(hook)?.forEach((listener) => listener(...args)),
  },
  Roll: class {
    constructor(formula) {
      this.formula = formula;
    }

    async evaluate() {
      standin.rolled.push(this.formula);
      return Object.assign(this, { total: standin.dice.shift() });
    }
  },
});

async function start(world) {
  const users = world.users.map((user) => ({ ...user, isSelf: user.id === userId }));
  worldSettings = world.settings;
  globalThis.game = {
    actors: documentsOf("Actor"),
    items: documentsOf("Item"),
    messages: documentsOf("ChatMessage"),
    modules: standin.modules,
    scenes: documentsOf("Scene"),
    user: users.find((user) => user.isSelf),
    users: {
      ...collection(users),
      get activeGM() {
        return users.find((user) => user.isGM && user.active) ?? null;
      },
    },
    system: { id: world.system, version: world.version },
    world: { id: "test-world" },
    i18n: {
      localize,
      format: (key, values) => localize(key).replace(/{(\w+)}/g, (_, name) => values[name]),
    },
    settings,
    socket: {
      emit: (channel, packet, options = {}) =>
        manifest.socket && standin.request("relay", channel, packet, options),
      on: (channel, listener) =>
        channels.set(channel, [...(channels.get(channel) ?? []), listener]),
    },
  };
  if (world.system === "pf1") {
    for (const [key, value] of Object.entries(PF1_SETTINGS))
      settings.register("pf1", key, { scope: "world", default: value });
    registered.get("pf1.migrating").onChange = (value) => (pf1.migrations.isMigrating = value);
  }
  for (const path of manifest.styles) {
    const style = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href: `${MODULE}/${path}`,
    });
    await new Promise((resolve) => document.head.append(Object.assign(style, { onload: resolve })));
  }
  await import(`${MODULE}/${manifest.esmodules[0]}`);
  Hooks.callAll("init");
  mirror(world.snapshots);
  if (world.hasSuite) installSuite(ActorDocument);
  renderLog(document.querySelector("#chat"));
  Hooks.callAll("ready");
  standin.module = {
    ...(await import(`${MODULE}/scripts/connection/bridge.js`)),
    ...(await import(`${MODULE}/scripts/actors/sync.js`)),
  };
}

/** Documents change first; then hooks fire, on every client. */
function applyChange({ changes, hook, options, snapshots, userId: author, uuid }) {
  const before = find(uuid);
  mirror(snapshots);
  const document = find(uuid) ?? before;
  Hooks.callAll(hook, document, ...(hook.startsWith("update") ? [changes] : []), options, author);
  if (options.render !== false) renderSheetsOf(Object.keys(snapshots));
  if (document.documentName === "ChatMessage") renderMessage(document);
}

function receive(message) {
  if (message.world) return start(message.world);
  if (message.snapshots) return applyChange(message);
  // Not returned: the listener may wait for a later message.
  if (message.channel)
    return void channels
      .get(message.channel)
      ?.forEach((listener) => listener(message.packet, message.userId));
  if (message.presence) {
    return Hooks.callAll(
      "userConnected",
      Object.assign(game.users.get(message.presence), { active: message.connected }),
      message.connected,
    );
  }
  if (!message.setting) return replies.get(message.ticket)(message);
  const { key, value } = message.setting;
  worldSettings[key] = value;
  registered.get(key)?.onChange?.(value);
  return Hooks.callAll(message.hook, message.setting);
}

let inbox = Promise.resolve();
socket.addEventListener("message", ({ data }) => {
  inbox = inbox.then(() => receive(JSON.parse(data))).catch(reportError);
});
