// Elects the browser that writes, when the active GM is logged in on several computers.
//
// Each computer's daemon would make its own tab the writer. So the world setting `turn` names the
// elected browser, and Foundry's server puts rival claims in order. Foundry tells only of users who
// leave and not of browsers, so the other browsers ask the elected one whether it still writes.

import { ID } from "../common/world.js";

const CHANNEL = `module.${ID}`;
const ANSWER_MS = 3000;
const ASK_AGAIN_MS = 2000;

/** Tracks which browser is elected, and emits `change` when that is another one. */
class Election extends EventTarget {
  /** Whether another browser of this user is the writer. */
  isElsewhere = false;
  #wasElected = false;
  #canWrite = () => false;
  /** @type {((isWriting: boolean) => void) | null} */
  #resolveQuestion = null;
  #timer = 0;
  #reviews = 0;

  get isMine() {
    return game.settings.get(ID, "turn") === browserName();
  }

  /**
   * Starts to answer rivals. `canWrite` says whether this tab's daemon lets it write.
   * @param {() => boolean} canWrite
   */
  listen(canWrite) {
    this.#canWrite = canWrite;
    if (!game.settings.get(ID, "browser")) {
      game.settings.set(ID, "browser", foundry.utils.randomID());
    }
    game.socket.on(CHANNEL, ({ turn: word }, senderId) => {
      if (senderId !== game.user.id) return;
      if (word === "who" && this.isMine && canWrite()) tellOwnBrowsers("mine");
      if (word === "mine") this.#resolveQuestion?.(true);
    });
    this.review();
  }

  /** Claims the election if this tab can write and no other browser does. */
  async review() {
    clearTimeout(this.#timer);
    const review = ++this.#reviews;
    const namesThisUser = game.settings.get(ID, "turn").startsWith(`${game.user.id} `);
    const hasRival = Boolean(game.users.activeGM?.isSelf) && namesThisUser && !this.isMine;
    if (hasRival && this.#wasElected) this.#update(true);
    const isElsewhere = hasRival && (await this.#isRivalWriting());
    if (review !== this.#reviews) return;
    this.#update(isElsewhere);
    if (isElsewhere) this.#timer = setTimeout(() => this.review(), ASK_AGAIN_MS);
    else if (this.#canWrite() && !this.isMine) await game.settings.set(ID, "turn", browserName());
  }

  /** @param {boolean} isElsewhere */
  #update(isElsewhere) {
    if (isElsewhere === this.isElsewhere && this.isMine === this.#wasElected) return;
    this.isElsewhere = isElsewhere;
    this.#wasElected = this.isMine;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Asks the elected browser whether it still writes. Silence means that it does not.
   * @returns {Promise<boolean>}
   */
  #isRivalWriting() {
    return new Promise((resolve) => {
      this.#resolveQuestion = resolve;
      setTimeout(resolve, ANSWER_MS, false);
      tellOwnBrowsers("who");
    });
  }
}

function browserName() {
  return `${game.user.id} ${game.settings.get(ID, "browser")}`;
}

/** @param {"who" | "mine"} word */
function tellOwnBrowsers(word) {
  game.socket.emit(CHANNEL, { turn: word }, { recipients: [game.user.id] });
}

export const election = new Election();
