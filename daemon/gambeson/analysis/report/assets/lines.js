/** @file How each variant's line looks. It has its own dashes and marker, so colour is never needed. */

import { shape } from "report/display.js";

/** As many as the style sheet has. */
const COLOURS = 6;
const MARKERS = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.5-3.5h7v7h-7z",
  "M0-5l4.5 8h-9z",
  "M0-5l5 5l-5 5l-5-5z",
  "M0 5l4.5-8h-9z",
];
const DASHES = ["none", "7 4", "2 3"];

/**
 * A variant's line with its markers. Standard is a broad band, so that it shows under a line that runs along it.
 * @param {number} place Of the variant among the actor's. Standard is 0.
 * @param {[number, number][]} points In percent of the drawing, from its top left.
 * @param {[number, number][]} marked The points that get a marker.
 */
export function line(place, points, marked) {
  // Only the path is stretched to fit. Its stroke and the markers keep their size.
  const stretched = shape(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    shape("polyline", { points: points.join(" ") }),
  );
  if (place === 0) return shape("g", { class: "line band" }, stretched);

  const index = place - 1;
  // Further lines have a dash and one dot, a dash and two dots, and so on.
  const dashes = DASHES[index] ?? `9 3${" 2 3".repeat(index + 1 - DASHES.length)}`;
  const isHollow = Math.floor(index / MARKERS.length) % 2 === 1;
  const marker = {
    d: MARKERS[index % MARKERS.length],
    class: isHollow ? "marker hollow" : "marker",
  };
  return shape(
    "g",
    { class: "line", style: `--colour: var(--line-${(index % COLOURS) + 1}); --dashes: ${dashes}` },
    stretched,
    ...marked.map(([x, y]) => shape("svg", { x: `${x}%`, y: `${y}%` }, shape("path", marker))),
  );
}

/** A sample of a line, for the legend. @param {number} place */
export const swatch = (place) =>
  shape(
    "svg",
    { class: "swatch", "aria-hidden": true },
    line(
      place,
      [
        [0, 50],
        [100, 50],
      ],
      [[50, 50]],
    ),
  );
