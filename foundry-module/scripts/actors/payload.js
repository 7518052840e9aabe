// The stored actor as the daemon gets it. No Foundry globals here, so that Node can import it.

const PROSE = new Set([
  "attackNotes", "biography", "contextNotes", "description", "effectNotes", "extraDescription",
  "footerNotes", "notes", "shortDescription",
]);

/**
 * The JSON text of a stored actor, without the prose that makes up much of its size.
 * Everything else stays, because a formula may read any field.
 * @param {Stored} source
 * @returns {string}
 */
export function withoutProse(source) {
  return JSON.stringify(trimDocument(source));
}

/**
 * Copies only the few objects that hold prose. A replacer function would visit every value, take
 * JSON.stringify off its fast path, and drop a user's own key that happens to be called "notes".
 * @param {Stored} source an actor, an item, an action or an effect
 * @returns {Stored}
 */
export function trimDocument(source) {
  if (!source || typeof source !== "object") return source;
  /** @type {Stored} */
  const kept = {};
  for (const key in source) {
    if (PROSE.has(key)) continue;
    const value = source[key];
    switch (key) {
      case "system": case "data": case "details":
        kept[key] = trimDocument(value);
        break;
      case "items": case "inventoryItems": case "effects": case "actions":
        kept[key] = trimEach(value);
        break;
      default:
        kept[key] = value;
    }
  }
  return kept;
}

/**
 * @param {any} documents a list, or the contents of a container by id
 * @returns {unknown}
 */
function trimEach(documents) {
  if (Array.isArray(documents)) return documents.map(trimDocument);
  if (!documents || typeof documents !== "object") return documents;
  return Object.fromEntries(Object.entries(documents).map(([id, one]) => [id, trimDocument(one)]));
}
