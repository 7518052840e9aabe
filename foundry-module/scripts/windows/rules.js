// The window in which a GM chooses the world's rules. All that it offers comes from the daemon.

import { changedFields, same } from "../common/data.js";
import { button, element, list, localize, notify, PlainWindow } from "../common/dom.js";
import { bridge } from "../connection/bridge.js";
import { relay } from "../connection/relay.js";
import { fieldFor } from "./form.js";

const TYPING_MS = 150;

async function downloadReport() {
  const answer = await relay.ask("report", { sceneId: canvas.scene?.id });
  if (!answer || "error" in answer) {
    return notify("warn", answer?.error.message ?? localize("NoReply"));
  }
  const href = URL.createObjectURL(new Blob([answer.page], { type: "text/html" }));
  element("a", { href, download: "encounter.html" }).click();
}

/** @param {Services["rules"]["request"]} request */
async function ask(request) {
  return (await relay.ask("rules", request)) ?? { error: { message: localize("NoReply") } };
}

/** Opens the window once whenever the rules start to differ, so that a GM can close it for good. */
export function askWhenRulesDiffer() {
  let hasAsked = false;
  bridge.addEventListener("change", () => {
    const differ = bridge.state === "OtherRules" && Boolean(bridge.role?.writer);
    if (differ && !hasAsked) RulesWindow.open();
    hasAsked = differ;
  });
}

export class RulesWindow extends PlainWindow {
  static DEFAULT_OPTIONS = { window: { title: "GAMBESON.Rules.Name" }, position: { width: 560 } };

  /**
   * This is called when the daemon, its config or the rules have changed.
   * @type {() => unknown}
   */
  #update = () => {};
  #followNews = () => this.#update();

  /** This emits `change` when the world's rules have changed. */
  static news = new EventTarget();

  async _renderHTML() {
    for (const source of [relay, RulesWindow.news]) {
      source.addEventListener("change", this.#followNews);
    }
    this.#update = () => this.render();
    const offer = await ask({});
    if ("error" in offer) return element("p", "gambeson", offer.error.message);
    return offer.differences ? this.#choiceBetween(offer.differences) : this.#form(offer);
  }

  _onClose() {
    for (const source of [relay, RulesWindow.news]) {
      source.removeEventListener("change", this.#followNews);
    }
    super._onClose();
  }

  /**
   * Draws the differences between the world's rules and the daemon's, with a button to keep each.
   * @param {RuleDifference[]} differences
   */
  #choiceBetween(differences) {
    const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ texts) =>
      element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
    const problem = element("p", { className: "gambeson-problem", role: "alert" });
    const choose = async (/** @type {"world" | "daemon"} */ keep) => {
      const answer = await ask({ keep });
      if ("error" in answer) {
        problem.textContent = answer.error.message;
        return;
      }
      notify("info", localize(`Rules.Kept.${keep}`));
      await this.close();
    };
    return element(
      "div",
      "gambeson gambeson-control",
      element("p", {}, localize("Rules.Differ")),
      element(
        "table",
        "gambeson-differences",
        row("th", [
          "",
          localize("Rules.InTheWorld"),
          localize("Rules.Here", { gm: game.users.activeGM?.name }),
        ]),
        ...differences.map(({ here, rule, world }) => row("td", [rule, world, here])),
      ),
      element(
        "div",
        "gambeson-heading",
        button(localize("Rules.Keep.world"), () => choose("world"), "gambeson-primary"),
        button(localize("Rules.Keep.daemon"), () => choose("daemon")),
      ),
      problem,
    );
  }

  /**
   * Draws the form for the variant and its options, with a preview of what a choice would change.
   * @param {RulesReply} offer
   */
  #form(offer) {
    const { form: schema = {}, rules: saved = {}, sections = {}, variants = {} } = offer;
    const main = fieldFor(schema, saved);
    const options = new Map(
      Object.keys(sections).map((key) => [key, fieldFor(sections[key], saved[key])]),
    );
    const page = element("div");
    const preview = element("div", { className: "gambeson-preview", role: "status" });
    const save = element(
      "button",
      { type: "submit", className: "gambeson-primary" },
      localize("Overrides.Save"),
    );
    const encounter = button(localize("Rules.Encounter"), downloadReport);
    // The preview comes last. Above Save, it would move that button away in the middle of a click.
    const form = element(
      "form",
      "gambeson gambeson-overrides",
      list("gambeson-warnings", offer.overruled ?? []),
      main.node,
      page,
      element("p", "gambeson-quiet", offer.footnote),
      save,
      encounter,
      preview,
    );

    // Only what this user has changed is sent, so that what others have changed meanwhile stays.
    const choice = () => {
      const chosen = main.read();
      const { section } = variants[chosen.variant];
      if (section) chosen[section] = options.get(section)?.read();
      return changedFields(saved, chosen);
    };
    const showOptions = () => {
      const { help, section } = variants[main.read().variant];
      page.replaceChildren(
        element("p", "gambeson-quiet", help),
        options.get(section ?? "")?.node ?? "",
      );
    };
    let latest = 0;
    const showPreview = async () => {
      const request = ++latest;
      await new Promise((done) => setTimeout(done, TYPING_MS));
      if (request !== latest) return;
      const answer = await ask({ choice: choice() });
      if (request !== latest) return;
      if ("error" in answer) {
        return preview.replaceChildren(element("p", "gambeson-problem", answer.error.message));
      }
      if (answer.differences) return this.render();
      const { changes } = answer;
      preview.replaceChildren(
        element("strong", {}, localize(changes.length ? "Rules.Changes" : "Rules.NoChange")),
        list("", changes),
      );
    };
    this.#update = () => (same(choice(), {}) ? this.render() : showPreview());
    main.node.addEventListener("change", showOptions);
    form.addEventListener("input", showPreview);
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const answer = await ask({ choice: choice(), save: true });
      if ("error" in answer) return notify("warn", answer.error.message);
      if (answer.differences) return this.render();
      notify("info", localize("Rules.Saved"));
      await this.close();
    });
    showOptions();
    return form;
  }
}
