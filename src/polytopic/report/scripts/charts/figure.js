// A chart in the page, with its downloads.

import { pictureOf } from "report/charts/picture.js";
import { html, replace } from "report/dom.js";
import { csvButton, svgButton } from "report/download.js";

const [PAPER_WIDTH, USUAL_FONT] = [700, 16];

/** @type {WeakMap<Element, Chart>} */
const charts = new WeakMap();

/** @param {string} title @param {Chart} chart @param {Child[]} controls */
export function figure(title, chart, ...controls) {
  const holder = html("div", { class: "chart" });
  charts.set(holder, chart);
  return html("figure", { "aria-label": title }, holder, chart.link, downloads(title, chart, controls));
}

/** @param {string} title @param {Chart} chart @param {Child[]} controls */
export function downloads(title, chart, ...controls) {
  const name = chart.heading ?? title;
  const picture = svgButton(title, chart.numbers, () => pictureOf(name, chart), name);
  return html("div", { class: "tools" }, controls, picture, csvButton(title, chart.numbers, name));
}

/** Draw each chart that is new, or whose room has changed. It grows with the browser's font. @param {number} [widest] */
export function drawCharts(widest = Infinity) {
  const zoom = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_FONT;
  const holders = [...document.querySelectorAll(".chart")].map((holder) => ({
    holder,
    width: Math.floor(Math.min(holder.clientWidth, widest) / zoom),
  }));
  for (const { holder, width } of holders) {
    if (width > 0 && holder.firstElementChild?.getAttribute("width") !== String(width)) {
      const drawn = charts.get(holder)?.draw(width);
      drawn?.style.setProperty("width", `${width / USUAL_FONT}rem`);
      replace(holder, drawn);
    }
  }
}

addEventListener("resize", () => drawCharts());
// Otherwise a wide chart would shrink to the paper, and its text with it.
addEventListener("beforeprint", () => drawCharts(PAPER_WIDTH));
addEventListener("afterprint", () => drawCharts());
