// What all charts are drawn with. Styles are attributes, so a downloaded chart looks as it does in the page.

import { svg } from "report/dom.js";

// The page's theme sets each colour. A downloaded chart takes the one after the comma.
export const [INK, QUIET, RULE] = ["var(--ink, #1d2433)", "var(--quiet, #566075)", "var(--line, #dde1e9)"];
export const [PAPER, BLUE, WARM] = ["var(--card, #ffffff)", "var(--blue, #2f66b3)", "var(--warm, #b8480a)"];

export const AXIS = { "font-style": "italic" };

const FONT = "Helvetica, Arial, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");

/**
 * @param {number} width @param {number} height @param {import("report/dom.js").Attributes} attributes
 * @param {Child[]} children
 */
export const canvas = (width, height, attributes, ...children) =>
  svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-size": 12, ...attributes },
    svg("rect", { width, height, fill: PAPER }),
    children,
  );

/** @param {number} x @param {number} y @param {string} words @param {import("report/dom.js").Attributes} attributes */
export const text = (x, y, words, attributes = {}) => svg("text", { x, y, fill: QUIET, ...attributes }, words);

/**
 * @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2
 * @param {import("report/dom.js").Attributes} attributes
 */
export const line = (x1, y1, x2, y2, attributes = {}) => svg("line", { x1, y1, x2, y2, stroke: RULE, ...attributes });

/** @param {string} words */
export function widthOf(words, size = 12) {
  if (!ruler) return 0.6 * size * words.length;
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(words).width;
}

/** The words, cut short if they are wider than `room`. @param {string} words @param {number} room */
export function fitted(words, room, size = 12) {
  if (widthOf(words, size) <= room) return words;
  const letters = [...words].slice(0, Math.max(room / 3, 1));
  while (letters.length > 1 && widthOf(`${letters.join("")}…`, size) > room) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

/**
 * Round shares from `low` to `high`, about `count` of them.
 * @param {number} low @param {number} high @param {number} count
 */
export function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= 0.8 * rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, place) => (first + place) * step);
}

/** @param {number} share */
export const tickLabel = (share) => String(Number((100 * Math.abs(share)).toPrecision(6)));

/** What each colour means. @param {{label: string, colour: string}[]} keys @param {number} width @param {number} top */
export function legend(keys, width, top) {
  const widest = Math.max(0, ...keys.map(({ label }) => widthOf(label))) + 30;
  const across = Math.max(Math.floor(width / Math.min(widest, 260)), 1);
  const entries = keys.map(({ label, colour }, place) => {
    const [x, y] = [((place % across) * width) / across, top + 19 * Math.floor(place / across)];
    const words = text(x + 17, y, fitted(label, width / across - 24), { fill: INK });
    return [svg("rect", { x, y: y - 10, width: 11, height: 11, rx: 2, fill: colour }), words];
  });
  return { entries, height: 19 * Math.ceil(keys.length / across) };
}
