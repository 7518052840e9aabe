// The connection to the daemon. Only the active GM's tabs have one.

import { localize, notify } from "../common/dom.js";
import { same } from "../common/plain.js";
import { ID } from "../common/world.js";
import { remember, rememberedRules } from "./remembered.js";
import { turn } from "./turn.js";

const PROTOCOL = 2;
const REPLY_TIMEOUT_MS = 60_000;
const REFUSED_RETRY_MS = 5000;

/** Emits `change` when the state or the role changes, and `refresh` when the daemon asks for actors. */
class Bridge extends EventTarget {
  /** A key under `State` in the language file. */
  state = "Connecting";
  /** @type {Role | null} */
  role = null;
  /** @type {RuleDifference[]} between the world's rules and the daemon's */
  differences = [];
  /** @type {Role | null} the daemon's last word, which counts once the rules have been compared */
  #offered = null;
  /** @type {string | null} the daemon's rules, if the world is to remember them */
  #toRemember = null;
  #comparisons = 0;
  #prevails = false;
  /** @type {Socket | null} */
  #socket = null;
  /** @type {Set<string>} the troubles that the GM has been told of since the last connection */
  #told = new Set();

  /** Whether this tab is the one that writes to the world. */
  get isWriter() {
    return this.mayWrite && (turn.isMine || Boolean(this.role?.dry_run));
  }

  /** Whether it would be, but for another computer of the same user. */
  get mayWrite() {
    return Boolean(this.role?.writer && (this.role.dry_run || !this.differences.length));
  }

  /** False if this tab knows that nobody writes results. Another user's connection cannot be seen from here. */
  get mayBeSynced() {
    return (
      ["Connected", "OtherTab", "OtherComputer", "OtherGM", "OtherGMUnpaired"].includes(
        this.state,
      ) && Boolean(game.users.activeGM)
    );
  }

  /** Connects or disconnects, as who is online and the settings now require. */
  review() {
    const obstacle = findObstacle();
    if (obstacle) {
      this.#close();
      this.#enter(obstacle);
      if (obstacle === "BadAddress") this.#tellOnce();
    } else if (!this.#socket) {
      this.#open();
    }
  }

