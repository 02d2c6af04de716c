// Topics' shares over time, as the other views show them.

import { address, change } from "report/address.js";
import { figure } from "report/charts/figure.js";
import { sparkline, thinPoints } from "report/charts/series.js";
import { placeOf, timeChart } from "report/charts/time.js";
import { shareIn, sharesIn, steadySharesIn, testOf, time } from "report/data.js";
import { choice, html, note, section } from "report/dom.js";
import { counted, percent, range } from "report/format.js";
import { COLOURS, themeOf, titleOf } from "report/labels.js";

const usual = time?.timelines[time.usual];
const usuallyThin = usual ? thinPoints(usual) : [];

/** @param {Topic} topic */
export const trendOf = (topic) => usual && sparkline(sharesIn(usual, topic), usuallyThin, themeOf(topic).colour);

/**
 * A chart of some topics on one scale, and how to read it.
 * @param {Time} time @param {Topic[]} shown @param {string} title
 */
export function trendFigure({ timelines, usual, leftOut }, shown, title) {
  const timeline = timelines.find(({ width }) => String(width) === address().get("step")) ?? timelines[usual];
  const trends = shown.map((topic, place) => ({
    label: titleOf(topic),
    colour: COLOURS[place % COLOURS.length],
    series: sharesIn(timeline, topic),
    steady: steadySharesIn(timeline, topic),
  }));
  const steps = timelines.map(({ width, point }) => /** @type {[string, string]} */ ([String(width), point]));
  const thin = thinPoints(timeline);
  const chart = timeChart(title, timeline, trends, shown.length === 1 ? shown[0] : {});
  const hasGaps = trends.some(({ series }) => series.includes(null));
  return [
    figure(
      title,
      chart,
      steps.length > 1 && choice("step", "Each point is", steps, String(timeline.width), (step) => change({ step })),
    ),
    note(
      "The line is the topic's share of the documents of each time. The band around it shows how far " +
        "that could be off ",
      "by the luck of which documents were written (a 95% interval). ",
      trends.some(({ steady }) => steady) &&
        "The mix of groups changes, and a dashed line shows what the share would be if it did not. ",
      timeline.sizes.some((size, place) => size > 0 && thin[place]) &&
        "A hollow mark rests on too few documents to trust, and does not set the scale. ",
      hasGaps && "A gap is a time without shares of the topic. ",
      leftOut > 0 && `Not drawn: ${counted(leftOut)} without a date, or dated far from the rest. `,
      html("span", { class: "on-screen" }, "Point, tap or use the arrow keys to read the values."),
    ),
  ];
}

/** @param {Time} time @param {Topic} topic */
export const shareOverTime = (time, topic) =>
  section(
    "Share over time",
    html("p", { class: "verdict" }, peakAndBirth(time, topic)),
    trendFigure(time, [topic], `Topic ${topic.number} over time`),
  );

/** As sentences. @param {Time} time @param {Topic} topic */
function peakAndBirth({ timelines, usual, eras }, topic) {
  const { peak, born } = topic;
  const timeline = timelines[usual];
  /** @param {Period} period */
  const inWords = ({ label }) =>
    `${timeline.point.includes("week") ? "the week of " : timeline.point.includes("decade") ? "the " : ""}${label}`;
  const birth = born && `Born in ${inWords(born)}: until then it was all but absent. `;
  const place = peak ? placeOf(timeline, peak) : -1;
  const share = peak && shareIn(timeline, topic, place);
  if (!peak || !share) return [birth, "It has no clear peak."];
  const when = timeline.point.startsWith("one ") ? "of that time" : `of ${timeline.labels[place]}`;
  const thin = thinPoints(timeline);
  const drawn = sharesIn(timeline, topic).map((point, other) => (point && !thin[other] ? point.value : 0));
  const highest = drawn.indexOf(Math.max(...drawn));
  return [
    birth,
    `Its peak was in ${inWords(peak)}. `,
    `In the ${counted(timeline.sizes[place])} ${when}, its share was ${percent(share.value)} `,
    `(likely ${range(share)}).`,
    Math.abs(highest - place) > 1 && ` The line is highest in ${timeline.labels[highest]}, but less surely so.`,
    !born &&
      !varies(eras, topic) &&
      ` But its ups and downs may be chance${eras.held ? `, or follow ${eras.held}` : ""}.`,
  ];
}

/** @param {Compared} eras @param {Topic} topic */
const varies = (eras, topic) => eras.tests.some(({ a, b }) => testOf(eras, a, b)?.(topic)?.isClear);
