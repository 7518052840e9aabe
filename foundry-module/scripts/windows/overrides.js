// The form for `flags.gambeson.overrides`, on an actor and on its items.

import { button, element, localize, PlainWindow } from "../common/dom.js";
import { replacing, same } from "../common/plain.js";
import { ID } from "../common/world.js";
import { offeredVariants, variantTitle } from "../connection/offer.js";

const ENERGIES = ["acid", "cold", "electricity", "fire", "force", "negative", "positive", "sonic"];
const TRAITS = [
  "aeon", "amorphous", "construct", "elemental", "incorporeal", "ooze", "ooze-like", "swarm", "undead", "cold", "fire",
  "chaotic", "evil", "good", "lawful", "immune-to-criticals", "immune-to-precision", "immune-to-nonlethal", "uncanny-dodge",
];
const COMPONENTS = ["general", "armor", "shield", "natural", "dex", "deflection", "dodge", "luck", "size", "other"];
const BONUS_TYPES = [
  "untyped", "base", "enhancement", "dodge", "haste", "inherent", "deflection", "morale", "luck", "sacred",
  "insight", "resistance", "profane", "trait", "racial", "size", "competence", "circumstance", "alchemical",
];
const PASSIVE_ITEMS = new Set(["attack", "consumable", "spell"]);

/**
 * A control, and how to read it. Null means not set.
 * @typedef {{node: HTMLElement, read: () => any}} Field
 */

export class OverridesForm extends PlainWindow {
  #actor;

  /** @param {Actor} actor */
  constructor(actor) {
    super({ window: { title: localize("Overrides.Title", { name: actor.name }) }, position: { width: 560 } });
    this.#actor = actor;
  }

  async _renderHTML() {
    const items = this.#actor.items.contents
      .filter((item) => !PASSIVE_ITEMS.has(item.type))
      .sort((one, other) => one.name.localeCompare(other.name));
    const subjects = [this.#actor, ...items];
    const picker = element("select", {}, ...subjects.map(({ flags, name }) => (
      element("option", {}, flags[ID]?.overrides ? localize("Overrides.Marked", { name }) : name)
    )));
    /** @type {Map<Actor | Item, Field>} kept, so that one Save covers all that was looked at */
    const editors = new Map();
    const page = element("div");
    const form = element(
      "form",
      "gambeson gambeson-overrides",
      labelled("subject", picker),
      page,
      element("button", { type: "submit", className: "gambeson-primary" }, localize("Overrides.Save")),
    );
    let shown = 0;
    const show = () => {
      // A control that is out of sight could not say what is wrong with it.
      if (form.reportValidity()) shown = picker.selectedIndex;
      picker.selectedIndex = shown;
      const fields = editors.get(subjects[shown]) ?? editor(subjects[shown]);
      editors.set(subjects[shown], fields);
      if (page.firstChild !== fields.node) page.replaceChildren(fields.node);
    };
    picker.addEventListener("change", show);
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      for (const [subject, fields] of editors) await save(subject, fields.read());
      await this.close();
    });
    show();
    return form;
  }
}

/**
 * @param {Actor | Item} subject
 * @param {Stored | null} overrides
 */
async function save(subject, overrides) {
  const stored = subject.flags[ID]?.overrides;
  if (!same(stored, overrides)) await subject.update({ flags: { [ID]: { overrides: replacing(stored, overrides) } } });
}

/**
 * @param {Actor | Item} subject
 * @returns {Field}
 */
function editor(subject) {
  const stored = subject.flags[ID]?.overrides ?? {};
  const isActor = subject.documentName === "Actor";
  const isPf1 = game.system.id === "pf1";
  /** @type {Record<string, Field>} */
  const fields = {};
  if (isActor) fields.variant = variant(stored.variant);
  if (isPf1 && !isActor) {
    fields.material = text(stored.material, "Overrides.MaterialHint");
    fields.force = choice("Answer", [null, true, false], stored.force);
    fields.ghost_touch = choice("Answer", [null, true, false], stored.ghost_touch);
  }
  if (isPf1) {
    fields.proficient = choice("Answer", [null, true, false], stored.proficient);
    fields.fortification = choice("Fortification", [null, 0, 25, 50, 75], stored.fortification);
    fields.greater_resistance = ticks("Energy", ENERGIES, stored.greater_resistance);
    fields.greater_immunity = ticks("Energy", ENERGIES, stored.greater_immunity);
    fields.add_traits = ticks("CreatureTrait", TRAITS, stored.add_traits);
    fields.remove_traits = ticks("CreatureTrait", TRAITS, stored.remove_traits);
  }
  fields.modifiers = modifiers(stored.modifiers);
  return {
    node: element("div", {}, ...Object.entries(fields).map(([key, { node }]) => labelled(key, node))),
    read: () => {
      const overrides = readAll(fields);
      return same(overrides, {}) ? null : overrides;
    },
  };
}

