// A chart as a file that can stand alone: with its title, its key and its source, and on white in any theme.

import { canvas, fitted, INK, line, PAPER, QUIET, text, widthOf } from "report/charts/canvas.js";
import { data } from "report/data.js";
import { svg } from "report/dom.js";

const [WIDTH, MARGIN, TITLE] = [800, 16, 16];

/** @type {Record<Key["mark"], (colour: string) => Child>} */
const MARKS = {
  line: (stroke) => line(0, 0, 20, 0, { stroke, "stroke-width": 2 }),
  dashes: (stroke) => line(0, 0, 20, 0, { stroke, "stroke-dasharray": "5 3" }),
  bar: (stroke) => line(0, 0, 20, 0, { stroke, "stroke-width": 4, "stroke-opacity": 0.35 }),
  area: (fill) => svg("rect", { y: -6, width: 20, height: 12, fill, "fill-opacity": 0.2 }),
  dot: (fill) => svg("circle", { cx: 10, r: 4, fill }),
  hollow: (stroke) => svg("circle", { cx: 10, r: 3, fill: PAPER, stroke }),
};

/** @param {string} title @param {Chart} chart */
export function pictureOf(title, { draw, key = [] }) {
  const drawn = draw(WIDTH);
  for (const link of drawn.querySelectorAll("a")) link.removeAttribute("href");
  for (const part of drawn.querySelectorAll(".on-screen")) part.remove();
  const headings = wrapped(title, WIDTH / 1.1, TITLE);
  const top = 21 * headings.length + 26;
  const bottom = top + drawn.viewBox.baseVal.height + 16;
  const entries = key.map(({ mark, colour = QUIET, label }, place) =>
    svg(
      "g",
      { transform: `translate(0,${bottom + 18 * place})` },
      MARKS[mark](colour),
      text(28, 4, fitted(label, WIDTH - 28), { fill: INK }),
    ),
  );
  const picture = canvas(
    WIDTH + 2 * MARGIN,
    bottom + 18 * key.length + 2 * MARGIN - 8,
    { role: "img" },
    svg(
      "g",
      { transform: `translate(${MARGIN},${MARGIN})` },
      headings.map((words, place) =>
        text(0, 14 + 21 * place, words, { fill: INK, "font-size": TITLE, "font-weight": 700 }),
      ),
      text(0, top - 14, fitted(data.title, WIDTH)),
      svg("g", { transform: `translate(0,${top})` }, [...drawn.children]),
      svg("g", { class: "key" }, entries),
    ),
  );
  picture.prepend(svg("title", {}, title));
  for (const part of picture.querySelectorAll("*")) {
    for (const name of ["fill", "stroke"]) {
      const light = part.getAttribute(name)?.match(/#\w+/)?.[0];
      if (light) part.setAttribute(name, light);
    }
  }
  return picture;
}

/** @param {string} words @param {number} room @param {number} size */
function wrapped(words, room, size) {
  /** @type {string[]} */
  const lines = [];
  for (const word of words.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer, size) <= room) lines[lines.length - 1] = longer;
    else lines.push(fitted(word, room, size));
  }
  return lines;
}
