// Shares over time, on one scale: lines with bands, or layers that add up.

import { AXIS, canvas, INK, legend, line, PAPER, QUIET, text, tickLabel, ticks, WARM } from "report/charts/canvas.js";
import { addCursor } from "report/charts/cursor.js";
import { band, ceiling, curve, stretches, thinPoints } from "report/charts/series.js";
import { sum, time } from "report/data.js";
import { html, svg } from "report/dom.js";
import { counted, percent, range } from "report/format.js";

/** @typedef {import("report/charts/series.js").Series} Series */
/** @typedef {{label: string, colour: string, series: Series, steady?: (number | null)[]}} Trend */
/** @typedef {import("report/charts/series.js").Scale} Scale */

const [MOST_DOTS, BAND_ROOM, NARROW_BAND] = [60, 0.25, 0.2];

/** @param {Trend["steady"]} shares @returns {Series} */
const withoutBand = (shares = []) =>
  shares.map((value) => (value === null ? null : { value, low: value, high: value }));

/** The point that holds a period. @param {Timeline} timeline @param {Period} period */
const placeOf = ({ first, width, sizes }, { number }) =>
  Math.min(Math.max(Math.floor((number - first) / width), 0), sizes.length - 1);

/**
 * In a `stacked` chart, each point's `low` and `high` are the edges of its layer, and no interval.
 * @param {string} title @param {Timeline} timeline @param {Trend[]} trends
 * @param {object} options
 * @param {boolean} [options.stacked] @param {boolean} [options.bands]
 * @param {number | null} [options.peak] The place of the point to mark. @param {Period | null} [options.born]
 * @param {(place: number) => string} [options.open] The address of a point's documents.
 * @returns {Chart}
 */
export function timeChart(
  title,
  timeline,
  trends,
  { stacked = false, bands = true, peak = null, born = null, open } = {},
) {
  const { labels, sizes, starts } = timeline;
  const thin = thinPoints(timeline);
  const all = trends.flatMap(({ series, steady }) => [series, withoutBand(steady)]);
  const most = stacked ? 1 : ceiling(all, thin, bands ? BAND_ROOM : 0);
  const heights = trends.flatMap(({ series }) =>
    series.map((point) => (point ? Math.min(point.high, most) - Math.min(point.low, most) : 0)),
  );
  const opacity = Math.min(0.18, 0.18 * Math.sqrt((NARROW_BAND * most * sizes.length) / sum(heights)));
  const link = open && html("a", { id: "behind", class: "behind on-screen" });
  let current = peak ?? sizes.findLastIndex((size, place) => size > 0 && !thin[place]);

  /** @param {number} place */
  function moved(place) {
    current = place;
    if (!link || !sizes[place]) return;
    Object.assign(link, { href: open(place), text: `Read the documents of ${inWords(timeline, place)}` });
  }

  /** @param {number} place */
  const read = (place) => ({
    title: `${labels[place]} · ${counted(sizes[place])}${sizes[place] && thin[place] ? ", so uncertain" : ""}`,
    href: sizes[place] ? open?.(place) : undefined,
    lines: (stacked ? trends.toReversed() : trends).map(({ label, colour, series }) => {
      const point = series[place];
      const value = point ? percent(point.value) + (stacked ? "" : ` (${range(point)})`) : "none";
      return { words: trends.length > 1 ? label : "Share", value, colour };
    }),
  });

  /** @param {number} width */
  function draw(width) {
    const margin = Math.max(...starts.map((label) => label.length)) * 3.5 + 2;
    const [left, right, top] = [Math.max(42, margin), width - margin, 36];
    const bottom = top + (trends.length > 1 ? Math.max(250, 17 * trends.length + 30) : 200);
    /** @type {Scale} */
    const x = (place) => left + (right - left) * (sizes.length > 1 ? place / (sizes.length - 1) : 0.5);
    /** @type {Scale} */
    const y = (share) => bottom - (bottom - top) * Math.min(share / most, 1);
    const key = legend(trends.length > 1 ? trends : [], width, bottom + 58);
    const chart = canvas(
      width,
      bottom + 44 + key.height,
      { id: "trend", class: "time", "aria-label": title },
      text(0, 12, "Share of the documents", AXIS),
      ticks(0, most, 4).map((tick) => [
        line(left, y(tick), right, y(tick)),
        text(left - 7, y(tick) + 4, `${tickLabel(tick)}%`, { "text-anchor": "end" }),
      ]),
      stacked && trends.map((trend) => layer(trend, thin, x, y)),
      // The bands lie under all the lines, and are fainter the more of the chart they cover.
      !stacked && bands && trends.map((trend) => bandOf(trend, thin, x, y, opacity)),
      !stacked && trends.map((trend) => lineOf(trend, thin, most, x, y)),
      born && birth(born, x(placeOf(timeline, born)), top, bottom, width),
      peak !== null && summit(x(peak), y(trends[0].series[peak]?.value ?? 0), width),
      timeAxis(timeline, x, bottom, 2 * margin + 14),
      key.entries,
    );
    const xs = sizes.map((_, place) => x(place));
    addCursor(chart, xs, top, bottom, current, read, moved);
    return chart;
  }

  const parts = /** @type {(keyof Estimate)[]} */ (stacked ? ["value"] : ["value", "low", "high"]);
  const numbers = () => [
    ["period", "documents", stacked ? "theme" : "topic", "share", ...parts.slice(1)],
    ...trends.flatMap(({ label, series }) =>
      series.map((point, place) => [labels[place], sizes[place], label, ...parts.map((part) => point?.[part] ?? null)]),
    ),
  ];
  /** @type {(Key | false)[]} */
  const key = [
    trends.length === 1 && { mark: "line", colour: trends[0].colour, label: trends[0].label },
    !stacked && bands && { mark: "area", colour: trends.length > 1 ? QUIET : trends[0].colour, label: "95% interval" },
    trends.some(({ steady }) => steady) && { mark: "dashes", label: "The share if the mix of groups had not changed" },
    !stacked && hasThin(timeline) && { mark: "hollow", label: "Too few documents to trust" },
  ];
  return { draw, numbers, key: key.flatMap((entry) => entry || []), link };
}

