// Two sets of documents, with the topics ranked by their difference: two groups, or two stretches of time.

import { address, change, linkTo } from "report/address.js";
import { BLUE, WARM } from "report/charts/canvas.js";
import { figure } from "report/charts/figure.js";
import { intervals } from "report/charts/rows.js";
import { shareIn, topics } from "report/data.js";
import { areClear, difference, shareOutside } from "report/differences.js";
import { choice, html, note } from "report/dom.js";
import { counted, percent, points } from "report/format.js";
import { titleOf, topicLink } from "report/labels.js";
import { table } from "report/table.js";

const EACH_WAY = 8;
const OTHERS = -1;

/**
 * The topics that were measured in both sets, from most in `first` to most in `second`.
 * @param {Sets} sets @param {number} first @param {number} second
 */
export function compare(sets, first, second) {
  const rows = topics.flatMap((topic) => {
    const a = shareIn(sets, topic, first);
    const b = second === OTHERS ? shareOutside(sets, topic, first) : shareIn(sets, topic, second);
    return a && b ? { topic, a, b, ...difference(a, b) } : [];
  });
  const clear = areClear(rows);
  return rows.map((row, place) => ({ ...row, isClear: clear[place] })).sort((a, b) => b.value - a.value);
}

/**
 * The address names the two sets as `a` and `b`. An empty `b` means all the `others`, where those are on offer.
 * @param {Sets} sets @param {{usual: [number, number], order: number[], others?: string}} offer
 */
export function comparison(sets, { usual, order, others }) {
  const [a, b] = ["a", "b"].map((side, place) => {
    const label = address().get(side);
    if (side === "b" && label === "" && others) return OTHERS;
    return label !== null && sets.labels.includes(label) ? sets.labels.indexOf(label) : usual[place];
  });
  const names = [sets.labels[a], sets.labels[b] ?? others];
  /** @type {[string, string][]} */
  const options = order.map((place) => [sets.labels[place], `${sets.labels[place]} (${counted(sets.sizes[place])})`]);
  /** @type {[string, string][]} */
  const rest = others ? [["", others]] : [];
  const controls = html(
    "div",
    { class: "controls" },
    choice("a", "Compare", options, sets.labels[a], (label) => change({ a: label })),
    choice("b", "with", [...rest, ...options], sets.labels[b] ?? "", (label) => change({ b: label })),
  );
  return [controls, a === b ? html("p", {}, "Choose two that differ.") : ranking(compare(sets, a, b), names)];
}

/** @param {ReturnType<typeof compare>} rows @param {string[]} names */
function ranking(rows, [a, b]) {
  const title = `${a} against ${b}`;
  const shown = rows.length > 2 * EACH_WAY + 2 ? [...rows.slice(0, EACH_WAY), ...rows.slice(-EACH_WAY)] : rows;
  const drawn = shown.map((row) => ({
    ...row,
    label: titleOf(row.topic),
    href: linkTo({ topic: row.topic.number }),
    colour: row.value > 0 ? BLUE : WARM,
    hollow: !row.isClear,
  }));
  const sides = /** @type {[string, string]} */ ([`← More in ${b}`, `More in ${a} →`]);
  const clear = rows.filter(({ isClear }) => isClear).length;
  return [
    html(
      "p",
      { class: "verdict" },
      clear ? `The difference is clear for ${clear} of ${counted(rows.length, "topic")}.` : "No topic differs clearly.",
      rows.length < topics.length &&
        ` Left out: ${counted(topics.length - rows.length, "topic")} not measured in both.`,
    ),
    figure(title, intervals(title, ["topic", "difference"], drawn, { mark: 0, sides, unit: "", format: points })),
    note(
      "Each dot is the difference between a topic's two shares, in percentage points: 5% against 3% is +2. ",
      "Its bar covers the differences that the documents leave plausible (a 95% interval). ",
      "A hollow dot may be chance, given how many topics are compared.",
    ),
    html(
      "details",
      {},
      html("summary", {}, "All the topics, as a table"),
      table(
        `${title}, all topics`,
        rows,
        [
          { name: "Topic", value: ({ topic }) => titleOf(topic), show: ({ topic }) => topicLink(topic) },
          {
            name: `In ${a}`,
            numeric: true,
            minor: true,
            value: (row) => row.a.value,
            show: (row) => percent(row.a.value),
          },
          {
            name: `In ${b}`,
            numeric: true,
            minor: true,
            value: (row) => row.b.value,
            show: (row) => percent(row.b.value),
          },
          { name: "Difference", numeric: true, value: ({ value }) => value, show: ({ value }) => points(value) },
          { name: "Low", numeric: true, minor: true, value: ({ low }) => low, show: ({ low }) => points(low) },
          { name: "High", numeric: true, minor: true, value: ({ high }) => high, show: ({ high }) => points(high) },
          { name: "Clear", value: ({ isClear }) => (isClear ? "yes" : "no") },
        ],
        { by: "Difference" },
      ),
    ),
  ];
}
