// Numbers that are typed into a row and not yet stored. They outlast the row being drawn again.

import { localize } from "../common/dom.js";
import { landingOf } from "./records.js";

const RANGES = { amount: { min: 0, max: 99_999 }, defense_modifier: { min: -99, max: 99 } };

/** @type {Map<string, {place: Place, key: NumberKey, text: string}>} by the name of the field */
export const drafts = new Map();

/**
 * @param {NumberKey} key
 * @param {string} typed
 * @returns {{value: number | null, problem?: string}} no value for an empty field
 */
export function readNumber(key, typed) {
  const text = typed.trim().replace("−", "-");
  if (!text) return { value: null };
  const [value, { max, min }] = [Number(text), RANGES[key]];
  const isWhole = /^[+-]?\d+$/.test(text);
  if (isWhole && value >= min && value <= max) return { value };
  const cause = key === "amount" && value < 0 ? "Negative" : isWhole ? "Range" : "Fraction";
  return { value: null, problem: localize(`Row.Problem.${cause}`, { text, min, max }) };
}

/**
 * Takes a card's valid drafts out, to be stored. One that is not valid stays in its field.
 * @param {ChatMessage} message
 */
export function takeDrafts(message) {
  /** @type {{valid: {place: Place, choices: Choices}[], problem?: string}} */
  const found = { valid: [] };
  for (const [name, { key, place, text }] of drafts) {
    if (place.message !== message) continue;
    const { problem, value } = readNumber(key, text);
    if (landingOf(place) || !problem) drafts.delete(name);
    if (landingOf(place)) continue;
    if (problem) found.problem = problem;
    else found.valid.push({ place, choices: { [key]: value } });
  }
  return found;
}
