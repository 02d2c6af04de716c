// Every topic, on a map and in a table.

import { figure } from "report/charts/figure.js";
import { topicMap } from "report/charts/map.js";
import { time, topics } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { percent } from "report/format.js";
import { themeOf, titleOf, topicLink } from "report/labels.js";
import { isLive } from "report/source.js";
import { table } from "report/table.js";
import { newTopic } from "report/views/editor.js";
import { trendOf } from "report/views/trend.js";

export const COHERENCE =
  "Whether a topic's main words occur together: by chance at 0, always at 1. Short texts score low.";
export const STABILITY = "How surely a topic is found again when the documents are resampled, from 0 to 1.";

/** @param {boolean} minor @returns {import("report/table.js").Column<Topic>[]} */
export const periodColumns = (minor) => [
  { name: "Peak", minor, value: ({ peak }) => peak?.label ?? null, style: () => "white-space:nowrap" },
  { name: "Born", minor: true, value: ({ born }) => born?.label ?? null, style: () => "white-space:nowrap" },
];

/** @returns {View} */
export function topicsView() {
  const hasStability = topics.some(({ stability }) => stability !== null);
  const list = table(
    "All topics",
    topics,
    [
      { name: "Topic", value: titleOf, show: (topic) => topicLink(topic) },
      { name: "Theme", minor: true, value: (topic) => themeOf(topic).label },
      { name: "Share", numeric: true, value: ({ share }) => share, show: ({ share }) => percent(share) },
      { name: "Coherence", numeric: true, value: (one) => one.coherence, show: (one) => one.coherence.toFixed(2) },
      hasStability && {
        name: "Stability",
        numeric: true,
        value: (one) => one.stability,
        show: (one) => one.stability?.toFixed(2),
      },
      time && { name: "Trend", minor: true, show: trendOf },
      ...(time ? periodColumns(true) : []),
    ],
    { by: "Share", first: 100 },
  );
  const content = [
    heading("All the topics"),
    section(
      "Map",
      note(
        "Neighbours use similar words. A circle's area is its topic's share, and its colour the theme. " +
          "Long distances mean little.",
      ),
      figure("Map of the topics", topicMap),
    ),
    section(
      "Table",
      note(
        `Coherence: ${COHERENCE} `,
        hasStability && `Stability: ${STABILITY} `,
        html("span", { class: "on-screen" }, "Choose a heading to sort by it."),
      ),
      html("div", { id: "list" }, list),
    ),
    isLive && section("Add a topic", note("Name a subject that is missing, and give a few words for it."), newTopic()),
  ];
  return { title: "All topics", content };
}
