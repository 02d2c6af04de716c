// Charts with a row for each word, topic or group: bars, or dots with their intervals.

import {
  AXIS,
  BLUE,
  canvas,
  fitted,
  INK,
  line,
  PAPER,
  QUIET,
  text,
  tickLabel,
  ticks,
  widthOf,
} from "report/charts/canvas.js";
import { svg } from "report/dom.js";
import { percent } from "report/format.js";

/** @typedef {{label: string, href?: string, colour?: string}} Row */

const [SIZE, NARROW, VALUES, HEAD] = [13, 560, 50, 18];

/**
 * @param {string} title @param {[label: string, value: string]} names What the rows and the bars are.
 * @param {(Row & {value: number})[]} rows @param {{label: string, colour: string}[]} colours What those mean.
 * @returns {Chart}
 */
export function bars(title, names, rows, colours = []) {
  const most = Math.max(...rows.map(({ value }) => value), 1e-9);
  /** @param {number} width */
  function draw(width) {
    const drawn = rows.map((row, place) => {
      const [y, length] = [HEAD + 25 * place, ((width - VALUES) * row.value) / most];
      return linked(row, y, width, 25, [
        svg("rect", { y: y + 2, width: length, height: 21, rx: 3, fill: row.colour ?? BLUE, "fill-opacity": 0.2 }),
        text(6, y + 17, fitted(row.label, width - VALUES - 8, 14), { fill: INK, "font-size": 14 }),
        text(width - 2, y + 17, percent(row.value), { "text-anchor": "end" }),
      ]);
    });
    const [down, across] = names.map((name) => name[0].toUpperCase() + name.slice(1));
    const axes = [text(6, 12, down, AXIS), text(width - 2, 12, across, { ...AXIS, "text-anchor": "end" })];
    return canvas(width, HEAD + 25 * rows.length, { role: "group", "aria-label": title }, axes, drawn);
  }
  const key = colours.map(({ label, colour }) => /** @type {Key} */ ({ mark: "area", label, colour }));
  return { draw, key, numbers: () => [names, ...rows.map(({ label, value }) => [label, value])] };
}

/**
 * A hollow dot is a value that may be chance. On a narrow screen each label stands above its interval.
 * @param {string} title @param {[label: string, value: string]} names
 * @param {(Row & Estimate & {hollow?: boolean})[]} rows
 * @param {{mark: number, sides?: [string, string], label: string, unit: string, format: (value: number) => string}} axis
 *   A line is drawn at `mark`, and `sides` say what lies to its left and right.
 * @returns {Chart}
 */
export function intervals(title, names, rows, { mark, sides, label: measure, unit, format }) {
  // The wide interval of a small set ends in an arrow at the edge, so that it does not squeeze the others.
  const reach = 1.6 * Math.max(...rows.map(({ value }) => Math.abs(value)), mark, 0.001);
  const least = Math.min(0, ...rows.map(({ low }) => Math.max(low, -reach)));
  const most = Math.max(mark, 0.001, ...rows.map(({ high }) => Math.min(high, reach)));

  /** @param {number} width */
  function draw(width) {
    const stacked = width < NARROW;
    const room = Math.min(0.42 * width, Math.max(...rows.map(({ label }) => widthOf(label, SIZE))) + 4);
    const [left, right, step] = [stacked ? 12 : room + 16, width - VALUES - 8, stacked ? 38 : 25];
    const crowded = sides && widthOf(sides.join("  ")) > width - left;
    const top = crowded ? 78 : sides ? 62 : 42;
    /** @param {number} value */
    const x = (value) => left + ((right - left) * (Math.min(Math.max(value, least), most) - least)) / (most - least);
    const bottom = top + step * rows.length;
    const grid = ticks(least, most, (right - left) / 70).map((tick) => [
      line(x(tick), top - 4, x(tick), bottom),
      text(x(tick), top - 9, tickLabel(tick) + unit, { "text-anchor": "middle" }),
    ]);
    const drawn = rows.map((row, place) => {
      const [y, stroke] = [top + step * (place + 1) - (stacked ? 10 : 12), row.colour ?? BLUE];
      const label = fitted(row.label, stacked ? width - 4 : room, SIZE);
      return linked(row, top + step * place, width, step, [
        stacked && line(0, y + 10, width, y + 10),
        stacked && svg("rect", { y: y - 24, width: widthOf(label, SIZE) + 6, height: 17, fill: PAPER }),
        text(2, stacked ? y - 11 : y + 4, label, { fill: INK, "font-size": SIZE }),
        line(x(row.low), y, x(row.high), y, { stroke, "stroke-width": 4, "stroke-opacity": 0.35 }),
        row.low < least && svg("path", { d: `M${left - 7} ${y}l7 -5v10z`, fill: stroke, "fill-opacity": 0.35 }),
        row.high > most && svg("path", { d: `M${right + 7} ${y}l-7 -5v10z`, fill: stroke, "fill-opacity": 0.35 }),
        svg("circle", {
          cx: x(row.value),
          cy: y,
          r: 4,
          stroke,
          "stroke-width": 1.5,
          fill: row.hollow ? PAPER : stroke,
        }),
        text(width - 2, y + 4, format(row.value), { "text-anchor": "end" }),
      ]);
    });

    return canvas(
      width,
      bottom + 2,
      { role: "group", "aria-label": title },
      text((left + width) / 2, 13, fitted(measure, width - left), { ...AXIS, "text-anchor": "middle" }),
      sides && [
        text(left - 8, 33, fitted(sides[0], width - left), { fill: INK }),
        text(width - 2, top - 29, fitted(sides[1], width - left), { fill: INK, "text-anchor": "end" }),
      ],
      grid,
      line(x(mark), top - 4, x(mark), bottom, { stroke: QUIET, "stroke-dasharray": "3 3" }),
      drawn,
    );
  }
  const numbers = () => [[...names, "low", "high"], ...rows.map((row) => [row.label, row.value, row.low, row.high])];
  const isCut = rows.some(({ low, high }) => low < least || high > most);
  return {
    draw,
    numbers,
    key: isCut ? [{ mark: "bar", label: "An interval that ends in an arrow runs off the chart" }] : [],
  };
}

/** @param {Row} row @param {number} y @param {number} width @param {number} height @param {Child[]} parts */
function linked({ href, label }, y, width, height, parts) {
  const target = svg("rect", { class: "target", y, width, height, fill: "none", "pointer-events": "all" });
  return svg(href ? "a" : "g", { href }, svg("title", {}, label), target, parts);
}
