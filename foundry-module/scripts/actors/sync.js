// Keeps the result in every actor's flag up to date. Only the writer does this, which is the one
// tab that may write to the world.

import { replacing, same } from "../common/data.js";
import { localize, notify, redraw } from "../common/dom.js";
import { actorAt, baseUuid, everyActorUuid, ID, tokenActorUuids } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { derivedOf, isNewerFormat, isStale, resultsBeingWritten } from "./derived.js";
import { inRequests } from "./payload.js";
import { actorToSync, worldSettings } from "./seen.js";

/** @typedef {Omit<DeriveResult, "error"> & {error?: Failure | null}} Result */

// A burst of edits ends after this much quiet, or at the latest after the longest wait.
const QUIET_MS = 200;
const LONGEST_WAIT_MS = 2000;
const BATCH_ACTORS = 25;
const BATCH_TEXT_LENGTH = 2_000_000;
const NOTICES_PER_RUN = 3;

/**
 * Sends actors to the daemon and stores their results. One request is under way at a time, so
 * replies cannot overtake each other. It emits `change` as the work goes on.
 */
class Sync extends EventTarget {
  /**
   * This says, by UUID, why an actor has no current result.
   * @type {Map<string, string>}
   */
  failures = new Map();
  /**
   * These UUIDs wait for a burst of edits to end.
   * @type {Set<string>}
   */
  #burst = new Set();
  /**
   * These UUIDs are to be sent: the latest burst first, and each base actor before its tokens.
   * @type {Set<string>}
   */
  #queue = new Set();
  #batchSize = BATCH_ACTORS;
  #running = false;
  #timer = 0;
  #lastEdit = -Infinity;
  #deadline = Infinity;
  #noticesLeft = NOTICES_PER_RUN;

  get isBusy() {
    return this.#running || this.#burst.size > 0;
  }

  /** This asks pf1 itself, because its setting stays on after an interrupted migration. */
  get isMigrating() {
    return game.system.id === "pf1" && pf1.migrations.isMigrating;
  }

