// Prepares a stored actor for sending to the daemon. This file uses no Foundry globals, so Node can
// import it.

const PROSE = new Set([
  "attackNotes",
  "biography",
  "contextNotes",
  "description",
  "effectNotes",
  "extraDescription",
  "footerNotes",
  "notes",
  "shortDescription",
]);
const REQUEST_TEXT_LENGTH = 400_000;

/**
 * Splits a batch into requests, because the daemon can answer no other world while it parses one.
 * @param {LiveActor[]} batch
 */
export function inRequests(batch) {
  /** @type {LiveActor[][]} */
  const requests = [];
  let textLength = Infinity;
  for (const live of batch) {
    textLength += live.actor.length;
    if (textLength > REQUEST_TEXT_LENGTH) {
      requests.push([]);
      textLength = live.actor.length;
    }
    requests.at(-1)?.push(live);
  }
  return requests;
}

/**
 * Returns a copy of the stored actor, with pf1's prepared defenses in place of the stored ones.
 * @param {Actor} actor
 * @returns {AnyObject}
 */
export function withPreparedDefenses(actor) {
  const source = actor.toObject();
  if (actor.system.traits) {
    source.system.traits = { ...source.system.traits, ...preparedDefenses(actor) };
  }
  return source;
}

/**
 * Returns DR, resistances, immunities and the like, with what other modules have added for buffs.
 * They are sorted, because each client prepares them in its own order.
 * @param {Actor} actor
 */
export function preparedDefenses(actor) {
  const { di, dr, dv, eres, hardness } = actor.system.traits ?? {};
  return {
    dr: sortedAmounts(dr),
    eres: sortedAmounts(eres),
    di: sortedNames(di),
    dv: sortedNames(dv),
    hardness,
  };
}

/**
 * Sorts a list of DR or resistances, and drops the keys that other modules add to its entries.
 * @param {AnyObject} [list]
 */
function sortedAmounts(list) {
  if (!Array.isArray(list?.value)) return list;
  const value = list.value
    .filter(Boolean)
    .map(({ amount, operator, types }) => ({ amount, operator, types: [...(types ?? [])] }));
  return {
    value: value.sort((one, other) => (JSON.stringify(one) < JSON.stringify(other) ? -1 : 1)),
    custom: list.custom,
  };
}

/**
 * Sorts a list of immunities or vulnerabilities. A module may have added to any of its Sets.
 * @param {AnyObject} [list]
 */
function sortedNames(list) {
  return list?.total
    ? [...new Set([...list.total, ...list.standard, ...list.custom])].sort()
    : list;
}

/**
 * Returns the JSON text of a stored actor without the prose that makes up much of its size.
 * Everything else stays, because a formula may read any field.
 * @param {AnyObject} source
 * @returns {string}
 */
export function withoutProse(source) {
  return JSON.stringify(trimDocument(source));
}

/**
 * Returns an actor, item, action or effect without its prose. It copies only the few objects that
 * hold prose. A replacer function would visit every value, take JSON.stringify off its fast path,
 * and drop a user's own key that happens to be called "notes".
 * @param {AnyObject} source
 * @returns {AnyObject}
 */
export function trimDocument(source) {
  if (!source || typeof source !== "object") return source;
  /** @type {AnyObject} */
  const kept = {};
  for (const key in source) {
    if (PROSE.has(key)) continue;
    const value = source[key];
    switch (key) {
      case "system":
      case "data":
      case "details":
        kept[key] = trimDocument(value);
        break;
      case "items":
      case "inventoryItems":
      case "effects":
      case "actions":
        kept[key] = trimEach(value);
        break;
      default:
        kept[key] = value;
    }
  }
  return kept;
}

/**
 * Trims a list of documents, or the contents of a container, which are keyed by id.
 * @param {any} documents
 * @returns {unknown}
 */
function trimEach(documents) {
  if (Array.isArray(documents)) return documents.map(trimDocument);
  if (!documents || typeof documents !== "object") return documents;
  return Object.fromEntries(Object.entries(documents).map(([id, one]) => [id, trimDocument(one)]));
}
