// The topics as circles, near those with similar words. `report/layout.py` places them.

import { linkTo } from "report/address.js";
import { canvas, INK, legend, text, widthOf } from "report/charts/canvas.js";
import { topics } from "report/data.js";
import { svg } from "report/dom.js";
import { percent } from "report/format.js";
import { labelOf, nameOf, themeOf, themes, titleOf } from "report/labels.js";

const [WIDTH, HEIGHT] = [960, 480];

/** @type {Chart} */
export const topicMap = {
  draw(width) {
    // On a narrow screen the map stands upright, which leaves its circles twice as large.
    const upright = width < 560;
    const scale = width / (upright ? HEIGHT : WIDTH);
    const circles = topics.map((topic) => {
      const [x, y, r] = topic.circle.map((length) => length * scale);
      return upright ? circle(topic, y, x, r) : circle(topic, x, y, r);
    });
    const attributes = { id: "map", role: "group", "aria-label": "Map of the topics" };
    const bottom = Math.ceil(scale * (upright ? WIDTH : HEIGHT));
    const key = legend(themes, width, bottom + 24);
    const centred = svg("g", { "text-anchor": "middle" }, circles);
    return canvas(width, bottom + 12 + key.height, attributes, centred, svg("g", { class: "legend" }, key.entries));
  },
  key: [
    {
      mark: "hollow",
      label: "A topic. Its area is its share, its colour its theme, and neighbours use similar words.",
    },
  ],
  numbers: () => [
    ["topic", "label", "share", "x", "y"],
    ...topics.map((topic) => [topic.number, labelOf(topic), topic.share, topic.circle[0], topic.circle[1]]),
  ],
};

/**
 * The keyboard passes the circles by, since the table has the same links.
 * @param {Topic} topic @param {number} cx @param {number} cy @param {number} r
 */
function circle(topic, cx, cy, r) {
  const words = nameOf(topic)?.split(" ") ?? topic.label.split(", ");
  const fitting = words
    .filter((word) => widthOf(word, 11) < 1.9 * r)
    .slice(0, r > 36 ? 3 : r > 26 ? 2 : r > 16 ? 1 : 0);
  const lines = widthOf(String(topic.number), 11) < 2 * r ? [String(topic.number), ...fitting] : [];
  const { colour } = themeOf(topic);
  return svg(
    "a",
    { href: linkTo({ topic: topic.number }), tabindex: -1 },
    svg("title", {}, `${titleOf(topic)} (${percent(topic.share)})`),
    svg("circle", { cx, cy, r, fill: colour, "fill-opacity": 0.2, stroke: colour }),
    lines.map((word, place) =>
      text(cx, cy + 4 + 12 * (place - (lines.length - 1) / 2), word, { fill: INK, "font-size": 11 }),
    ),
  );
}
