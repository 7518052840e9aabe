/**
 * @file One line chart by attack bonus.
 * Every position is a percentage, so a chart fits any screen or paper with no redrawing, and its text keeps its size.
 */

import { shape, signed } from "report/display.js";
import { line } from "report/lines.js";

/** The most steps that an axis has room for on a phone. */
const STEPS = 6;

/** The least of 1, 2 or 5 times a power of ten that covers a span in so many steps. @param {number} span */
function roundStep(span) {
  const power = 10 ** Math.floor(Math.log10(span / STEPS));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step * STEPS >= span);
}

export class Chart {
  #plot = shape("svg");
  #rule = shape("line", { class: "chosen", y2: "100%" });
  #format;
  /** @type {number[]} */
  #bonuses = [];

  /**
   * @param {HTMLElement} holder
   * @param {{format: (value: number) => string, onPoint: (bonus: number) => void}} options
   */
  constructor(holder, { format, onPoint }) {
    this.#format = format;
    holder.append(this.#plot);
    /** @param {MouseEvent} event */
    const point = (event) => onPoint(this.#bonusAt(event.clientX));
    // A finger that comes down may be about to scroll, so only its tap counts.
    holder.addEventListener("click", point);
    for (const type of ["pointerdown", "pointermove"]) {
      holder.addEventListener(
        type,
        (event) => event.pointerType === "mouse" && event.buttons === 1 && point(event),
      );
    }
  }

  /**
   * @param {number[]} bonuses Rising by one.
   * @param {number[][]} curves One for each variant, standard first.
   */
  draw(bonuses, curves) {
    this.#bonuses = bonuses;
    const highest = Math.max(1, ...curves.flat());
    const step = roundStep(highest);
    const levels = Array.from(
      { length: Math.ceil(highest / step) + 1 },
      (_, index) => index * step,
    );
    /** @param {number} value */
    const y = (value) => 100 * (1 - value / levels.at(-1));
    // The variants take turns, so that markers do not hide each other.
    const turns = Math.min(Math.max(3, curves.length - 1), bonuses.length);

    this.#plot.replaceChildren(
      ...levels.map((value) => this.#level(value, y(value))),
      this.#bonusAxis(),
      this.#rule,
      ...curves.map((curve, place) => {
        const points = curve.map((value, index) => [this.#x(bonuses[index]), y(value)]);
        return line(
          place,
          points,
          points.filter((_, index) => (index + 1 - place) % turns === 0),
        );
      }),
    );
  }

  /** @param {number} bonus */
  mark(bonus) {
    for (const end of ["x1", "x2"]) this.#rule.setAttribute(end, `${this.#x(bonus)}%`);
  }

  /** @param {number} value @param {number} y */
  #level(value, y) {
    return shape(
      "g",
      { class: "level" },
      shape("line", { x2: "100%", y1: `${y}%`, y2: `${y}%` }),
      shape("text", { y: `${y}%`, dx: "-0.6em", dy: "0.35em" }, this.#format(value)),
    );
  }

  #bonusAxis() {
    const step = roundStep(this.#bonuses.length - 1);
    const ticks = this.#bonuses.filter((bonus) => bonus % step === 0);
    return shape(
      "g",
      { class: "bonuses" },
      ...ticks.map((bonus) =>
        shape("text", { x: `${this.#x(bonus)}%`, y: "100%", dy: "1.6em" }, signed(bonus)),
      ),
      shape("text", { x: "50%", y: "100%", dy: "3em" }, "Attack bonus"),
    );
  }

  /** @param {number} bonus */
  #x(bonus) {
    return (100 * (bonus - this.#bonuses[0])) / (this.#bonuses.length - 1);
  }

  /** The nearest one. @param {number} clientX */
  #bonusAt(clientX) {
    const { left, width } = this.#plot.getBoundingClientRect();
    const share = Math.min(Math.max((clientX - left) / width, 0), 1);
    return this.#bonuses[Math.round(share * (this.#bonuses.length - 1))];
  }
}
