// Lets any client ask the writer's tab to do something. What must happen exactly once happens there.

import { ID } from "../common/world.js";
import { bridge } from "./bridge.js";
import { turn } from "./turn.js";

const CHANNEL = `module.${ID}`;
const TIMEOUT_MS = 30_000;

/**
 * The writer does. With the daemon down any tab of the active GM does, unless that user has a
 * writer on another computer. With no GM, each user's own tab does.
 */
function serves() {
  if (turn.isElsewhere) return false;
  return bridge.role ? bridge.role.writer : (game.users.activeGM?.isSelf ?? true);
}

/** Emits `change` on every client when a tab becomes the writer, stops being it, or hears news of the rules. */
class Relay extends EventTarget {
  /** @type {Partial<{[Name in keyof Services]: Service<Name>}>} */
  #services = {};
  /** Only the active GM's tabs hear this from the daemon, so the others ask them. */
  isDryRun = false;
  /** @type {Map<string, {gm: string, answer: (answer: any) => void}>} */
  #waiting = new Map();

  /** @param {{[Name in keyof Services]: Service<Name>}} services what this tab does while it serves */
  listen(services) {
    this.#services = services;
    game.socket.on(CHANNEL, (packet, senderId) => this.#receive(packet, game.users.get(senderId)));
    const askAboutDryRun = async () => (this.isDryRun = Boolean(await this.ask("isDryRun", {})));
    this.addEventListener("change", askAboutDryRun);
    askAboutDryRun();
    // A GM who has left will never answer, and a card would wait out the timeout.
    Hooks.on("userConnected", (user, isConnected) => {
      for (const { answer, gm } of this.#waiting.values())
        if (!isConnected && gm === user.id) answer(null);
    });
  }

  announce() {
    game.socket.emit(CHANNEL, { announce: true });
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @template {keyof Services} Name
   * @param {Name} service
   * @param {Services[Name]["request"]} request
   * @returns {Promise<Services[Name]["answer"] | null>} null if nobody answers
   */
  async ask(service, request) {
    const gm = game.users.activeGM;
    if (!gm || serves()) return this.#serve(service, request, game.user);
    const id = foundry.utils.randomID();
    const answer = await new Promise((resolve) => {
      this.#waiting.set(id, { gm: gm.id, answer: resolve });
      setTimeout(resolve, TIMEOUT_MS, null);
      game.socket.emit(CHANNEL, { id, service, request }, { recipients: [gm.id] });
    });
    this.#waiting.delete(id);
    return answer;
  }

  /**
   * @param {Stored} packet
   * @param {User | undefined} sender as Foundry's server names it, so it cannot be forged
   */
  async #receive({ announce, answer, id, request, service }, sender) {
    if (service && sender && serves()) {
      const reply = { id, answer: await this.#serve(service, request, sender) };
      game.socket.emit(CHANNEL, reply, { recipients: [sender.id] });
    } else if (!service && sender?.isGM) {
      if (announce) this.dispatchEvent(new Event("change"));
      else this.#waiting.get(id)?.answer(answer);
    }
  }

  /**
   * @template {keyof Services} Name
   * @param {Name} service
   * @param {Services[Name]["request"]} request
   * @param {User} user
   */
  async #serve(service, request, user) {
    try {
      return (await this.#services[service]?.(request, user)) ?? null;
    } catch (error) {
      console.error("Gambeson |", error);
      return null;
    }
  }
}

export const relay = new Relay();
