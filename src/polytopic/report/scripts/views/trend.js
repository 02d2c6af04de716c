// Topics' shares over time, as the other views show them.

import { address, change, documentsLink, pointOf } from "report/address.js";
import { figure } from "report/charts/figure.js";
import { sparkline, thinPoints } from "report/charts/series.js";
import { hasThin, inWords, timeChart } from "report/charts/time.js";
import { shareIn, sharesIn, steadySharesIn, sum, testOf, time, topics } from "report/data.js";
import { choice, html, note, section } from "report/dom.js";
import { counted, listed, number, percent, range } from "report/format.js";
import { COLOURS, labelOf, themeOf, titleOf } from "report/labels.js";

/** @param {Topic} topic */
export function trendOf(topic) {
  const usual = time?.timelines[time.usual];
  return usual && sparkline(sharesIn(usual, topic), thinPoints(usual), themeOf(topic).colour);
}

/**
 * A chart of some topics on one scale, and how to read it.
 * @param {Time} time @param {Topic[]} shown @param {string} title
 */
export function trendFigure(time, shown, title) {
  const [timeline, bands] = [chosenTimeline(time), address().get("bands") !== "no"];
  const trends = shown.map((topic, place) => ({
    label: titleOf(topic),
    colour: COLOURS[place % COLOURS.length],
    series: sharesIn(timeline, topic),
    steady: steadySharesIn(timeline, topic),
  }));
  const only = shown.length === 1 ? shown[0] : null;
  const chart = timeChart(title, timeline, trends, {
    bands,
    peak: only && highestIn(timeline, only),
    born: only?.born,
    open: (place) => documentsOf(shown, timeline, place),
  });
  const heading = only
    ? `Topic ${only.number} over time: ${labelOf(only)}`
    : `Topics ${listed(shown.map(({ number }) => String(number)))} over time`;
  const steps = time.timelines.map(({ width, point }) => /** @type {[string, string]} */ ([String(width), point]));
  const onchange = () => change({ bands: bands ? "no" : null });
  return [
    figure(
      title,
      { ...chart, heading },
      steps.length > 1 && choice("step", "Each point is", steps, String(timeline.width), (step) => change({ step })),
      html(
        "label",
        { class: "control" },
        html("input", { id: "bands", type: "checkbox", checked: bands, onchange }),
        "Bands",
      ),
    ),
    note(
      "The line is the topic's share of the documents of each time. ",
      bands &&
        "The band around it shows how far that could be off by the luck of which documents were written (a 95% " +
          `interval), and may run off the top. ${time.eras.unit} `,
      trends.some(({ steady }) => steady) &&
        "The mix of groups changes, and a dashed line shows what the share would be if it did not. ",
      hasThin(timeline) &&
        "A hollow mark rests on too few documents to trust, and sets neither the peak nor the scale. ",
      trends.some(({ series }) => series.includes(null)) && "A gap is a time without shares of the topic. ",
      notDrawn(time),
      html(
        "span",
        { class: "on-screen" },
        "Point, tap or use the arrow keys to read a value. Click or press Enter for its documents.",
      ),
    ),
  ];
}

/**
 * A sentence on every document that a chart leaves out.
 * @param {Time} time @param {Timeline} [blanked] A timeline whose thin points are left blank.
 */
export function notDrawn({ notDrawn: leftOut }, blanked) {
  /** @type {[number, string][]} */
  const reasons = [
    [leftOut.undated, "without a date"],
    [leftOut.stray, "dated far from the rest"],
    [leftOut.empty, "without words to count"],
    [sum(blanked?.thin.map((place) => blanked.sizes[place]) ?? []), "in times with too few documents"],
  ];
  const given = reasons.filter(([count]) => count > 0);
  const why =
    given.length > 1 ? `(${listed(given.map(([count, reason]) => `${number(count)} ${reason}`))})` : given[0]?.[1];
  return given.length > 0 && `Not drawn: ${counted(sum(given.map(([count]) => count)))} ${why}. `;
}

/** @param {Time} time @param {Topic} topic */
export const shareOverTime = (time, topic) =>
  section(
    "Share over time",
    html("p", { class: "verdict" }, peakAndBirth(time, topic)),
    trendFigure(time, [topic], `Topic ${topic.number} over time`),
  );

/** @param {Timeline} timeline @param {Topic} topic */
const highestIn = ({ highest }, topic) => highest[topics.indexOf(topic)];

/** @param {Time} time */
const chosenTimeline = ({ timelines, usual }) =>
  timelines.find(({ width }) => String(width) === address().get("step")) ?? timelines[usual];

/** @param {Topic[]} shown @param {Timeline} timeline @param {number} place */
const documentsOf = (shown, timeline, place) =>
  documentsLink({
    [shown.length > 1 ? "topics" : "topic"]: shown.map(({ number }) => number).join(","),
    ...pointOf(timeline, place),
  });

/** As sentences, about the chart as it is drawn. @param {Time} time @param {Topic} topic */
function peakAndBirth(time, topic) {
  const [{ born }, { eras }, timeline] = [topic, time, chosenTimeline(time)];
  const before = timeline.point.includes("week") ? "the week of " : timeline.point.includes("decade") ? "the " : "";
  const birth = born && `Born in ${before}${born.label}: until then it was all but absent. `;
  const place = highestIn(timeline, topic);
  const share = place === null ? null : shareIn(timeline, topic, place);
  if (place === null || !share) return [birth, "It has no clear peak."];
  const isUsual = timeline === time.timelines[time.usual];
  return [
    birth,
    `Its peak was in ${inWords(timeline, place)}${isUsual ? "" : `, if each point is ${timeline.point}`}. `,
    `In the ${counted(timeline.sizes[place])} of that time, its share was ${percent(share.value)} `,
    `(likely ${range(share)}). `,
    timeline.thin.some((other) => (shareIn(timeline, topic, other)?.value ?? 0) > share.value) &&
      "A hollow mark is higher, but rests on too few documents. ",
    !born && !varies(eras, topic) && `Its ups and downs may be chance${eras.held ? `, or follow ${eras.held}` : ""}. `,
    html("a", { class: "on-screen", href: documentsOf([topic], timeline, place) }, "Read the documents of its peak"),
  ];
}

/** @param {Compared} eras @param {Topic} topic */
const varies = (eras, topic) => eras.tests.some(({ a, b }) => testOf(eras, a, b)?.(topic)?.isClear);
