// Keeps every actor's flag up to date, in the one tab that the daemon made the writer.

import { localize, notify, redraw } from "../common/dom.js";
import { replacing, same } from "../common/plain.js";
import { actorAt, baseUuid, everyActorUuid, ID, tokenActorUuids } from "../common/world.js";
import { bridge } from "../connection/bridge.js";
import { arriving, derivedOf, isNewerFormat, isStale } from "./derived.js";
import { inRequests } from "./payload.js";
import { actorToSync, worldSettings } from "./seen.js";

/** @typedef {Omit<DeriveResult, "error"> & {error?: Failure | null}} Result */

const QUIET_MS = 200;
const LONGEST_WAIT_MS = 2000;
const BATCH_ACTORS = 25;
const BATCH_CHARACTERS = 2_000_000;
const NOTICES_PER_RUN = 3;

/**
 * One request is under way at a time, so replies cannot overtake each other.
 * Emits `change` as the work goes on.
 */
class Sync extends EventTarget {
  /** @type {Map<string, string>} why an actor has no current result, by UUID */
  failures = new Map();
  /** @type {Set<string>} UUIDs that wait for a burst of edits to end */
  #burst = new Set();
  /** @type {Set<string>} UUIDs to send, the latest burst first, and each base before its tokens */
  #queue = new Set();
  #batchSize = BATCH_ACTORS;
  #running = false;
  #timer = 0;
  #lastEdit = -Infinity;
  #deadline = Infinity;
  #notices = 0;

  get isBusy() {
    return this.#running || this.#burst.size > 0;
  }

  /** By pf1's memory and not its setting, which stays on after an interrupted migration. */
  get isMigrating() {
    return game.system.id === "pf1" && pf1.migrations.isMigrating;
  }

  /**
   * The first edit of a burst goes at once, and the others together when it has ended.
   * @param {string[] | null} [uuids] every actor and token if left out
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
    // A microtask, because one operation calls a hook for each of its documents.
    if (now - this.#lastEdit > QUIET_MS) queueMicrotask(() => this.#release());
    this.#lastEdit = now;
    this.#deadline = Math.min(this.#deadline, now + LONGEST_WAIT_MS);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#release(), Math.min(QUIET_MS, this.#deadline - now));
  }

  /**
   * @param {Actor} actor in which anything was created, updated or deleted
   * @param {Stored} options of that operation
   */
  changed(actor, options) {
    if (!bridge.isWriter) return;
    // The marker only saves a request. Without it the result comes back equal and is not written.
    const isOurs = options[ID] && (this.failures.has(actor.uuid) || !isStale(actor));
    if (!isOurs) this.refresh([actor.uuid]);
  }

  /** Puts the burst at the head of the queue, and in a request of its own, so that no long sync holds it up. */
  #release() {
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
    this.#notices = 0;
    try {
      // The end of a migration changes a pf1 setting, which refreshes everything.
      while (this.#queue.size && bridge.isWriter && !this.isMigrating) {
        // Sent first, so that the daemon works while the page draws.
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
    let characters = 0;
    for (const uuid of this.#queue) {
      if (batch.length === this.#batchSize || characters > BATCH_CHARACTERS) break;
      this.#queue.delete(uuid);
      const actor = actorAt(uuid);
      if (!actor) continue;
      const live = actorToSync(actor);
      batch.push(live);
      characters += live.actor.length;
    }
    this.#batchSize = BATCH_ACTORS;
    return batch;
  }

  /** @param {LiveActor[]} batch */
  async #derive(batch) {
    const role = bridge.role;
    /** @type {Result[]} */
    const results = batch.map((live) => ({ uuid: live.uuid, error: bridge.sizeProblem(live) }));
    for (const actors of inRequests(batch.filter((_, index) => !results[index].error))) {
      const reply = await bridge.request("derive", { settings: worldSettings(), actors });
      // Whoever is the writer next, this tab included, starts by sending everything.
      if (bridge.role !== role) return;
      for (const result of results.filter(({ uuid }) =>
        actors.some((live) => live.uuid === uuid),
      )) {
        Object.assign(
          result,
          "error" in reply ? reply : reply.results.find(({ uuid }) => uuid === result.uuid),
        );
      }
    }
    const isBase = (/** @type {Result} */ { uuid }) => uuid === baseUuid(uuid);
    await this.#store(results.filter(isBase));
    for (const result of results) {
      if (!isBase(result) && bridge.role === role) await this.#store([result]);
    }
  }

  /**
   * Writes the results that differ from the flags shown.
   * @param {Result[]} results of world actors, or of one token: an update has one parent
   */
  async #store(results) {
    const writes = results.flatMap((result) => {
      const actor = actorAt(result.uuid);
      // Queued again means edited since it was sent, so this result is already out of date.
      if (!actor || this.#burst.has(actor.uuid) || this.#queue.has(actor.uuid)) return [];
      const stored = actor.flags[ID]?.derived;
      const wanted = this.#flagFor(actor, result);
      if (!wanted || same(stored, wanted) || bridge.role?.dry_run) return [];
      return [
        { actor, wanted, update: { flags: { [ID]: { derived: replacing(stored, wanted) } } } },
      ];
    });
    if (!writes.length) return;
    try {
      await write(writes);
    } catch (error) {
      console.error("Gambeson |", error);
      // Foundry refuses an update as a whole, so one bad actor must not cost the others theirs.
      if (writes.length > 1) for (const result of results) await this.#store([result]);
      else if (actorAt(writes[0].actor.uuid)) this.#fail(writes[0].actor, localize("WriteRefused"));
    }
  }

  /**
   * @param {Actor} actor
   * @param {Result} result
   * @returns {Derived | null | undefined} nothing if the flag must stay as it is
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
    if (isNews && this.#notices++ < NOTICES_PER_RUN)
      notify("warn", localize("Failure", { name: actor.name, reason }));
    this.failures.set(actor.uuid, reason);
  }
}

/**
 * This tab's sheets show the results meanwhile.
 * @param {{actor: Actor, wanted: Derived, update: Stored}[]} writes
 */
async function write(writes) {
  const [first] = writes;
  // A sheet that is drawn again loses what is being typed into it, and the strip redraws itself.
  const options = { [ID]: true, render: false };
  // A token gets the whole result. A mere difference would mix with its base's next one.
  const written = first.actor.isToken
    ? first.actor.update(first.update, { ...options, diff: false })
    : Actor.updateDocuments(
        writes.map(({ actor, update }) => ({ _id: actor.id, ...update })),
        options,
      );
  for (const { actor, wanted } of writes) arriving.set(actor, wanted);
  redraw();
  try {
    await written;
  } finally {
    for (const { actor } of writes) arriving.delete(actor);
  }
}

export const sync = new Sync();
