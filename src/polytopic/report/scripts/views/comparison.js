// Two sets of documents, with the topics ranked by their difference: two groups, or two stretches of time.

import { address, change, linkTo } from "report/address.js";
import { BLUE, WARM } from "report/charts/canvas.js";
import { figure } from "report/charts/figure.js";
import { intervals } from "report/charts/rows.js";
import { OTHERS, shareIn, sum, testOf, topics } from "report/data.js";
import { choice, html, note } from "report/dom.js";
import { counted, percent, points } from "report/format.js";
import { titleOf, topicLink } from "report/labels.js";
import { table } from "report/table.js";

const SHOWN = 16;

/** @typedef {ReturnType<typeof compare>[number]} Difference */

/** The ways to order the differences, other than from most in one set to most in the other. */
const SIZES = new Map([
  ["difference", (/** @type {Difference} */ { value }) => Math.abs(value)],
  ["topic", (/** @type {Difference} */ { topic }) => topic.share],
]);

/** @type {[string, string][]} */
const ORDERS = [
  ["", "direction"],
  ["difference", "size of the difference"],
  ["topic", "size of the topic"],
];

/** @typedef {{topic: Topic, a: number, b: number}} Shares */

/** The raw shares of the topics that were measured in both. @param {Sets} sets @param {number} a @param {number} b */
function sharesOf(sets, a, b) {
  const others = b === OTHERS ? [...sets.sizes.keys()].filter((place) => place !== a) : [b];
  const size = sum(others.map((place) => sets.sizes[place]));
  return topics.flatMap((topic) => {
    const [own, ...theirs] = [a, ...others].map((place) => shareIn(sets, topic, place)?.value ?? Number.NaN);
    const rest = sum(theirs.map((share, place) => share * sets.sizes[others[place]])) / size;
    return Number.isNaN(own + rest) ? [] : { topic, a: own, b: rest };
  });
}

/**
 * The topics that were tested, from most in `a` to most in `b`.
 * @param {Compared} sets @param {number} a @param {number} b
 */
export function compare(sets, a, b) {
  const test = testOf(sets, a, b);
  const rows = sharesOf(sets, a, b).flatMap((shares) => {
    const difference = test?.(shares.topic);
    return difference ? { ...shares, ...difference } : [];
  });
  return rows.sort((one, other) => other.value - one.value);
}

/**
 * The address names the two sets as `a` and `b`. An empty `b` means all the `others`, where those are on offer.
 * @param {Compared} sets @param {{usual: [number, number], order: number[], others?: string, link?: (place: number) => Child}} offer
 *   `link` leads to a set's documents.
 */
export function comparison(sets, { usual, order, others, link }) {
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
  const links =
    link && html("p", { class: "controls on-screen" }, [a, b].filter((place) => place !== OTHERS).map(link));
  if (a === b) return [controls, html("p", {}, "Choose two that differ.")];
  const rows = compare(sets, a, b);
  if (rows.length) return [controls, ranking(rows, names, sets), links];
  const few = [a, b].find((place) => sets.few.includes(place));
  const reason =
    few === undefined
      ? "This report has no test of these two. It tests the largest groups, where chance can be told from a difference."
      : `${sets.labels[few]} has too few independent units for a test.`;
  return [
    controls,
    html("p", { class: "verdict" }, reason),
    note(`${sets.unit} Here are the shares, whose differences may be chance.`),
    table(`${names[0]} and ${names[1]}`, sharesOf(sets, a, b), shareColumns(names, false), { by: `In ${names[0]}` }),
    links,
  ];
}

/** @param {string[]} names @param {boolean} minor @returns {import("report/table.js").Column<Shares>[]} */
const shareColumns = ([first, second], minor) => [
  { name: "Topic", value: ({ topic }) => titleOf(topic), show: ({ topic }) => topicLink(topic) },
  {
    name: "In all",
    numeric: true,
    minor: true,
    value: ({ topic }) => topic.share,
    show: ({ topic }) => percent(topic.share),
  },
  { name: `In ${first}`, numeric: true, minor, value: ({ a }) => a, show: ({ a }) => percent(a) },
  { name: `In ${second}`, numeric: true, minor, value: ({ b }) => b, show: ({ b }) => percent(b) },
];

/** @param {Difference[]} rows @param {string[]} names @param {Compared} sets */
function ranking(rows, [a, b], { held, unit }) {
  const [title, order] = [`${a} against ${b}`, address().get("order") ?? ""];
  const size = SIZES.get(order);
  const sorted = size ? rows.toSorted((one, other) => size(other) - size(one)) : rows;
  const ends = [...rows.slice(0, SHOWN / 2), ...rows.slice(-SHOWN / 2)];
  const shown = rows.length <= SHOWN + 2 ? sorted : size ? sorted.slice(0, SHOWN) : ends;
  const drawn = shown.map((row) => ({
    ...row,
    label: titleOf(row.topic),
    href: linkTo({ topic: row.topic.number }),
    colour: row.value > 0 ? BLUE : WARM,
    hollow: !row.isClear,
  }));
  const sides = /** @type {[string, string]} */ ([`← More in ${b}`, `More in ${a} →`]);
  const label = "Difference, in percentage points";
  const chart = intervals(title, ["topic", "difference"], drawn, { mark: 0, sides, label, unit: "", format: points });
  /** @type {Key[]} */
  const key = [
    { mark: "dot", colour: BLUE, label: `Clearly more in ${a}` },
    { mark: "dot", colour: WARM, label: `Clearly more in ${b}` },
    { mark: "hollow", label: "May be chance, at a false-discovery rate of 5%" },
    { mark: "bar", label: `95% interval${held ? `, with ${held} held constant` : ""}. ${unit}` },
    ...(chart.key ?? []),
  ];
  const heading = title + (shown.length < rows.length ? `: ${shown.length} of ${counted(rows.length, "topic")}` : "");
  const clear = rows.filter(({ isClear }) => isClear).length;
  return [
    html(
      "p",
      { class: "verdict" },
      clear ? `The difference is clear for ${clear} of ${counted(rows.length, "topic")}.` : "No topic differs clearly.",
      rows.length < topics.length &&
        ` Left out: ${counted(topics.length - rows.length, "topic")} that some documents have no share of.`,
    ),
    figure(
      title,
      { ...chart, key, heading },
      choice("order", "Order by", ORDERS, order, (chosen) => change({ order: chosen || null })),
    ),
    note(
      "Each dot is the difference between a topic's two shares, in percentage points: 5% against 3% is +2. ",
      held && `It holds ${held} constant, so it need not equal the gap between the raw shares in the table. `,
      "Its bar covers the differences that the documents leave plausible (a 95% interval). ",
      `A hollow dot may be chance, given how much is compared. ${unit}`,
    ),
    html(
      "details",
      {},
      html("summary", {}, "All the topics, as a table"),
      table(
        `${title}, all topics`,
        rows,
        [
          ...shareColumns([a, b], true),
          { name: "Difference", numeric: true, value: ({ value }) => value, show: ({ value }) => points(value) },
          {
            name: "Size",
            numeric: true,
            value: ({ value }) => Math.abs(value),
            show: ({ value }) => points(value).slice(1),
          },
          { name: "Low", numeric: true, minor: true, value: ({ low }) => low, show: ({ low }) => points(low) },
          { name: "High", numeric: true, minor: true, value: ({ high }) => high, show: ({ high }) => points(high) },
          { name: "Clear", value: ({ isClear }) => (isClear ? "yes" : "no") },
        ],
        { by: "Difference" },
      ),
    ),
  ];
}
