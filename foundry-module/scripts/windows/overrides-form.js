// The form in which a GM edits the overrides of an actor and of its items.

import { overridesOf, storeOverrides } from "../actors/overrides.js";
import { merged } from "../common/data.js";
import { button, element, live, localize, notify, PlainWindow } from "../common/dom.js";
import { offered } from "../connection/offer.js";
import { remarks } from "./breakdown.js";
import { fieldFor } from "./form.js";

const PASSIVE_ITEMS = new Set(["consumable", "spell"]);

/** The form stays open after Save, to show what the daemon makes of the overrides. */
export class OverridesForm extends PlainWindow {
  #actor;
  /**
   * This is the actor or item whose fields are on display.
   * @type {Actor | Item}
   */
  #shown;
  /**
   * Each actor or item that was looked at keeps its editor, so that one Save covers them all.
   * @type {Map<Actor | Item, import("./form.js").Field & {initial: AnyObject}>}
   */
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
      // A page with an invalid field stays, because a hidden field cannot say what is wrong.
      if (!form.reportValidity()) {
        picker.selectedIndex = subjects.indexOf(this.#shown);
        return;
      }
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

  /** Returns the overrides of a token's base actor, as the form would read them. */
  #inherited() {
    const base = this.#actor.token?.baseActor;
    return base && editorFor(base).initial;
  }

  async #followBase() {
    const inherited = this.#inherited() ?? {};
    await storeOverrides(this.#actor, inherited, inherited);
    this.#editors.delete(this.#actor);
    await this.render();
  }

  /** Saves each editor's changes, merged with what others have stored since it was opened. */
  async #save() {
    for (const [subject, { initial, read }] of this.#editors) {
      try {
        await storeOverrides(
          subject,
          merged(initial, read(), editorFor(subject).initial),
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

/**
 * Returns the fields for an actor or an item, with the overrides that it has now as `initial`.
 * @param {Actor | Item} subject
 */
function editorFor(subject) {
  const field = fieldFor(
    offered("overrides")[subject.documentName.toLowerCase()],
    overridesOf(subject),
  );
  return { ...field, initial: field.read() };
}
