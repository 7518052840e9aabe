// The connection to the daemon. Only the active GM's tabs have one, and one of them is the writer,
// which alone stores results and applies damage.

import { same } from "../common/data.js";
import { localize, notify } from "../common/dom.js";
import { ID } from "../common/world.js";
import { election } from "./election.js";
import { remember, rememberedRules } from "./remembered.js";

const PROTOCOL = 2;
const REPLY_TIMEOUT_MS = 60_000;
const RETRY_MS = 5000;
const SYNCED_STATES = ["Connected", "OtherTab", "OtherComputer", "OtherGM", "OtherGMUnpaired"];

/**
 * Holds the connection and its state. It emits `change` when the state or the role changes, and
 * `refresh` when the daemon asks for actors.
 */
class Bridge extends EventTarget {
  /** The state is one of the keys under `State` in the language file. */
  state = "Connecting";
  /** @type {Role | null} */
  role = null;
  /**
   * These are the differences between the world's rules and the daemon's.
   * @type {RuleDifference[]}
   */
  differences = [];
  /**
   * This is the role that the daemon sent last. It becomes `role` once the rules are compared.
   * @type {Role | null}
   */
  #latestRole = null;
  /**
   * These are the daemon's rules, if the world is to remember them.
   * @type {string | null}
   */
  #toRemember = null;
  /** Comparisons of the rules are counted, so that the reply to an outdated one can be ignored. */
  #comparisons = 0;
  /** This is set while a GM's choice of the daemon's rules waits for its reply. */
  #prevails = false;
  /** @type {Socket | null} */
  #socket = null;
  /**
   * The GM has been warned of these states since the last connection.
   * @type {Set<string>}
   */
  #warnedOf = new Set();

  /** Whether this tab is the one that writes to the world. */
  get isWriter() {
    return this.mayWrite && (election.isMine || Boolean(this.role?.dry_run));
  }

  /**
   * Whether the daemon lets this tab write. Another computer of the same user may still be the
   * writer.
   */
  get mayWrite() {
    return Boolean(this.role?.writer && (this.role.dry_run || !this.differences.length));
  }

  /**
   * This is false if this tab knows that nobody writes results. It cannot see another user's
   * connection, and then assumes the best.
   */
  get mayBeSynced() {
    return SYNCED_STATES.includes(this.state) && Boolean(game.users.activeGM);
  }

  /** Connects or disconnects, as who is online and the settings now require. */
  review() {
    const obstacle = findObstacle();
    if (obstacle) {
      this.#close();
      this.#enter(obstacle);
      if (obstacle === "BadAddress") this.#warnOnce();
    } else if (!this.#socket) {
      this.#open();
    }
  }

