/** @file Ties the controls to the reader's choices, and the choices to the parts of the page. */

import { choose, chosen, follow, variantOf } from "report/choices.js";
import { actors, families, fights, weapons } from "report/data.js";
import { byId, element } from "report/display.js";
import { showFights } from "report/fights.js";
import { OddsPanel } from "report/odds.js";
import { named } from "report/search.js";
import { ActorTable } from "report/table.js";

const odds = new OddsPanel();
const tables = new Map(Object.keys(families).map((family) => [family, new ActorTable()]));
const weapon = () => weapons.findIndex(({ name }) => name === chosen.weapon);

function listTargets() {
  for (const [label, isPc] of [
    ["Characters", true],
    ["NPCs", false],
  ]) {
    const options = actors
      .filter((actor) => actor.isPc === isPc)
      .map(({ name }) => new Option(name, name));
    if (options.length > 0) byId("target").append(element("optgroup", { label }, ...options));
  }
}

function drawTables() {
  const matches = actors
    .filter(named(chosen.filter))
    .filter(({ isPc }) => chosen.kind === "all" || isPc === (chosen.kind === "pcs"));
  for (const [family, table] of tables) {
    table.show(
      matches.filter((actor) => actor.family === family),
      variantOf(family),
      weapon(),
    );
  }
  if (fights) return; // That page has one filter, which is for its monsters.
  byId("matches").textContent = matches.length
    ? `${matches.length} of ${actors.length} match.`
    : "No actor matches.";
}

function showFindings() {
  const shown = Object.keys(families).map(variantOf);
  for (const group of document.querySelectorAll("[data-variant]"))
    group.hidden = !shown.includes(group.dataset.variant);
}

/** A choice can have two controls, so that one is near whatever it changes. @param {HTMLInputElement} control */
function bind(control) {
  const key = control.dataset.choice;
  control.addEventListener("input", () => choose({ [key]: control.value }));
  follow([key], () => {
    if (control.type === "radio") control.checked = control.value === chosen[key];
    else if (control.value !== chosen[key]) control.value = chosen[key];
  });
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-actor]")?.dataset;
  if (!link) return;
  // The figures beside a link are those of the even match.
  choose(
    { actor: actors[link.actor].name, weapon: weapons[link.weapon ?? weapon()].name, bonus: "" },
    { isStep: true },
  );
  byId("target").focus({ preventScroll: true });
  byId("odds").scrollIntoView();
});

// Paper cannot be clicked, so what is folded away is printed open.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not([open])")];
  for (const each of folded) each.open = true;
  addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), {
    once: true,
  });
});

listTargets();
byId("tables").append(...[...tables.values()].map((table) => table.root));
document.querySelectorAll("[data-choice]").forEach(bind);
follow(["variant"], showFindings);
follow(["actor", "weapon"], () =>
  odds.show(
    actors.find(({ name }) => name === chosen.actor),
    weapon(),
  ),
);
follow(["bonus"], () => odds.readOut());
follow(["variant", "weapon", "filter", "kind", "order"], drawTables);
if (fights) showFights();
document.body.classList.add("ready");
