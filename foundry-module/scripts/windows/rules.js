// The window in which a GM chooses the world's rules. All that it offers comes from the daemon.

import { liveActor, worldSettings } from "../actors/seen.js";
import { button, element, list, localize, notify, PlainWindow } from "../common/dom.js";
import { bridge } from "../connection/bridge.js";
import { relay } from "../connection/relay.js";
import { fieldFor } from "./form.js";

const characters = () => game.actors.contents.filter((actor) => actor.type === "character");

/**
 * In the writer's tab, for any GM.
 * @type {Service<"rules">}
 */
export async function rules({ choice, save }, user) {
  if (!user.isGM) return null;
  const reply = await bridge.request("rules", { choice, save });
  if ("error" in reply || !choice || save) return { ...reply, changes: [] };
  const changes = await Promise.all(characters().map(async (actor) => {
    const live = liveActor(actor);
    const error = bridge.sizeProblem(live);
    const one = error ? { error } : await bridge.request("rules", { choice, settings: worldSettings(), actor: live });
    const change = "error" in one ? one.error.message : one.change;
    return change ? [`${actor.name}: ${change}`] : [];
  }));
  return { ...reply, changes: changes.flat() };
}

/**
 * Likewise. Tokens that are alike are sent once.
 * @type {Service<"report">}
 */
export async function report({ sceneId = "" }, user) {
  if (!user.isGM) return null;
  const onScene = game.scenes.get(sceneId)?.tokens.contents.flatMap(({ actor }) => (actor && actor.type !== "character" ? [liveActor(actor)] : []));
  const opponents = [...new Map(onScene?.map((live) => [live.actor, live])).values()];
  const request = { settings: worldSettings(), party: characters().map(liveActor), opponents };
  const error = bridge.sizeProblem({ uuid: sceneId, actor: JSON.stringify(request) });
  return error ? { error } : bridge.request("report", request);
}

async function downloadReport() {
  const answer = await relay.ask("report", { sceneId: canvas.scene?.id });
  if (!answer || "error" in answer) return notify("warn", answer?.error.message ?? localize("NoReply"));
  const href = URL.createObjectURL(new Blob([answer.page], { type: "text/html" }));
  element("a", { href, download: "encounter.html" }).click();
}

/** @param {Services["rules"]["request"]} request */
async function ask(request) {
  return (await relay.ask("rules", request)) ?? { error: { message: localize("NoReply") } };
}

export class RulesWindow extends PlainWindow {
  static DEFAULT_OPTIONS = { window: { title: "GAMBESON.Rules.Name" }, position: { width: 560 } };

  async _renderHTML() {
    const offer = await ask({});
    if ("error" in offer) return element("p", "gambeson", offer.error.message);
    const { form: schema = {}, overruled = [], rules: saved = {}, sections = {}, variants = {} } = offer;
    const main = fieldFor(schema, saved);
    const options = new Map(Object.keys(sections).map((key) => [key, fieldFor(sections[key], saved[key])]));
    const [page, preview] = [element("div"), element("div", { className: "gambeson-preview", role: "status" })];
    const save = element("button", { type: "submit", className: "gambeson-primary" }, localize("Overrides.Save"));
    const encounter = button(localize("Rules.Encounter"), downloadReport);
    const form = element("form", "gambeson gambeson-overrides", list("gambeson-warnings", overruled), main.node, page, preview, save, encounter);

    let latest = 0;
    const choice = () => {
      const key = variants[main.read().variant].section ?? "";
      return { ...main.read(), ...(key && { [key]: options.get(key)?.read() }) };
    };
    const showOptions = () => {
      const { help, section } = variants[main.read().variant];
      page.replaceChildren(element("p", "gambeson-quiet", help), options.get(section ?? "")?.node ?? "");
    };
    main.node.addEventListener("change", showOptions);
    form.addEventListener("change", async () => {
      const turn = ++latest;
      const answer = await ask({ choice: choice() });
      if (turn !== latest) return;
      const lines = "error" in answer ? [answer.error.message] : answer.changes;
      preview.replaceChildren(element("strong", {}, localize(lines.length ? "Rules.Changes" : "Rules.NoChange")), list("", lines));
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const answer = await ask({ choice: choice(), save: true });
      if ("error" in answer) return notify("warn", answer.error.message);
      notify("info", localize("Rules.Saved"));
      await this.close();
    });
    showOptions();
    return form;
  }
}
