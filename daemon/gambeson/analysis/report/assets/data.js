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
 * @property {string[]} warnings
 * @property {Record<string, {entries: Entry[], protections: Entry[], notes: string[], odds: Odds[]}>} under By variant.
 * @property {Record<string, string>} failures For each variant that fits but is missing from `under`, the reason.
 */

/**
 * @typedef {[string, number, number, ?number, string] | string | null} Attempt One attacker on one target: its
 *   attacks in words, the chance to hit, the damage of a round, the rounds to drop it if it can, and a remark.
 *   Else it is the reason why the variant fails, or null if there is no attack.
 */

/**
 * @typedef {object} Fight Its rounds and its cost are infinite if weapons cannot end it.
 * @property {number} rounds
 * @property {number} cost The share of the party's hit points that is lost.
 * @property {number[]} taken By each member, in a round.
 * @property {number[]} dealt
 * @property {number} partyBypassed The share of pairs in which the armor does nothing.
 * @property {number} foesBypassed
 */

/** @typedef {{before: Fight, after: Fight, verdict: string, distance: number}} Comparison */

/**
 * @typedef {object} Opponent
 * @property {string} name No other opponent has it.
 * @property {number} number How many of it there are.
 * @property {?number} challenge The step of its CR.
 * @property {number} hitPoints
 * @property {boolean} isWeaponsOnly It has spells or a breath weapon, which no forecast counts.
 * @property {string} effect What its attacks do, if they take no hit points.
 * @property {string} whyLeftOut Empty if it fights.
 * @property {string[]} warnings
 * @property {{file: string, ownDr: ?string, alone: Record<string, ?Comparison>, exchanges: Record<string, {incoming: Attempt[], outgoing: Attempt[], healing: number}>}} details
 */

/**
 * @typedef {object} UnderOneVariant Its lists are in the order of the opponents.
 * @property {?string} sentence The verdict on the whole fight. A bestiary has none.
 * @property {string} whyNoResult
 * @property {?Comparison} whole
 * @property {?[number, string][]} playsLike A step of CR, and its text.
 * @property {number[]} fairestFirst The places of the opponents.
 */

/**
 * @typedef {object} Fights
 * @property {{name: string}[]} party
 * @property {string} fair The CR of an average fight for this party.
 * @property {string} scale "CR", or "HD" in an old-school game.
 * @property {boolean} isList The opponents are a bestiary, and each is fought alone.
 * @property {?[number, number]} near The steps of CR near the party's level.
 * @property {[number, string][]} ratings Each step of CR that an opponent has, and its text.
 * @property {Opponent[]} opponents
 * @property {Record<string, UnderOneVariant>} under
 */

/**
 * @typedef {object} Report
 * @property {Record<string, {title: string, columns: Record<string, string>}>} variants
 * @property {Record<string, {choices: string[], first: string}>} families
 * @property {{name: string, summary: string}[]} weapons
 * @property {{name: string, figures: Omit<Actor, "name">, odds: Record<string, number[]>}[]} actors
 *   Characters first, then by name. An actor's odds are given by their places in the list that all share.
 * @property {Odds[]} odds
 * @property {?Fights} fights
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
export const { variants, families, weapons, fights } = report;
const comparisons = [
  ...Object.values(fights?.under ?? {}).map(({ whole }) => whole),
  ...(fights?.opponents ?? []).flatMap(({ details }) => Object.values(details.alone)),
];
// JSON has no infinity.
for (const fight of comparisons.flatMap((each) => (each ? [each.before, each.after] : []))) {
  if (fight.rounds === null) Object.assign(fight, { rounds: Infinity, cost: Infinity });
}
/** @type {Actor[]} */
export const actors = report.actors.map(({ figures, odds, ...rest }) => {
  for (const [variant, places] of Object.entries(odds))
    figures.under[variant].odds = places.map((place) => report.odds[place]);
  return { ...figures, ...rest };
});
