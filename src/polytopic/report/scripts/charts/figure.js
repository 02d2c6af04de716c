// A chart in the page, with its downloads.

import { html, replace } from "report/dom.js";
import { csvButton, svgButton } from "report/download.js";

const [DOWNLOAD_WIDTH, PAPER_WIDTH] = [800, 700];

/** @type {WeakMap<Element, Chart>} */
const charts = new WeakMap();

/** @param {string} title @param {Chart} chart @param {Child[]} controls */
export function figure(title, chart, ...controls) {
  const holder = html("div", { class: "chart" });
  charts.set(holder, chart);
  return html("figure", { "aria-label": title }, holder, downloads(title, chart, controls));
}

/** @param {string} title @param {Chart} chart @param {Child[]} controls */
export function downloads(title, chart, ...controls) {
  function picture() {
    const drawn = chart.draw(DOWNLOAD_WIDTH);
    for (const link of drawn.querySelectorAll("a")) link.removeAttribute("href");
    for (const part of drawn.querySelectorAll(".on-screen")) part.remove();
    return drawn;
  }
  return html("div", { class: "tools" }, controls, svgButton(title, picture), csvButton(title, chart.numbers));
}

/** Draw each chart that is new, or whose room has changed. @param {number} [widest] */
export function drawCharts(widest = Infinity) {
  const holders = [...document.querySelectorAll(".chart")].map((holder) => ({
    holder,
    width: Math.min(holder.clientWidth, widest),
  }));
  for (const { holder, width } of holders) {
    if (width > 0 && holder.firstElementChild?.getAttribute("width") !== String(width)) {
      replace(holder, charts.get(holder)?.draw(width));
    }
  }
}

addEventListener("resize", () => drawCharts());
// Otherwise a wide chart would shrink to the paper, and its text with it.
addEventListener("beforeprint", () => drawCharts(PAPER_WIDTH));
addEventListener("afterprint", () => drawCharts());
