// Keeps the rows that this tab has been given for each card. They stay when the daemon goes away,
// so that the table can go on applying them.

import { ID } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { fingerprintOf } from "./requests.js";
import { shownTargets } from "./targets.js";

/**
 * Asks for rows and keeps them. It emits `change`, with the message as its detail, when an answer
 * for a card has come.
 */
class Answers extends EventTarget {
  /** @type {WeakMap<ChatMessage, Row[]>} */
  #rows = new WeakMap();
  /**
   * This holds each card's request that is under way.
   * @type {WeakMap<ChatMessage, Promise<void>>}
   */
  #underWay = new WeakMap();
  /**
   * This holds each card's request that waits for the one under way.
   * @type {WeakMap<ChatMessage, Promise<void>>}
   */
  #next = new WeakMap();

  /** @param {ChatMessage} message */
  has(message) {
    return this.#rows.has(message);
  }

  /**
   * Returns a row, if there is one. A cached row counts only while its choices are the same.
   * @param {RowId} rowId
   */
  rowAt(rowId) {
    const row = this.#rows
      .get(rowId.message)
      ?.find(({ index, target }) => index === rowId.index && target === rowId.target);
    if (!row?.isCached) return row;
    if (game.settings.get(ID, "paused")) return undefined;
    return row.fingerprint === fingerprintOf(rowId, row.is_sneak_attack) ? row : undefined;
  }

  /**
   * Asks for a card's rows, and resolves once they are as new as this call. A run of changes, as
   * from Apply all, needs only one more request.
   * @param {ChatMessage} message
   * @returns {Promise<void>}
   */
  refresh(message) {
    const underWay = this.#underWay.get(message);
    if (!underWay) {
      const asked = this.#ask(message).finally(() => this.#underWay.delete(message));
      this.#underWay.set(message, asked);
      return asked;
    }
    const next =
      this.#next.get(message) ??
      underWay.then(() => {
        this.#next.delete(message);
        return this.refresh(message);
      });
    this.#next.set(message, next);
    return next;
  }

  /** @param {ChatMessage} message */
  async #ask(message) {
    const targets = shownTargets(message);
    const request = { messageId: message.id, targets };
    const fresh = targets.length ? ((await relay.ask("resolve", request)) ?? []) : [];
    const answered = new Set(fresh.map((row) => row.target));
    const earlier = (this.#rows.get(message) ?? []).filter((row) => !answered.has(row.target));
    this.#rows.set(message, [...fresh, ...earlier.map((row) => ({ ...row, isCached: true }))]);
    this.dispatchEvent(new CustomEvent("change", { detail: message }));
  }
}

export const answers = new Answers();