/** @param {Timeline} timeline */
export const hasThin = ({ sizes, thin }) => thin.some((place) => sizes[place] > 0);

/** A point's label, to follow "in" or "of". @param {Timeline} timeline @param {number} place */
export const inWords = ({ labels }, place) => (/^week of |^\d+s\b/.test(labels[place]) ? "the " : "") + labels[place];

/**
 * Each label is centred on a tick under its own point.
 * @param {Timeline} timeline @param {Scale} x @param {number} y @param {number} room
 */
function timeAxis({ starts, first, width, axis }, x, y, room) {
  const [left, right] = [x(0), x(starts.length - 1)];
  const least = Math.ceil((room * (starts.length - 1)) / Math.max(right - left, 1)) || 1;
  const round = time?.rounds.find((periods) => periods % width === 0 && periods >= least * width);
  const isRound = round !== undefined && round <= (width * starts.length) / 2;
  const marks = starts.map((label, place) => {
    if (isRound ? (first + place * width) % round : place % least) return null;
    const parts = [line(x(place), y, x(place), y + 5, { stroke: QUIET }), text(x(place), y + 18, label)];
    return svg("g", { class: "tick" }, parts);
  });
  const caption = text((left + right) / 2, y + 37, axis, AXIS);
  return svg("g", { "text-anchor": "middle" }, line(left, y, right, y, { stroke: QUIET }), marks, caption);
}

/**
 * A point without neighbours has a bar in place of a band.
 * @param {Trend} trend @param {boolean[]} thin @param {Scale} x @param {Scale} y @param {number} opacity
 */
function bandOf({ series, colour }, thin, x, y, opacity) {
  const runs = stretches(series, thin);
  const joined = new Set(runs.flatMap((run) => (run.length > 1 ? run.map(({ place }) => place) : [])));
  const bar = { stroke: colour, "stroke-opacity": 1.3 * opacity, "stroke-width": 2 };
  return [
    svg("path", { class: "band", d: band(runs, x, y), fill: colour, "fill-opacity": opacity }),
    series.map(
      (point, place) => point && !joined.has(place) && line(x(place), y(point.low), x(place), y(point.high), bar),
    ),
  ];
}

/** @param {Trend} trend @param {boolean[]} thin @param {number} most @param {Scale} x @param {Scale} y */
function lineOf({ series, steady, colour }, thin, most, x, y) {
  const runs = stretches(series, thin);
  const alone = new Set(runs.flatMap((run) => (run.length === 1 ? run[0].place : [])));
  const isSparse = series.length <= MOST_DOTS;
  const dots = series.map((point, place) => {
    const isApart = thin[place] || alone.has(place);
    if (!point || !(isApart || isSparse)) return null;
    const [cx, cy, fill] = [x(place), y(point.value), thin[place] ? PAPER : colour];
    const kind = thin[place] ? "point thin" : "point";
    return point.value > most
      ? svg("path", { class: kind, d: `M${cx},${cy - 4}l4,7h-8Z`, fill, stroke: colour })
      : svg("circle", { class: kind, cx, cy, r: isSparse ? 2.5 : 2, fill, stroke: colour });
  });
  return [
    svg("path", {
      class: "line",
      d: curve(runs, x, y),
      fill: "none",
      stroke: colour,
      "stroke-width": 1.8,
      "stroke-linejoin": "round",
    }),
    steady &&
      svg("path", {
        class: "steady",
        d: curve(stretches(withoutBand(steady), thin), x, y),
        fill: "none",
        stroke: colour,
        "stroke-dasharray": "5 3",
      }),
    dots,
  ];
}

/**
 * A point without neighbours becomes a narrow column.
 * @param {Trend} trend @param {boolean[]} thin @param {Scale} x @param {Scale} y
 */
function layer({ series, colour }, thin, x, y) {
  const half = Math.min(0.4, 6 / (x(1) - x(0) || 1));
  const runs = stretches(series, thin).map((run) =>
    run.length > 1 ? run : [-half, half].map((shift) => ({ ...run[0], place: run[0].place + shift })),
  );
  return svg("path", { d: band(runs, x, y), fill: colour, "fill-opacity": 0.85, stroke: PAPER, "stroke-width": 0.5 });
}

/** @param {number} cx @param {number} cy @param {number} width */
function summit(cx, cy, width) {
  const side = cx > width - 60 ? -1 : 1;
  return svg(
    "g",
    { class: "peak" },
    svg("circle", { cx, cy, r: 6, fill: "none", stroke: INK, "stroke-width": 1.5 }),
    text(cx + 10 * side, cy + 1, "peak", { fill: INK, "text-anchor": side > 0 ? "start" : "end" }),
  );
}

/** @param {Period} born @param {number} x @param {number} top @param {number} bottom @param {number} width */
const birth = (born, x, top, bottom, width) => [
  line(x, top - 4, x, bottom, { class: "birth", stroke: WARM, "stroke-dasharray": "4 3" }),
  text(x, top - 7, `born ${born.label}`, { fill: WARM, "text-anchor": x > width - 120 ? "end" : "start" }),
];
