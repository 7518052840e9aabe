/** @file One line chart by attack bonus. Each variant has its own dashes and marker as well as a colour. */

/* global Bokeh */

import { signed } from "report/display.js";

// Standard is a broad band, so that it shows under a variant that runs along it.
const BAND = { dash: [], width: 7, marker: null };
const LOOKS = [
  { dash: [], width: 2, marker: "circle", outline: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0" },
  { dash: [7, 4], width: 2, marker: "square", outline: "M-4-4h8v8h-8z" },
  { dash: [2, 3], width: 2, marker: "triangle", outline: "M0-5l5 8h-10z" },
];

/** @param {number} place Of the variant among the actor's. Standard is 0. */
function lookOf(place) {
  const index = (place - 1) % LOOKS.length;
  return place ? { ...LOOKS[index], colour: `--line-${index + 1}` } : { ...BAND, colour: "--band" };
}

/** A sample of a line, for the legend. @param {number} place */
export function swatch(place) {
  const { dash, width, outline, colour } = lookOf(place);
  const drawn = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const sample = drawn("svg", { viewBox: "-18 -6 36 12", class: "swatch", "aria-hidden": true, style: `color: var(${colour})` });
  sample.append(drawn("path", { d: "M-18 0h36", stroke: "currentColor", "stroke-width": width, "stroke-dasharray": dash.join(" ") }));
  if (outline) sample.append(drawn("path", { d: outline, fill: "currentColor" }));
  return sample;
}

export class Chart {
  #figure;
  #rule;
  #series = [];

  /**
   * @param {HTMLElement} holder
   * @param {{lines: number, format: string, onPoint: (bonus: number) => void}} options
   */
  constructor(holder, { lines, format, onPoint }) {
    const figure = (this.#figure = Bokeh.Plotting.figure({
      sizing_mode: "stretch_both",
      tools: [],
      toolbar_location: null,
      x_range: [0, 1],
      y_range: [0, 1],
      x_axis_label: "Attack bonus",
      min_border_left: 44,
      min_border_right: 12,
      background_fill_color: null,
      border_fill_color: null,
      outline_line_color: null,
      context_menu: null,
    }));
    figure.yaxis.formatter = new Bokeh.NumeralTickFormatter({ format });
    figure.xgrid.visible = false;
    this.#rule = new Bokeh.Span({ dimension: "height", location: 0, line_width: 1, level: "underlay" });
    figure.add_layout(this.#rule);
    for (let place = 0; place < lines; place++) this.#addSeries(lookOf(place));
    this.recolour();

    this.ready = Bokeh.Plotting.show(figure, holder).then((view) => {
      const point = (event) => onPoint(Math.round(view.frame.x_scale.invert(event.clientX - holder.getBoundingClientRect().left)));
      holder.addEventListener("pointerdown", point);
      holder.addEventListener("pointermove", (event) => event.buttons && point(event));
    });
  }

  #addSeries(look) {
    const [line, marks] = [0, 1].map(() => new Bokeh.ColumnDataSource({ data: { x: [], y: [] } }));
    const fields = { x: { field: "x" }, y: { field: "y" } };
    const drawn = [this.#figure.line({ ...fields, source: line, line_width: look.width, line_dash: look.dash, line_join: "round" })];
    if (look.marker) drawn.push(this.#figure.scatter({ ...fields, source: marks, marker: look.marker, size: look.marker === "triangle" ? 9 : 7 }));
    this.#series.push({ look, line, marks, glyphs: drawn.map((renderer) => renderer.glyph) });
  }

  /** A canvas does not follow the style sheet, so it is told the colours. */
  recolour() {
    const style = getComputedStyle(document.body);
    const colour = (name) => style.getPropertyValue(name).trim();
    const text = { text_color: colour("--muted"), text_font: style.fontFamily, text_font_size: "12px", text_font_style: "normal" };
    for (const axis of [...this.#figure.xaxes, ...this.#figure.yaxes]) {
      axis.setv({ axis_line_color: null, major_tick_line_color: null, minor_tick_line_color: null });
      for (const [name, value] of Object.entries(text)) axis.setv({ [`major_label_${name}`]: value, [`axis_label_${name}`]: value });
    }
    this.#figure.ygrid.grid_line_color = colour("--rule");
    this.#rule.line_color = colour("--ink");
    for (const { look, glyphs: [line, marks] } of this.#series) {
      line.line_color = colour(look.colour);
      marks?.setv({ line_color: colour(look.colour), fill_color: colour(look.colour) });
    }
  }

  /**
   * @param {number[]} bonuses
   * @param {number[][]} curves One for each variant, standard first.
   * @param {number} top The highest value to make room for.
   */
  draw(bonuses, curves, top) {
    const ticks = bonuses.filter((bonus) => bonus % 5 === 0);
    this.#figure.xaxis.ticker = new Bokeh.FixedTicker({ ticks });
    this.#figure.xaxis.major_label_overrides = new Map(ticks.map((bonus) => [bonus, signed(bonus)]));
    this.#figure.x_range.setv({ start: bonuses[0] - 0.5, end: bonuses.at(-1) + 0.5 });
    this.#figure.y_range.setv({ start: -0.03 * top, end: 1.05 * top });
    this.#series.forEach(({ line, marks }, place) => {
      const [x, y] = curves[place] ? [bonuses, curves[place]] : [[], []];
      // The variants take turns, so that markers never hide each other.
      const isTurn = (_, index) => (index + 1 - place) % LOOKS.length === 0;
      line.data = { x, y };
      marks.data = { x: x.filter(isTurn), y: y.filter(isTurn) };
    });
  }

  /** @param {number} bonus */
  mark(bonus) {
    this.#rule.location = bonus;
  }
}