  /**
   * Has the daemon compare its rules with those that the world remembers. `prevails` says that a GM
   * has changed or chosen the daemon's rules, which then replace the world's.
   * @param {boolean} prevails
   */
  async compareRules(prevails) {
    const role = this.#latestRole;
    const comparison = ++this.#comparisons;
    if (!role) return;
    this.#prevails ||= prevails;
    const reply = await this.request("agreement", {
      ...rememberedRules(),
      prevails: this.#prevails,
    });
    if (comparison !== this.#comparisons || role !== this.#latestRole) return;
    this.#prevails = false;
    if ("error" in reply) {
      setTimeout(() => this.compareRules(prevails), RETRY_MS);
      return;
    }
    const haveDifferencesChanged = !same(this.differences, reply.differences ?? []);
    this.differences = reply.differences ?? [];
    this.#toRemember = reply.to_remember ?? null;
    this.#enterRole(role, haveDifferencesChanged);
  }

  /** Updates the state after this user's browsers have elected another writer. */
  followElection() {
    if (this.role) this.#enterRole(this.role, false);
  }

  /** Starts afresh, after the address or the token has changed. */
  restart() {
    this.#close();
    this.#warnedOf.clear();
    this.review();
  }

  /**
   * Sends a request to the daemon. It never throws: a lost connection and a timeout come back as
   * errors like the daemon's own.
   * @template {keyof Exchanges} Event
   * @param {Event} event
   * @param {Exchanges[Event]["request"]} message
   * @returns {Promise<Exchanges[Event]["reply"] | {error: Failure}>}
   */
  async request(event, message) {
    /** @type {{error: Failure}} */
    const noReply = { error: { code: "offline", message: localize("NoReply") } };
    // Socket.IO would keep an offline message and send it, outdated, on reconnecting.
    if (!this.#socket?.connected) return noReply;
    try {
      return await this.#socket.timeout(REPLY_TIMEOUT_MS).emitWithAck(event, message);
    } catch {
      return noReply;
    }
  }

  /**
   * Returns an error if an actor is too large to send. Sending it would close the connection.
   * @param {LiveActor} live
   * @returns {Problem | null}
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

  /** Returns the state in words, with what to do about it. */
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
      if (!socket.active) setTimeout(() => this.#socket === socket && socket.connect(), RETRY_MS);
    };
    socket.on("role", (/** @type {Role} */ role) => {
      this.#warnedOf.clear();
      const { config_problem: problem } = role;
      if (problem && problem !== this.#latestRole?.config_problem) {
        notify("warn", localize("Rules.Problem", { problem }));
      }
      this.#latestRole = role;
      this.compareRules(this.isWriter);
    });
    socket.on("refresh", (/** @type {Refresh} */ { uuids }) => {
      // The daemon asks for every actor after its config was edited, so the rules may be new.
      if (!uuids) this.compareRules(this.isWriter);
      this.dispatchEvent(new CustomEvent("refresh", { detail: uuids }));
    });
    socket.on("connect_error", (/** @type {{data?: Problem}} */ { data }) => {
      this.#enter(likelyCause(address, data));
      if (this.state !== "BadToken") this.#warnOnce();
      retry();
    });
    socket.on("disconnect", () => {
      this.#latestRole = null;
      this.#enter("Connecting");
      retry();
    });
    this.#socket = socket;
    // A browser blocks this case with no error at all, so there is no point in waiting for one.
    this.#enter(needsTLS(address) ? "NeedsTLS" : "Connecting");
    if (needsTLS(address)) this.#warnOnce();
  }

  #close() {
    this.#socket?.off().disconnect();
    this.#socket = this.#latestRole = null;
  }

  /**
   * Takes on a role, and has the world remember the daemon's rules if they are new to it.
   * @param {Role} role
   * @param {boolean} haveDifferencesChanged
   */
  #enterRole(role, haveDifferencesChanged) {
    this.#enter(stateFor(role, this.differences.length > 0), role, haveDifferencesChanged);
    if (this.isWriter && !role.dry_run && this.#toRemember) remember(this.#toRemember);
  }

  /**
   * @param {string} state
   * @param {Role | null} [role]
   * @param {boolean} [haveDifferencesChanged]
   */
  #enter(state, role = null, haveDifferencesChanged = false) {
    if (state === this.state && role === this.role && !haveDifferencesChanged) return;
    if (!role) {
      this.differences = [];
      this.#prevails = false;
    }
    this.state = state;
    this.role = role;
    this.dispatchEvent(new Event("change"));
  }

  #warnOnce() {
    if (!this.#warnedOf.has(this.state)) notify("warn", this.describe());
    this.#warnedOf.add(this.state);
  }
}

/** Returns the state that keeps this tab from connecting, or null if there is none. */
function findObstacle() {
  if (game.settings.get(ID, "paused")) return "Paused";
  const isPaired = Boolean(game.settings.get(ID, "token").trim());
  if (!game.users.activeGM?.isSelf) {
    return isPaired && parseAddress() ? "OtherGM" : "OtherGMUnpaired";
  }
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
  if (election.isElsewhere && role.writer) return "OtherComputer";
  if (hasOtherRules) return "OtherRules";
  if (!role.writer) return "OtherTab";
  return election.isMine ? "Connected" : "Connecting";
}

/**
 * Guesses the state for a failed connection from the addresses of the page and the daemon, because
 * browsers give the same bare error for every failure.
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
