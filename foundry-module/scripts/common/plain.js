// Plain data as Foundry stores it: keys have no order, updates merge, and null means missing.

/**
 * @param {unknown} value
 * @returns {value is Stored}
 */
export function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * One text for all values that mean the same.
 * @param {unknown} value
 * @returns {string}
 */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value)
    .filter((key) => value[key] != null)
    .sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join()}}`;
}

/**
 * @param {unknown} one
 * @param {unknown} other
 */
export function same(one, other) {
  return canonical(one) === canonical(other);
}

/**
 * The update that turns `stored` into `wanted` when merged: it nulls each key that has gone.
 * Foundry's operators for this differ by generation, and `recursive: false` would erase the
 * flags of other modules.
 * @param {unknown} stored
 * @param {unknown} wanted
 * @returns {unknown}
 */
export function replacing(stored, wanted) {
  if (!isRecord(stored) || !isRecord(wanted)) return wanted ?? null;
  const keys = Object.keys({ ...stored, ...wanted });
  return Object.fromEntries(keys.map((key) => [key, replacing(stored[key], wanted[key])]));
}

/**
 * The fields of `edited`, at any depth, that are not as in `original`.
 * @param {Stored} original
 * @param {Stored} edited
 * @returns {Stored}
 */
export function changedFields(original, edited) {
  const changes = Object.entries(edited).map(([key, value]) => [
    key,
    isRecord(value) && isRecord(original[key]) ? changedFields(original[key], value) : value,
  ]);
  return Object.fromEntries(
    changes.filter(([key, value]) => !same(value, original[key]) && !same(value, {})),
  );
}

/**
 * Joins two people's edits of one record. Lists get both sides' changes; elsewhere `mine` wins where it changed.
 * @param {Stored} original
 * @param {Stored} mine
 * @param {Stored} theirs
 */
export function merged(original, mine, theirs) {
  const result = { ...theirs };
  for (const key of Object.keys({ ...original, ...mine }).filter(
    (one) => !same(original[one], mine[one]),
  )) {
    const [before, own, other] = [original, mine, theirs].map((side) => asList(side[key]));
    const both = mergedList(before, own, other);
    if (both.length) result[key] = both;
    else if (key in mine && !Array.isArray(mine[key])) result[key] = mine[key];
    else delete result[key];
  }
  return result;
}

/**
 * An entry that both have edited stays one entry, or its two values would be added up.
 * @param {unknown[]} before
 * @param {unknown[]} own
 * @param {unknown[]} other
 */
function mergedList(before, own, other) {
  let [kept, added] = [without(own, without(before, other)), without(without(other, before), own)];
  for (const entry of without(before, [...own, ...other]).filter(isRecord)) {
    const [mine, theirs] = [own, other].map((side) => editOf(entry, before, side));
    if (!mine || !theirs) continue;
    kept = kept.map((one) => (one === mine ? merged(entry, mine, theirs) : one));
    added = added.filter((one) => one !== theirs);
  }
  return [...kept, ...added];
}

/**
 * What an entry has become: the new one with its label, or else the new one in its place.
 * @param {Stored} entry
 * @param {unknown[]} before
 * @param {unknown[]} after
 */
function editOf(entry, before, after) {
  const fresh = without(after, before).filter(isRecord);
  return (
    fresh.find(({ label }) => label === entry.label) ??
    fresh.find((one) => after.indexOf(one) === before.indexOf(entry))
  );
}

/** @type {(list: unknown[], unwanted: unknown[]) => unknown[]} */
function without(list, unwanted) {
  return list.filter((one) => !unwanted.some((other) => same(one, other)));
}

/** @param {unknown} value an owner can put anything in a flag */
export function asList(value) {
  return Array.isArray(value) ? value : [];
}

/**
 * A short fingerprint (two FNV-1a lanes). `crypto.subtle` is missing on plain-http pages.
 * @param {string} text
 */
export function digest(text) {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995);
  }
  return [high, low].map((lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
}
