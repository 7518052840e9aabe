// Settles which browser writes, when the active GM is logged in on several computers.
//
// Each computer's daemon would make its own tab the writer. So a world setting names the browser
// whose turn it is, and Foundry's server puts rival claims in order. Foundry tells only of users
// who leave, not of browsers, so the others ask that browser whether it is still at work.

import { ID } from "../common/world.js";

const CHANNEL = `module.${ID}`;
const ANSWER_MS = 3000;
const ASK_AGAIN_MS = 2000;

/** Emits `change` when the turn has moved. */
class Turn extends EventTarget {
  /** Whether another browser of this user is at work. */
  isElsewhere = false;
  #wasMine = false;
  #canWrite = () => false;
  /** @type {((isAtWork: boolean) => void) | null} */
  #hear = null;
  #timer = 0;
  #reviews = 0;

  get isMine() {
    return game.settings.get(ID, "turn") === ownName();
  }

  /** @param {() => boolean} canWrite whether this tab's daemon lets it write */
  listen(canWrite) {
    this.#canWrite = canWrite;
    if (!game.settings.get(ID, "browser"))
      game.settings.set(ID, "browser", foundry.utils.randomID());
    game.socket.on(CHANNEL, ({ turn: word }, senderId) => {
      if (senderId !== game.user.id) return;
      if (word === "who" && this.isMine && canWrite()) say("mine");
      if (word === "mine") this.#hear?.(true);
    });
    this.review();
  }

  /** Takes the turn if this tab can write and no other browser does. */
  async review() {
    clearTimeout(this.#timer);
    const review = ++this.#reviews;
    const isOfThisUser = game.settings.get(ID, "turn").startsWith(`${game.user.id} `);
    const hasRival = Boolean(game.users.activeGM?.isSelf) && isOfThisUser && !this.isMine;
    if (hasRival && this.#wasMine) this.#settle(true);
    const isElsewhere = hasRival && (await this.#isRivalAtWork());
    if (review !== this.#reviews) return;
    this.#settle(isElsewhere);
    if (isElsewhere) this.#timer = setTimeout(() => this.review(), ASK_AGAIN_MS);
    else if (this.#canWrite() && !this.isMine) await game.settings.set(ID, "turn", ownName());
  }

  /** @param {boolean} isElsewhere */
  #settle(isElsewhere) {
    if (isElsewhere === this.isElsewhere && this.isMine === this.#wasMine) return;
    [this.isElsewhere, this.#wasMine] = [isElsewhere, this.isMine];
    this.dispatchEvent(new Event("change"));
  }

  /** @returns {Promise<boolean>} */
  #isRivalAtWork() {
    return new Promise((hear) => {
      this.#hear = hear;
      setTimeout(hear, ANSWER_MS, false);
      say("who");
    });
  }
}

function ownName() {
  return `${game.user.id} ${game.settings.get(ID, "browser")}`;
}

/** @param {"who" | "mine"} word */
function say(word) {
  game.socket.emit(CHANNEL, { turn: word }, { recipients: [game.user.id] });
}

export const turn = new Turn();
