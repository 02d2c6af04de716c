// A chart in the page, with its downloads.

import { html, replace } from "report/dom.js";
import { csvButton, svgButton } from "report/download.js";

const DOWNLOAD_WIDTH = 800;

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

/** Draw each chart that is new, or whose room has changed. */
export function drawCharts() {
  const holders = [...document.querySelectorAll(".chart")].map((holder) => ({ holder, width: holder.clientWidth }));
  for (const { holder, width } of holders) {
    if (width > 0 && holder.firstElementChild?.getAttribute("width") !== String(width)) {
      replace(holder, charts.get(holder)?.draw(width));
    }
  }
}

addEventListener("resize", drawCharts);
