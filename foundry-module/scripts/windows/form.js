// Builds a form's controls from a JSON schema, so that the module needs no list of the daemon's
// options.

import { asList, isRecord } from "../common/data.js";
import { button, element, localize } from "../common/dom.js";

/**
 * A field is a control and a function that reads it. That returns null if the field is not set.
 * @typedef {{node: HTMLElement, read: () => any}} Field
 */

/**
 * Returns the field for a schema as pydantic writes it, filled with as much of `stored` as fits.
 * `definitions` are those of the outermost schema.
 * @param {AnyObject} schema
 * @param {unknown} stored
 * @param {AnyObject} [definitions]
 * @returns {Field}
 */
export function fieldFor(schema, stored, definitions = schema.$defs) {
  const flat = flatten(schema, definitions);
  const value = stored ?? flat.default;
  if (flat.properties) return fieldGroup(flat, isRecord(value) ? value : {}, definitions);
  if (flat.type !== "array") {
    return optionsOf(flat) ? dropdown(flat, value) : inputField(flat, value);
  }
  const options = optionsOf(flatten(flat.items, definitions));
  return options
    ? checkboxes(options, asList(value))
    : listEditor(flat.items, asList(value), definitions);
}

/**
 * Follows a reference, and turns a schema of "this or null" into one that is marked as optional.
 * @param {AnyObject} schema
 * @param {AnyObject} definitions
 * @returns {AnyObject}
 */
function flatten({ $ref, anyOf, ...own }, definitions) {
  if ($ref) return { ...definitions[$ref.split("/").at(-1)], ...own };
  return anyOf ? { ...flatten(anyOf[0], definitions), ...own, isOptional: true } : own;
}

/**
 * Returns each allowed value with its name, if the schema has a fixed set of values.
 * @param {AnyObject} schema
 * @returns {Map<unknown, string> | undefined}
 */
function optionsOf({ enum: values, oneOf, type }) {
  if (type === "boolean") {
    return new Map([
      [true, localize("Form.Yes")],
      [false, localize("Form.No")],
    ]);
  }
  if (oneOf) {
    return new Map(oneOf.map((/** @type {AnyObject} */ option) => [option.const, option.title]));
  }
  const inWords = (/** @type {unknown} */ value) =>
    `${value}`.replaceAll("-", " ").replace(/^./, (first) => first.toUpperCase());
  return values && new Map(values.map((/** @type {unknown} */ value) => [value, inWords(value)]));
}

/** @type {(schema: AnyObject, stored: AnyObject, definitions: AnyObject) => Field} */
function fieldGroup({ properties }, stored, definitions) {
  const node = element("div", "gambeson-fields");
  const readers = Object.entries(properties).map(([key, { description, title }]) => {
    const field = fieldFor(properties[key], stored[key], definitions);
    field.node.ariaLabel = title;
    const help = element("small", {}, description?.replaceAll("`", ""));
    node.append(element("div", "gambeson-field", element("span", {}, title), field.node, help));
    return () => [key, field.read()];
  });
  return {
    node,
    read: () =>
      Object.fromEntries(readers.map((read) => read()).filter(([, value]) => value !== null)),
  };
}

/** @type {(schema: AnyObject, chosen: unknown) => Field} */
function dropdown(schema, chosen) {
  const options = new Map([[null, localize("Form.Unset")], ...(optionsOf(schema) ?? [])]);
  if (!schema.isOptional) options.delete(null);
  // A stored value that is no longer on offer stays a choice, so that saving does not erase it.
  if (chosen != null && !options.has(chosen)) options.set(chosen, String(chosen));
  const node = element(
    "select",
    {},
    ...[...options].map(([value, name]) => element("option", { selected: value === chosen }, name)),
  );
  return { node, read: () => [...options.keys()][node.selectedIndex] };
}

/** @type {(schema: AnyObject, value: any) => Field} */
function inputField({ isOptional, maximum = "", maxLength, minimum = "", type }, value) {
  const isText = type === "string";
  const node = element("input", {
    type: isText ? "text" : "number",
    required: !isOptional,
    value: value ?? "",
  });
  if (!isText) Object.assign(node, { min: minimum, max: maximum });
  else if (maxLength) node.maxLength = maxLength;
  const parse = isText ? String : Number;
  return { node, read: () => (node.value.trim() ? parse(node.value.trim()) : null) };
}

/** @type {(options: Map<unknown, string>, chosen: unknown[]) => Field} */
function checkboxes(options, chosen) {
  const values = [...options.keys()];
  const boxes = values.map((value) =>
    element("input", { type: "checkbox", checked: chosen.includes(value) }),
  );
  const labels = boxes.map((box, index) => element("label", {}, box, options.get(values[index])));
  return {
    node: element("div", { className: "gambeson-ticks", role: "group" }, ...labels),
    read: () => unlessEmpty(values.filter((_, index) => boxes[index].checked)),
  };
}

/**
 * Returns a field for a list, whose entries can be added and removed.
 * @type {(schema: AnyObject, stored: unknown[], definitions: AnyObject) => Field}
 */
function listEditor(schema, stored, definitions) {
  /** @type {Set<Field>} */
  const fields = new Set();
  const adder = button(localize("Form.Add"), () => add(null));
  const node = element("div", { className: "gambeson-list", role: "group" }, adder);
  const add = (/** @type {unknown} */ value) => {
    const field = fieldFor(schema, value, definitions);
    const row = element("div", {}, field.node);
    const remove = () => {
      fields.delete(field);
      row.remove();
    };
    row.append(button(localize("Form.Remove"), remove));
    fields.add(field);
    adder.before(row);
  };
  stored.forEach(add);
  return { node, read: () => unlessEmpty([...fields].map((field) => field.read())) };
}

/** @param {unknown[]} list */
function unlessEmpty(list) {
  return list.length ? list : null;
}
