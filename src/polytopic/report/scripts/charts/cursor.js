// Read a time chart's values by pointer, touch or arrow keys, and open the documents behind one.

import { fitted, INK, line, PAPER, QUIET, RULE, text, widthOf } from "report/charts/canvas.js";
import { replace, svg } from "report/dom.js";

/** @typedef {{title: string, lines: {words: string, value: string, colour: string}[], href?: string}} Reading */

/**
 * To a screen reader the chart becomes a slider, whose value is the reading. A click or Enter follows the reading's
 * `href`. A tap only reads, since a finger cannot hover.
 * @param {SVGSVGElement} chart @param {number[]} xs Where each point is. @param {number} top @param {number} bottom
 * @param {number} start The point at which the keys begin. @param {(place: number) => Reading} read
 * @param {(place: number) => void} moved
 */
export function addCursor(chart, xs, top, bottom, start, read, moved) {
  const layer = svg("g", { class: "on-screen readout", "pointer-events": "none" });
  const width = chart.viewBox.baseVal.width;
  const last = xs.length - 1;
  let [current, isTouched] = [start, false];

  /** @param {number} place */
  function move(place, visible = true) {
    current = Math.min(Math.max(place, 0), last);
    const reading = read(current);
    chart.ariaValueNow = String(current);
    chart.ariaValueText = [reading.title, ...reading.lines.map(({ words, value }) => `${words} ${value}`)].join("; ");
    chart.style.cursor = reading.href ? "pointer" : "";
    moved(current);
    const x = xs[current];
    replace(layer, visible && [line(x, top, x, bottom, { stroke: INK }), box(reading, x, top, width)]);
  }

  /** @param {PointerEvent} event */
  function point(event) {
    isTouched = event.pointerType === "touch";
    const frame = chart.getBoundingClientRect();
    const x = ((event.clientX - frame.left) * width) / frame.width;
    move(last && Math.round(((x - xs[0]) * last) / (xs[last] - xs[0])));
  }

  function open() {
    const { href } = read(current);
    if (href) location.hash = href;
  }

  chart.append(layer);
  Object.assign(chart, { role: "slider", tabIndex: 0, ariaValueMin: "0", ariaValueMax: String(last) });
  chart.addEventListener("pointermove", point);
  chart.addEventListener("pointerdown", point);
  chart.addEventListener("click", () => isTouched || open());
  chart.addEventListener("pointerleave", (event) => event.pointerType === "touch" || replace(layer));
  chart.addEventListener("focus", () => move(current));
  chart.addEventListener("blur", () => replace(layer));
  chart.addEventListener("keydown", (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10, Home: -last, End: last };
    const step = new Map(Object.entries(steps)).get(event.key);
    if (event.key === "Enter") open();
    if (event.key === "Escape") replace(layer);
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(current + step);
  });
  move(start, false);
}

/**
 * The reading, on whichever side of the cursor has more room.
 * @param {Reading} reading @param {number} x @param {number} y @param {number} room
 */
function box({ title, lines }, x, y, room) {
  const wanted = Math.max(widthOf(title) + 12, ...lines.map(({ words, value }) => widthOf(words + value) + 28)) + 18;
  const width = Math.min(wanted, room - 2, 420);
  const left = Math.min(Math.max(x > room / 2 ? x - width - 8 : x + 8, 1), room - width - 1);
  const rows = lines.map(({ words, value, colour }, place) => [
    svg("circle", { cx: 12, cy: 32 + 17 * place, r: 4, fill: colour }),
    text(21, 36 + 17 * place, fitted(words, width - widthOf(value) - 38), { fill: QUIET }),
    text(width - 8, 36 + 17 * place, value, { fill: INK, "text-anchor": "end" }),
  ]);
  return svg(
    "g",
    { transform: `translate(${left},${y})` },
    svg("rect", { width, height: 27 + 17 * lines.length, rx: 5, fill: PAPER, "fill-opacity": 0.95, stroke: RULE }),
    text(8, 18, fitted(title, width - 16), { fill: INK, "font-weight": 600 }),
    rows,
  );
}
