/** @file The odds of one attack on one actor: two charts, and their numbers at one attack bonus. */

import { Chart } from "report/chart.js";
import { choose, chosen } from "report/choices.js";
import { variants, weapons } from "report/data.js";
import { byId, changeMark, changeOf, decimal, element, percent, signed } from "report/display.js";
import { swatch } from "report/lines.js";

export class OddsPanel {
  #slider = byId("bonus");
  #typed = byId("typed-bonus");
  #charts;
  /** @type {import("./data.js").Actor} */
  #actor;
  /** @type {({title: string} & import("./data.js").Odds)[]} Standard is the first. */
  #rows = [];

  constructor() {
    const onPoint = (bonus) => choose({ bonus: String(bonus) });
    this.#charts = {
      hit: new Chart(byId("hit-chart"), { format: percent, onPoint }),
      damage: new Chart(byId("damage-chart"), {
        format: (damage) => damage.toLocaleString("en"),
        onPoint,
      }),
    };
    this.#slider.addEventListener("input", () => onPoint(this.#slider.value));
    // A field that is empty or holds a lone sign is still being typed in.
    this.#typed.addEventListener(
      "input",
      () => this.#typed.validity.valid && onPoint(this.#typed.valueAsNumber),
    );
    this.#typed.addEventListener("blur", () => this.readOut());
    byId("even").addEventListener("click", () => onPoint(""));
  }

  /** @param {import("./data.js").Actor} actor @param {number} weapon */
  show(actor, weapon) {
    this.#rows = Object.entries(actor.under).map(([name, { odds }]) => ({
      title: variants[name].title,
      ...odds[weapon],
    }));
    const bonuses = this.#rows[0].hit.map((_, index) => actor.firstBonus + index);
    Object.assign(this.#slider, { min: bonuses[0], max: bonuses.at(-1) });
    this.#actor = actor;

    this.#charts.hit.draw(
      bonuses,
      this.#rows.map((row) => row.hit),
    );
    this.#charts.damage.draw(
      bonuses,
      this.#rows.map((row) => row.damage),
    );
    byId("legend").replaceChildren(
      ...this.#rows.map((row, place) => element("li", {}, swatch(place), row.title)),
    );
    byId("matchup").replaceChildren(
      element("bdi", {}, weapons[weapon].name),
      `: ${weapons[weapon].summary}.`,
      ...caveats(actor),
    );
    this.readOut();
  }

  readOut() {
    const wanted = /^-?\d+$/.test(chosen.bonus) ? Number(chosen.bonus) : this.#actor.even;
    if (this.#typed.valueAsNumber !== wanted) this.#typed.value = wanted;
    // The slider stops at the ends of this target's charts.
    this.#slider.value = wanted;
    const bonus = this.#slider.valueAsNumber;
    const at = bonus - this.#actor.firstBonus;
    for (const chart of Object.values(this.#charts)) chart.mark(bonus);
    byId("even").hidden = chosen.bonus === "";
    byId("bonus-note").textContent = bonus === this.#actor.even ? "This target's even match." : "";
    if (bonus !== wanted)
      byId("bonus-note").textContent =
        `This target's charts end at ${signed(bonus)}. The figures below are for ${signed(bonus)}.`;
    const rows = this.#rows.map(
      ({ title, hit, critical, damage, normalHit: [least, most], immunity }, place) =>
        element(
          "tr",
          {},
          element("th", { scope: "row" }, swatch(place), title),
          element("td", {}, percent(hit[at])),
          element("td", {}, percent(critical[at], 1)),
          element("td", { className: "roomy" }, least === most ? String(most) : `${least}–${most}`),
          element("td", {}, decimal(damage[at])),
          element(
            "td",
            {},
            place > 0 && changeMark(changeOf(this.#rows[0].damage[at], damage[at]), immunity),
          ),
        ),
    );
    byId("readout").tBodies[0].replaceChildren(...rows);
  }
}

/** @param {import("./data.js").Actor} actor */
function caveats({ family, keeps, ownDr, failures }) {
  return [
    ownDr ? ` The target's own DR is ${ownDr}.` : "",
    family === "d20"
      ? ""
      : " Old-school rules have no critical hits, and the attack bonus is 19 less THAC0.",
    keeps ? ` Your settings keep this actor on ${variants[keeps].title}.` : "",
    ...Object.entries(failures).map(
      ([name, reason]) => ` No result under ${variants[name].title}: ${reason}.`,
    ),
  ];
}
