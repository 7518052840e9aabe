// Keeps the numbers that are typed into a row and not yet stored, so that they are not lost when
// the row is drawn again.

import { localize } from "../common/dom.js";
import { appliedDamage } from "./records.js";

const RANGES = { amount: { min: 0, max: 99_999 }, defense_modifier: { min: -99, max: 99 } };

/**
 * Each draft is kept under the name of its field.
 * @type {Map<string, {rowId: RowId, key: NumberKey, text: string}>}
 */
export const drafts = new Map();

/**
 * Reads a typed number, or says what is wrong with it. An empty field has null as its value.
 * @param {NumberKey} key
 * @param {string} typed
 * @returns {{value: number | null, problem?: string}}
 */
export function readNumber(key, typed) {
  const text = typed.trim().replace("−", "-");
  if (!text) return { value: null };
  const value = Number(text);
  const { max, min } = RANGES[key];
  const isWhole = /^[+-]?\d+$/.test(text);
  if (isWhole && value >= min && value <= max) return { value };
  let cause = isWhole ? "Range" : "Fraction";
  if (key === "amount" && value < 0) cause = "Negative";
  return { value: null, problem: localize(`Row.Problem.${cause}`, { text, min, max }) };
}

/**
 * Removes a card's valid drafts and returns them, to be stored. A draft that is not valid stays in
 * its field, and its problem is returned too.
 * @param {ChatMessage} message
 */
export function takeDrafts(message) {
  const valid = [];
  let lastProblem;
  for (const [name, { key, rowId, text }] of drafts) {
    if (rowId.message !== message) continue;
    const { problem, value } = readNumber(key, text);
    if (appliedDamage(rowId)) {
      drafts.delete(name);
    } else if (problem) {
      lastProblem = problem;
    } else {
      drafts.delete(name);
      valid.push({ rowId, choices: { [key]: value } });
    }
  }
  return { valid, problem: lastProblem };
}
