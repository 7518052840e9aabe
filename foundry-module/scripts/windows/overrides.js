// The form for `flags.gambeson.overrides`, on an actor and on its items.

import { overridesOf, storeOverrides } from "../actors/overrides.js";
import { button, element, live, localize, notify, PlainWindow } from "../common/dom.js";
import { merged } from "../common/plain.js";
import { offered } from "../connection/offer.js";
import { remarks } from "./breakdown.js";
import { fieldFor } from "./form.js";

const PASSIVE_ITEMS = new Set(["consumable", "spell"]);

/** It stays open after a Save, to show what the daemon makes of the overrides. */
export class OverridesForm extends PlainWindow {
  #actor;
  /** @type {Actor | Item} */
  #shown;
  /** @type {Map<Actor | Item, import("./form.js").Field & {opened: Stored}>} one Save covers all that was looked at */
  #editors = new Map();

  /** @param {Actor} actor */
  constructor(actor) {
    super({
      window: { title: localize("Overrides.Title", { name: actor.name }) },
      position: { width: 600 },
    });
    this.#actor = this.#shown = actor;
  }

  async _renderHTML() {
    if (!offered("overrides").actor) return element("p", "gambeson", localize("Overrides.NoOffer"));
    const items = this.#actor.items.contents
      .filter((item) => overridesOf(item) || !PASSIVE_ITEMS.has(item.type))
      .sort((one, other) => one.name.localeCompare(other.name));
    const subjects = [this.#actor, ...items];
    const picker = element(
      "select",
      { ariaLabel: localize("Overrides.Subject") },
      ...subjects.map((subject) =>
        element(
          "option",
          { selected: subject === this.#shown },
          localize(`Overrides.${overridesOf(subject) ? "Marked" : "Plain"}`, {
            name: subject.name,
          }),
        ),
      ),
    );
    const page = element("div", "gambeson-page");
    const form = element(
      "form",
      "gambeson gambeson-overrides",
      picker,
      this.#actor.isToken && element("small", {}, localize("Overrides.Token")),
      overridesOf(this.#actor.token?.delta) &&
        button(localize("Overrides.FollowBase"), () => this.#followBase()),
      page,
      live(() => remarks(this.#actor)),
      element(
        "button",
        { type: "submit", className: "gambeson-primary" },
        localize("Overrides.Save"),
      ),
    );
    const show = () => {
      // A control that is out of sight could not say what is wrong with it.
      if (!form.reportValidity())
        return void (picker.selectedIndex = subjects.indexOf(this.#shown));
      this.#shown = subjects[picker.selectedIndex];
      const editor = this.#editors.get(this.#shown) ?? editorFor(this.#shown);
      this.#editors.set(this.#shown, editor);
      page.replaceChildren(editor.node);
    };
    picker.addEventListener("change", show);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      form.inert = true;
      this.#save();
    });
    show();
    return form;
  }

  #inherited() {
    const base = this.#actor.token?.baseActor;
    return base && editorFor(base).opened;
  }

  async #followBase() {
    const inherited = this.#inherited() ?? {};
    await storeOverrides(this.#actor, inherited, inherited);
    this.#editors.delete(this.#actor);
    await this.render();
  }

  async #save() {
    for (const [subject, { opened, read }] of this.#editors) {
      try {
        await storeOverrides(
          subject,
          merged(opened, read(), editorFor(subject).opened),
          this.#inherited(),
        );
        this.#editors.delete(subject);
      } catch {
        const isGone = subject !== this.#actor && !this.#actor.items.get(subject.id);
        notify(
          "warn",
          localize(isGone ? "Overrides.Gone" : "Overrides.Refused", { name: subject.name }),
        );
        if (isGone) this.#editors.delete(subject);
      }
    }
    if (!this.#editors.size) notify("info", localize("Overrides.Saved"));
    await this.render();
  }
}

/** @param {Actor | Item} subject */
function editorFor(subject) {
  const field = fieldFor(
    offered("overrides")[subject.documentName.toLowerCase()],
    overridesOf(subject),
  );
  return { ...field, opened: field.read() };
}