  /**
   * Has these actors and their tokens derived again, or all if `uuids` is left out. The first edit
   * of a burst is sent at once, and the others together when the burst has ended.
   * @param {string[] | null} [uuids]
   */
  refresh(uuids) {
    if (!bridge.isWriter) return;
    const named = new Set(uuids);
    const all = uuids
      ? [...uuids, ...tokenActorUuids((token) => named.has(`Actor.${token.actorId}`))]
      : everyActorUuid();
    for (const uuid of all) {
      this.#queue.delete(uuid);
      this.#burst.add(uuid);
    }
    const now = performance.now();
    // This waits for a microtask, because one operation calls a hook for each of its documents.
    if (now - this.#lastEdit > QUIET_MS) queueMicrotask(() => this.#queueBurst());
    this.#lastEdit = now;
    this.#deadline = Math.min(this.#deadline, now + LONGEST_WAIT_MS);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#queueBurst(), Math.min(QUIET_MS, this.#deadline - now));
  }

  /**
   * Refreshes an actor in which something was created, updated or deleted with these options.
   * @param {Actor} actor
   * @param {AnyObject} options
   */
  changed(actor, options) {
    if (!bridge.isWriter) return;
    // Knowing our own write only saves a request: its result would be equal, and not be written.
    const isOurs = options[ID] && (this.failures.has(actor.uuid) || !isStale(actor));
    if (!isOurs) this.refresh([actor.uuid]);
  }

  /** Puts the burst at the head of the queue as its own batch, so no long sync holds it up. */
  #queueBurst() {
    clearTimeout(this.#timer);
    this.#deadline = Infinity;
    const bases = [...this.#burst]
      .map(baseUuid)
      .filter((uuid) => this.#burst.has(uuid) || this.#queue.has(uuid));
    const first = new Set([...bases, ...this.#burst]);
    this.#queue = new Set([...first, ...this.#queue]);
    this.#batchSize = Math.min(first.size, BATCH_ACTORS);
    this.#burst.clear();
    if (!this.#running) this.#run();
  }

  async #run() {
    this.#running = true;
    this.#noticesLeft = NOTICES_PER_RUN;
    try {
      // The end of a migration changes a pf1 setting, which refreshes everything.
      while (this.#queue.size && bridge.isWriter && !this.isMigrating) {
        // The batch is sent first, so that the daemon works while the page draws.
        const stored = this.#derive(this.#takeBatch());
        this.dispatchEvent(new Event("change"));
        await stored;
      }
    } finally {
      this.#queue.clear();
      this.#running = false;
      this.dispatchEvent(new Event("change"));
    }
  }

  #takeBatch() {
    /** @type {LiveActor[]} */
    const batch = [];
    let textLength = 0;
    for (const uuid of this.#queue) {
      if (batch.length === this.#batchSize || textLength > BATCH_TEXT_LENGTH) break;
      this.#queue.delete(uuid);
      const actor = actorAt(uuid);
      if (!actor) continue;
      const live = actorToSync(actor);
      batch.push(live);
      textLength += live.actor.length;
    }
    this.#batchSize = BATCH_ACTORS;
    return batch;
  }

  /**
   * Sends a batch to the daemon, and stores the results: first the base actors', then each token's.
   * @param {LiveActor[]} batch
   */
  async #derive(batch) {
    const role = bridge.role;
    /** @type {Map<string, Result>} */
    const results = new Map();
    for (const live of batch) {
      results.set(live.uuid, { uuid: live.uuid, error: bridge.sizeProblem(live) });
    }
    for (const actors of inRequests(batch.filter(({ uuid }) => !results.get(uuid)?.error))) {
      const reply = await bridge.request("derive", { settings: worldSettings(), actors });
      // Whoever is the writer next, this tab included, starts by sending everything.
      if (bridge.role !== role) return;
      const replies =
        "error" in reply ? actors.map(({ uuid }) => ({ uuid, ...reply })) : reply.results;
      for (const result of replies) results.set(result.uuid, result);
    }
    const isBase = (/** @type {Result} */ { uuid }) => uuid === baseUuid(uuid);
    await this.#store([...results.values()].filter(isBase));
    for (const result of results.values()) {
      if (!isBase(result) && bridge.role === role) await this.#store([result]);
    }
  }

  /**
   * Writes the results that differ from the stored ones. They must be those of world actors or of a
   * single token, because one update has one parent.
   * @param {Result[]} results
   */
  async #store(results) {
    const writes = results.flatMap((result) => {
      const actor = actorAt(result.uuid);
      // An actor that is queued again was edited after it was sent, so its result is outdated.
      if (!actor || this.#burst.has(actor.uuid) || this.#queue.has(actor.uuid)) return [];
      const stored = actor.flags[ID]?.derived;
      const wanted = this.#flagFor(actor, result);
      if (!wanted || same(stored, wanted) || bridge.role?.dry_run) return [];
      const update = { flags: { [ID]: { derived: replacing(stored, wanted) } } };
      return [{ actor, wanted, update }];
    });
    if (!writes.length) return;
    try {
      await write(writes);
    } catch (error) {
      console.error("Gambeson |", error);
      // Foundry refuses an update as a whole, so one bad actor must not cost the others theirs.
      if (writes.length > 1) {
        for (const result of results) await this.#store([result]);
      } else if (actorAt(writes[0].actor.uuid)) {
        this.#fail(writes[0].actor, localize("WriteRefused"));
      }
    }
  }

  /**
   * Returns what the actor's flag should become, or nothing if it must stay as it is.
   * @param {Actor} actor
   * @param {Result} result
   * @returns {Derived | null | undefined}
   */
  #flagFor(actor, { derived, error }) {
    if (error?.code === "unsupported") return null;
    if (isNewerFormat(actor)) {
      this.#fail(actor, localize("NewerFormat"));
      return null;
    }
    if (!error) {
      this.failures.delete(actor.uuid);
      return derived;
    }
    this.#fail(actor, error.message);
    // Without `seen`, the old numbers show as stale on every client.
    const old = derivedOf(actor);
    return old && { ...old, seen: null };
  }

  /**
   * Tells the GM of each reason once, and of only a few at a time. The control window lists all.
   * @param {Actor} actor
   * @param {string} reason
   */
  #fail(actor, reason) {
    const isNews = ![...this.failures.values()].includes(reason);
    if (isNews && this.#noticesLeft-- > 0) {
      notify("warn", localize("Failure", { name: actor.name, reason }));
    }
    this.failures.set(actor.uuid, reason);
  }
}

/**
 * Stores results in their actors. This tab's sheets show them before the server has answered.
 * @param {{actor: Actor, wanted: Derived, update: AnyObject}[]} writes
 */
async function write(writes) {
  const [first] = writes;
  // A sheet that is drawn again loses what is being typed into it, and the strip redraws itself.
  const options = { [ID]: true, render: false };
  // A token gets the whole result, because a difference would mix with its base's next result.
  const written = first.actor.isToken
    ? first.actor.update(first.update, { ...options, diff: false })
    : Actor.updateDocuments(
        writes.map(({ actor, update }) => ({ _id: actor.id, ...update })),
        options,
      );
  for (const { actor, wanted } of writes) resultsBeingWritten.set(actor, wanted);
  redraw();
  try {
    await written;
  } finally {
    for (const { actor } of writes) resultsBeingWritten.delete(actor);
  }
}

export const sync = new Sync();