  /**
   * Has the daemon compare its rules with those that the world remembers.
   * @param {boolean} prevails whether a GM has changed or chosen the daemon's, which then count
   */
  async compareRules(prevails) {
    const [role, comparison] = [this.#offered, ++this.#comparisons];
    if (!role) return;
    this.#prevails ||= prevails;
    const reply = await this.request("agreement", {
      ...rememberedRules(),
      prevails: this.#prevails,
    });
    if (comparison !== this.#comparisons || role !== this.#offered) return;
    this.#prevails = false;
    if ("error" in reply)
      return void setTimeout(() => this.compareRules(prevails), REFUSED_RETRY_MS);
    const isNews = !same(this.differences, reply.differences ?? []);
    [this.differences, this.#toRemember] = [reply.differences ?? [], reply.to_remember ?? null];
    this.#enterRole(role, isNews);
  }

  /** For when this user's computers have settled whose turn it is. */
  followTurn() {
    if (this.role) this.#enterRole(this.role, false);
  }

  /** Starts afresh, after the address or the token has changed. */
  restart() {
    this.#close();
    this.#told.clear();
    this.review();
  }

  /**
   * Never throws: a lost connection and a timeout are errors like the daemon's own.
   * @template {keyof Exchanges} Event
   * @param {Event} event
   * @param {Exchanges[Event]["request"]} message
   * @returns {Promise<Exchanges[Event]["reply"] | {error: Failure}>}
   */
  async request(event, message) {
    // Socket.IO would keep an offline message and send it, outdated, on reconnecting.
    if (!this.#socket?.connected)
      return { error: { code: "offline", message: localize("NoReply") } };
    try {
      return await this.#socket.timeout(REPLY_TIMEOUT_MS).emitWithAck(event, message);
    } catch {
      return { error: { code: "offline", message: localize("NoReply") } };
    }
  }

  /**
   * @param {LiveActor} live
   * @returns {Problem | null} an oversized message would cost the connection, with no error
   */
  sizeProblem({ actor }) {
    const limit = this.role?.actor_limit ?? Infinity;
    // No UTF-16 unit takes more than three bytes, so most actors need no encoding.
    if (actor.length * 3 <= limit || new TextEncoder().encode(actor).length <= limit) return null;
    return {
      code: "too_large",
      message: localize("TooLarge", { megabytes: Math.round(limit / 2 ** 20) }),
    };
  }

  /** The state in words, with what to do about it. */
  describe(state = this.state) {
    const values = {
      address: game.settings.get(ID, "address"),
      gm: game.users.activeGM?.name,
      problem: this.role?.config_problem,
    };
    return localize(`State.${state}.Hint`, values);
  }

  #open() {
    const address = /** @type {URL} */ (parseAddress());
    const socket = io(address.origin, {
      // Left in the address, a proxy's path would be taken for a Socket.IO namespace.
      path: address.pathname.replace(/\/?$/, "/socket.io/"),
      transports: ["websocket"],
      forceNew: true,
      reconnectionDelay: 500,
      reconnectionDelayMax: 3000,
      auth: (/** @type {(hello: Hello) => void} */ send) => send(hello()),
    });
    // Socket.IO stops retrying once the daemon itself has refused or dropped us.
    const retry = () => {
      if (!socket.active)
        setTimeout(() => this.#socket === socket && socket.connect(), REFUSED_RETRY_MS);
    };
    socket.on("role", (/** @type {Role} */ role) => {
      this.#told.clear();
      const { config_problem: problem } = role;
      if (problem && problem !== this.#offered?.config_problem)
        notify("warn", localize("Rules.Problem", { problem }));
      this.#offered = role;
      this.compareRules(this.isWriter);
    });
    socket.on("refresh", (/** @type {Refresh} */ { uuids }) => {
      // Every actor is asked for when the config has been edited.
      if (!uuids) this.compareRules(this.isWriter);
      this.dispatchEvent(new CustomEvent("refresh", { detail: uuids }));
    });
    socket.on("connect_error", (/** @type {{data?: Problem}} */ { data }) => {
      this.#enter(likelyCause(address, data));
      if (this.state !== "BadToken") this.#tellOnce();
      retry();
    });
    socket.on("disconnect", () => {
      this.#offered = null;
      this.#enter("Connecting");
      retry();
    });
    this.#socket = socket;
    // A browser blocks this case with no error at all, so there is no point in waiting for one.
    this.#enter(needsTLS(address) ? "NeedsTLS" : "Connecting");
    if (needsTLS(address)) this.#tellOnce();
  }

  #close() {
    this.#socket?.off().disconnect();
    this.#socket = this.#offered = null;
  }

  /**
   * @param {Role} role
   * @param {boolean} isNews whether to tell of a change even if the state is the same
   */
  #enterRole(role, isNews) {
    this.#enter(stateFor(role, this.differences.length > 0), role, isNews);
    if (this.isWriter && !role.dry_run && this.#toRemember) remember(this.#toRemember);
  }

  /**
   * @param {string} state
   * @param {Role | null} [role]
   * @param {boolean} [isNews]
   */
  #enter(state, role = null, isNews = false) {
    if (state === this.state && role === this.role && !isNews) return;
    if (!role) [this.differences, this.#prevails] = [[], false];
    this.state = state;
    this.role = role;
    this.dispatchEvent(new Event("change"));
  }

  #tellOnce() {
    if (!this.#told.has(this.state)) notify("warn", this.describe());
    this.#told.add(this.state);
  }
}

/** Why this tab should not connect, if it should not. */
function findObstacle() {
  if (game.settings.get(ID, "paused")) return "Paused";
  const isPaired = Boolean(game.settings.get(ID, "token").trim());
  if (!game.users.activeGM?.isSelf)
    return isPaired && parseAddress() ? "OtherGM" : "OtherGMUnpaired";
  if (!isPaired) return "Unpaired";
  return parseAddress() ? null : "BadAddress";
}

function parseAddress() {
  try {
    const address = new URL(game.settings.get(ID, "address"));
    return /^(ws|http)s?:$/.test(address.protocol) ? address : null;
  } catch {
    return null;
  }
}

/** @returns {Hello} */
function hello() {
  return {
    token: game.settings.get(ID, "token").trim(),
    protocol: PROTOCOL,
    world: game.world.id,
    system: game.system.id,
    system_version: game.system.version,
  };
}

/**
 * @param {Role} role
 * @param {boolean} hasOtherRules
 */
function stateFor(role, hasOtherRules) {
  if (role.dry_run) return "DryRun";
  if (turn.isElsewhere && role.writer) return "OtherComputer";
  if (hasOtherRules) return "OtherRules";
  if (!role.writer) return "OtherTab";
  return turn.isMine ? "Connected" : "Connecting";
}

/**
 * Browsers give one bare error for every failure, so the two addresses are all there is to go on.
 * @param {URL} address
 * @param {Problem} [refusal]
 */
function likelyCause(address, refusal) {
  if (refusal) return refusal.code === "bad_token" ? "BadToken" : "BadVersion";
  if (needsTLS(address)) return "NeedsTLS";
  if (isLoopback(location)) return "Unreachable";
  return location.protocol === "https:" ? "Blocked" : "BlockedPlain";
}

/** @param {URL} address */
function needsTLS(address) {
  return (
    location.protocol === "https:" &&
    ["ws:", "http:"].includes(address.protocol) &&
    !isLoopback(address)
  );
}

/** @param {{hostname: string}} address */
function isLoopback({ hostname }) {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export const bridge = new Bridge();
