/** @file The figures that Python worked out. No script on this page holds a rule. */

/**
 * @typedef {object} Entry One value and its explanation.
 * @property {string} key
 * @property {string} label
 * @property {number | string | null} value
 * @property {{label: string, value: number, type: ?string}[]} lines
 * @property {{label: string, value: number, reason: string}[]} ignored
 * @property {?string} note
 */

/**
 * @typedef {object} Odds One weapon's. Each list starts at the actor's `firstBonus`.
 * @property {number[]} hit
 * @property {number[]} critical
 * @property {number[]} damage
 * @property {[number, number]} normalHit The least and the most that it deals.
 * @property {"none" | "normal hits" | "all hits"} immunity
 */

/**
 * @typedef {object} Actor
 * @property {string} name
 * @property {string} file
 * @property {boolean} isPc
 * @property {string} family
 * @property {?string} keeps The variant that it has whichever one the table adopts.
 * @property {number} even The attack bonus of its even match.
 * @property {number} firstBonus
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {Record<string, {entries: Entry[], protections: Entry[], notes: string[], odds: Odds[]}>} under By variant.
 */

/**
 * @typedef {object} Report
 * @property {Record<string, {title: string, columns: Record<string, string>}>} variants
 * @property {Record<string, {choices: string[], first: string}>} families
 * @property {{name: string, summary: string}[]} weapons
 * @property {Actor[]} actors Characters first, then by name.
 */

/** @returns {Promise<Report>} */
function unpack() {
  const bytes = Uint8Array.from(atob(document.getElementById("data").textContent), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export const { variants, families, weapons, actors } = await unpack();
