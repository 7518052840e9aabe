// The rows that this tab has been given. They stay when the daemon goes away.

import { ID } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { basisOf } from "./requests.js";
import { shownTargets } from "./targets.js";

/** Emits `change`, with the message as its detail, when an answer for a card has come. */
class Answers extends EventTarget {
  /** @type {WeakMap<ChatMessage, Row[]>} */
  #rows = new WeakMap();
  /** @type {WeakMap<ChatMessage, Promise<void>>} */
  #underWay = new WeakMap();
  /** @type {WeakMap<ChatMessage, Promise<void>>} */
  #next = new WeakMap();

  /** @param {ChatMessage} message */
  has(message) {
    return this.#rows.has(message);
  }

  /**
   * A row from before the daemon went away counts only while its choices are the same.
   * @param {Place} place
   */
  rowAt(place) {
    const row = this.#rows
      .get(place.message)
      ?.find(({ index, target }) => index === place.index && target === place.target);
    if (!row?.isFromEarlier) return row;
    return !game.settings.get(ID, "paused") && row.basis === basisOf(place, row.is_sneak_attack)
      ? row
      : undefined;
  }

  /**
   * Asks for a card's rows. A run of changes, as from Apply all, needs only one more request.
   * @param {ChatMessage} message
   * @returns {Promise<void>} settles once the rows are as new as this call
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
    const fresh =
      (targets.length && (await relay.ask("resolve", { messageId: message.id, targets }))) || [];
    const answered = new Set(fresh.map((row) => row.target));
    const earlier = (this.#rows.get(message) ?? []).filter((row) => !answered.has(row.target));
    this.#rows.set(message, [...fresh, ...earlier.map((row) => ({ ...row, isFromEarlier: true }))]);
    this.dispatchEvent(new CustomEvent("change", { detail: message }));
  }
}

export const answers = new Answers();
