// Compares and merges data as Foundry stores it: keys have no order, an update is merged into what
// is there, and null means the same as a missing key.

/**
 * @param {unknown} value
 * @returns {value is AnyObject}
 */
export function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Returns a text that is equal for all values that mean the same.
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
 * Returns the update that turns `stored` into `wanted`, by setting each key that has gone to null.
 * Foundry's operators for deleting differ between its versions, and `recursive: false` would erase
 * the flags of other modules.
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
 * Returns the fields of `edited`, at any depth, that are not as in `original`.
 * @param {AnyObject} original
 * @param {AnyObject} edited
 * @returns {AnyObject}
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
 * Merges two people's edits of one record. A list gets the changes of both. Any other field takes
 * its value from `mine` if that has changed it.
 * @param {AnyObject} original
 * @param {AnyObject} mine
 * @param {AnyObject} theirs
 */
export function merged(original, mine, theirs) {
  const result = { ...theirs };
  for (const key of Object.keys({ ...original, ...mine })) {
    if (same(original[key], mine[key])) continue;
    const list = mergedList(asList(original[key]), asList(mine[key]), asList(theirs[key]));
    if (list.length) result[key] = list;
    else if (key in mine && !Array.isArray(mine[key])) result[key] = mine[key];
    else delete result[key];
  }
  return result;
}

/**
 * Merges two people's edits of one list. An entry that both have edited stays one entry, because
 * the daemon would add up the values of two.
 * @param {unknown[]} original
 * @param {unknown[]} mine
 * @param {unknown[]} theirs
 */
function mergedList(original, mine, theirs) {
  const removedByThem = without(original, theirs);
  let kept = without(mine, removedByThem);
  let addedByThem = without(theirs, [...original, ...mine]);
  for (const entry of without(original, [...mine, ...theirs]).filter(isRecord)) {
    const myEdit = editOf(entry, original, mine);
    const theirEdit = editOf(entry, original, theirs);
    if (!myEdit || !theirEdit) continue;
    kept = kept.map((one) => (one === myEdit ? merged(entry, myEdit, theirEdit) : one));
    addedByThem = addedByThem.filter((one) => one !== theirEdit);
  }
  return [...kept, ...addedByThem];
}

/**
 * Returns what an entry was edited into: the new entry with its label, or else with its index.
 * @param {AnyObject} entry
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

/**
 * Returns the value if it is a list, and else an empty one. An owner can put anything in a flag.
 * @param {unknown} value
 */
export function asList(value) {
  return Array.isArray(value) ? value : [];
}

/**
 * Returns a short hash of two FNV-1a lanes. `crypto.subtle` is missing on plain HTTP pages.
 * @param {string} text
 */
export function digest(text) {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(index), 0x5bd1e995);
  }
  return [high, low].map((lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
}
