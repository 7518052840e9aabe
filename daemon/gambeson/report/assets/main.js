/** @file Holds the reader's choices, and redraws what depends on them. */

import { actors, families } from "report/data.js";
import { byId, element } from "report/display.js";
import { OddsPanel } from "report/odds.js";
import { ActorTable } from "report/table.js";

// The longsword: the most ordinary of the attacks.
const chosen = { actor: 0, weapon: 1, variant: Object.values(families)[0].first };
const odds = new OddsPanel();
const tables = new Map(Object.keys(families).map((family) => [family, new ActorTable()]));

/** A family that the chosen variant does not fit stays on its own. @param {string} family */
const variantOf = (family) => (families[family].choices.includes(chosen.variant) ? chosen.variant : families[family].first);

/** "Eowyn" finds "Éowyn". @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const names = actors.map((actor) => folded(actor.name));

function listTargets() {
  for (const [label, isPc] of [["Characters", true], ["NPCs", false]]) {
    const group = element("optgroup", { label });
    actors.forEach((actor, index) => actor.isPc === isPc && group.append(new Option(actor.name, index)));
    if (group.children.length > 0) byId("target").append(group);
  }
}

function drawTables() {
  const wanted = folded(byId("filter").value.trim());
  const kind = byId("kind").value;
  const matches = actors.filter((actor, index) => names[index].includes(wanted) && (kind === "all" || actor.isPc === (kind === "pcs")));
  for (const [family, table] of tables) {
    table.show(matches.filter((actor) => actor.family === family), variantOf(family), chosen.weapon);
  }
  byId("matches").textContent = matches.length ? `${matches.length} of ${actors.length} match.` : "No actor matches.";
}

/** @param {Partial<typeof chosen>} choices */
function choose(choices) {
  Object.assign(chosen, choices);
  // A choice can have two controls, so that one is near whatever it changes.
  for (const control of document.querySelectorAll("[data-choice]")) {
    const value = String(chosen[control.dataset.choice]);
    if (control.type === "radio") control.checked = control.value === value;
    else control.value = value;
  }
  const shown = Object.keys(families).map(variantOf);
  for (const group of document.querySelectorAll("[data-variant]")) group.hidden = !shown.includes(group.dataset.variant);
  odds.show(actors[chosen.actor], chosen.weapon);
  if ("variant" in choices || "weapon" in choices) drawTables();
}

document.addEventListener("change", ({ target }) => {
  const { choice } = target.dataset;
  if (choice) choose({ [choice]: choice === "variant" ? target.value : Number(target.value) });
});
document.addEventListener("click", ({ target }) => {
  const { actor, weapon = chosen.weapon } = target.closest("[data-actor]")?.dataset ?? {};
  if (!actor) return;
  choose({ actor: Number(actor), weapon: Number(weapon) });
  byId("target").focus({ preventScroll: true });
  byId("odds").scrollIntoView();
});
for (const id of ["filter", "kind"]) byId(id).addEventListener("input", drawTables);

listTargets();
byId("tables").append(...[...tables.values()].map((table) => table.root));
choose(chosen);
document.body.classList.add("ready");
