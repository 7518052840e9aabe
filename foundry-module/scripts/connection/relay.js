// Lets any client ask the writer's tab to do something, over Foundry's own socket. Players have no
// connection to the daemon, and damage must be applied exactly once.

import { ID } from "../common/world.js";
import { bridge } from "./bridge.js";
import { election } from "./election.js";

const CHANNEL = `module.${ID}`;
const TIMEOUT_MS = 30_000;

/**
 * Returns whether this tab handles requests. Usually only the writer does. With the daemon down any
 * tab of the active GM does, unless that user has a writer on another computer. With no GM online,
 * each user's own tab does.
 */
function serves() {
  if (election.isElsewhere) return false;
  return bridge.role ? bridge.role.writer : (game.users.activeGM?.isSelf ?? true);
}

/**
 * Passes requests and answers between tabs. It emits `change` on every client when the writer
 * changes, or has news of the daemon.
 */
class Relay extends EventTarget {
  /** @type {Partial<{[Name in keyof Services]: Service<Name>}>} */
  #services = {};
  /** Only the active GM's tabs hear of a dry run from the daemon, so the others ask them. */
  isDryRun = false;
  /**
   * These requests wait for their answers, by id.
   * @type {Map<string, {gm: string, answer: (answer: any) => void}>}
   */
  #waiting = new Map();

  /**
   * Starts to take requests, which `services` answer while this tab serves.
   * @param {{[Name in keyof Services]: Service<Name>}} services
   */
  listen(services) {
    this.#services = services;
    game.socket.on(CHANNEL, (packet, senderId) => this.#receive(packet, game.users.get(senderId)));
    const askAboutDryRun = async () => (this.isDryRun = Boolean(await this.ask("isDryRun", {})));
    this.addEventListener("change", askAboutDryRun);
    askAboutDryRun();
    // A GM who has left will never answer, and a card would wait out the timeout.
    Hooks.on("userConnected", (user, isConnected) => {
      for (const { answer, gm } of this.#waiting.values()) {
        if (!isConnected && gm === user.id) answer(null);
      }
    });
  }

  /** Makes every client's relay emit `change`. */
  announce() {
    game.socket.emit(CHANNEL, { announce: true });
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Has a service run in the tab that serves. Resolves to its answer, or to null if none comes.
   * @template {keyof Services} Name
   * @param {Name} service
   * @param {Services[Name]["request"]} request
   * @returns {Promise<Services[Name]["answer"] | null>}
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
   * Handles a request, an answer or an announcement. Foundry's server names the sender, so that
   * cannot be forged.
   * @param {AnyObject} packet
   * @param {User | undefined} sender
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
