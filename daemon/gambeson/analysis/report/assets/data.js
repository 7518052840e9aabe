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
 * @property {string} name No other actor on the page has it.
 * @property {string} file
 * @property {boolean} isPc
 * @property {string} family
 * @property {?string} keeps The variant that it has whichever one the table adopts.
 * @property {number} even The attack bonus of its even match.
 * @property {number} firstBonus
 * @property {string[]} notes
 * @property {string[]} gmNotes
 * @property {?string} ownDr
 * @property {?number} hitPoints Only in an encounter.
 * @property {boolean} isWeaponsOnly It has spells or a breath weapon, which no forecast counts.
 * @property {string[]} warnings
 * @property {Record<string, {entries: Entry[], protections: Entry[], notes: string[], odds: Odds[]}>} under By variant.
 * @property {Record<string, string>} failures For each variant that fits but is missing from `under`, the reason.
 */

/**
 * @typedef {object} Forecast Of one attacker's full attack on one target.
 * @property {string} attack In words.
 * @property {number} hit The chance of its first attack.
 * @property {number} damage
 * @property {?number} rounds To drop the target. Null if it cannot hurt it, or does damage but runs out of missiles first.
 * @property {?string} effect What the attack does if it takes no hit points.
 * @property {boolean} is_bypassed
 * @property {boolean} needs_a_critical A normal hit deals nothing.
 */

/**
 * @typedef {object} Encounter An actor is given by its place among the actors.
 * @property {number[]} party
 * @property {{actor: number, duels: Record<"incoming" | "outgoing", Record<string, Forecast | string | null>>[]}[]} opponents
 *   A duel for each member of the party, and in it a forecast for each of the target's variants, or the reason why it fails.
 */

/**
 * @typedef {object} Report
 * @property {Record<string, {title: string, columns: Record<string, string>}>} variants
 * @property {Record<string, {choices: string[], first: string}>} families
 * @property {{name: string, summary: string}[]} weapons
 * @property {{name: string, hitPoints: ?number, figures: Omit<Actor, "name" | "hitPoints">, odds: Record<string, number[]>}[]} actors
 *   Characters first, then by name. An actor's odds are given by their places in the list that all share.
 * @property {Odds[]} odds
 * @property {?Encounter} encounter
 */

/** @returns {Promise<Report>} */
function unpack() {
  const bytes = Uint8Array.from(atob(document.getElementById("data").textContent), (byte) =>
    byte.charCodeAt(0),
  );
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

const report = await unpack();
export const { variants, families, weapons, encounter } = report;
/** @type {Actor[]} */
export const actors = report.actors.map(({ figures, odds, ...rest }) => {
  for (const [variant, places] of Object.entries(odds))
    figures.under[variant].odds = places.map((place) => report.odds[place]);
  return { ...figures, ...rest };
});
