// Shares over time as shapes: which points can be trusted, and the paths through them.

import { svg } from "report/dom.js";

/** @typedef {(Estimate | null)[]} Series */
/** @typedef {(value: number) => number} Scale */

/** Whether each point has so few documents that it sets neither the peak nor the scale. @param {Timeline} timeline */
export function thinPoints({ sizes, thin }) {
  const places = new Set(thin);
  return sizes.map((_, place) => places.has(place));
}

/**
 * The top of a scale. The lines set it, and it leaves so much `room` for their bands.
 * @param {Series[]} all @param {boolean[]} thin @param {number} room
 */
export function ceiling(all, thin, room) {
  let [values, highs] = [0.001, 0];
  for (const series of all) {
    for (const [place, point] of series.entries()) {
      if (point && !thin[place]) [values, highs] = [Math.max(values, point.value), Math.max(highs, point.high)];
    }
  }
  return Math.min(Math.max(1.05 * values, Math.min(highs, (1 + room) * values)), 1);
}

/** Runs of neighbouring points that were measured and are not thin. @param {Series} series @param {boolean[]} thin */
export function stretches(series, thin) {
  /** @type {(Estimate & {place: number})[][]} */
  const found = [];
  for (const [place, point] of series.entries()) {
    if (!point || thin[place]) continue;
    if (found.at(-1)?.at(-1)?.place !== place - 1) found.push([]);
    found.at(-1)?.push({ ...point, place });
  }
  return found;
}

/** @param {ReturnType<typeof stretches>} runs @param {Scale} x @param {Scale} y */
export const curve = (runs, x, y) => runs.map((run) => `M${through(run, "value", x, y)}h0`).join("");

/** @param {ReturnType<typeof stretches>} runs @param {Scale} x @param {Scale} y */
export const band = (runs, x, y) =>
  runs.map((run) => `M${through(run, "high", x, y)}L${through(run.toReversed(), "low", x, y)}Z`).join("");

/**
 * A small picture of a trend, on a scale of its own.
 * @param {Series} series @param {boolean[]} thin @param {string} colour
 */
export function sparkline(series, thin, colour) {
  const top = ceiling([series], thin, 0);
  /** @type {Scale[]} */
  const [x, y] = [(place) => 1 + (98 * place) / Math.max(series.length - 1, 1), (value) => 19 - (18 * value) / top];
  const runs = stretches(
    series.map((point) => point && { value: point.value, low: 0, high: point.value }),
    thin,
  );
  return svg(
    "svg",
    {
      class: "spark",
      viewBox: "0 0 100 20",
      preserveAspectRatio: "none",
      "aria-hidden": "true",
      style: `color:${colour}`,
    },
    svg("path", { class: "area", d: band(runs, x, y) }),
    svg("path", { class: "curve", d: curve(runs, x, y) }),
  );
}

/** @param {(Estimate & {place: number})[]} run @param {keyof Estimate} part @param {Scale} x @param {Scale} y */
const through = (run, part, x, y) =>
  run.map((one) => `${x(one.place).toFixed(1)},${y(one[part]).toFixed(1)}`).join("L");