/** @param {Record<string, Field>} fields */
function readAll(fields) {
  const values = Object.entries(fields).map(([key, field]) => [key, field.read()]);
  return Object.fromEntries(values.filter(([, value]) => value !== null));
}

/**
 * @param {string} key
 * @param {HTMLElement} control
 */
function labelled(key, control) {
  const name = localize(`Overrides.Field.${key}`);
  control.ariaLabel = name;
  return element("div", "gambeson-field", element("span", {}, name), control);
}

/**
 * @param {string} group of the options' names in the language file
 * @param {unknown[]} options
 * @param {unknown} chosen
 * @returns {Field}
 */
function choice(group, options, chosen) {
  return select(options, chosen, (option) => localize(`${group}.${option}`));
}

/**
 * One that is not on offer stays among the choices, so that a Save does not erase it.
 * @param {unknown} chosen
 */
function variant(chosen) {
  const names = offeredVariants().map(({ name }) => name);
  const kept = typeof chosen === "string" && chosen && !names.includes(chosen) ? [chosen] : [];
  return select([null, ...names, ...kept], chosen, variantTitle);
}

/**
 * @template Option
 * @param {(Option | null)[]} options
 * @param {unknown} chosen
 * @param {(option: Option) => string} label
 * @returns {Field}
 */
function select(options, chosen, label) {
  const node = element("select", {}, ...options.map((option) => (
    element("option", { selected: option === chosen }, option === null ? localize("Overrides.Unset") : label(option))
  )));
  return { node, read: () => options[node.selectedIndex] };
}

/**
 * @param {string | null | undefined} value
 * @param {string} hint
 * @returns {Field}
 */
function text(value, hint) {
  const node = element("input", { type: "text", maxLength: 80, value: value ?? "", placeholder: localize(hint) });
  return { node, read: () => node.value.trim() || null };
}

/**
 * @param {string} group of the options' names in the language file
 * @param {string[]} options
 * @param {unknown} chosen
 * @returns {Field}
 */
function ticks(group, options, chosen) {
  const boxes = options.map((id) => element("input", { type: "checkbox", checked: asList(chosen).includes(id) }));
  const labels = boxes.map((box, at) => element("label", {}, box, localize(`${group}.${options[at]}`)));
  return {
    node: element("div", { className: "gambeson-energies", role: "group" }, ...labels),
    read: () => unlessEmpty(options.filter((_, at) => boxes[at].checked)),
  };
}

/**
 * @param {unknown} stored
 * @returns {Field}
 */
function modifiers(stored) {
  /** @type {Set<Record<string, Field>>} */
  const rows = new Set();
  const list = element("div");
  const add = (/** @type {Stored | null} */ modifier) => {
    const value = element("input", { type: "number", min: "-1000", max: "1000", required: true, value: modifier?.value ?? "1" });
    /** @type {Record<string, Field>} */
    const fields = {
      label: text(modifier?.label, "Overrides.Field.label"),
      value: { node: value, read: () => Number(value.value) },
      component: choice("Component", COMPONENTS, modifier?.component),
      type: choice("BonusType", [null, ...BONUS_TYPES], modifier?.type),
    };
    for (const [key, { node }] of Object.entries(fields)) node.title = localize(`Overrides.Field.${key}`);
    const row = element("div", "gambeson-modifier", ...Object.values(fields).map(({ node }) => node));
    row.append(button(localize("Overrides.Remove"), () => rows.delete(fields) && row.remove()));
    rows.add(fields);
    list.append(row);
  };
  asList(stored).forEach(add);
  return {
    node: element("div", { className: "gambeson-modifiers", role: "group" }, list, button(localize("Overrides.Add"), () => add(null))),
    read: () => unlessEmpty([...rows].map(readAll)),
  };
}

/** @param {unknown} value an owner can put anything in a flag */
function asList(value) {
  return Array.isArray(value) ? value : [];
}

/** @param {unknown[]} list */
function unlessEmpty(list) {
  return list.length ? list : null;
}
