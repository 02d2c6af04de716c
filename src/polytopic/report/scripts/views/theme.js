// One theme: its topics, and the way to its documents.

import { documentsLink } from "report/address.js";
import { time } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { textOf } from "report/edits.js";
import { counted, percent } from "report/format.js";
import { titleOf, topicLink } from "report/labels.js";
import { table } from "report/table.js";
import { trendFigure, trendOf } from "report/views/trend.js";

const DRAWN = 6;

/** @param {(typeof import("report/labels.js").themes)[number]} theme @returns {View} */
export function themeView({ number, label, members, share }) {
  const title = `Theme: ${label}`;
  const list = table(
    `Topics of the theme ${label}`,
    members,
    [
      { name: "Topic", value: titleOf, show: (topic) => topicLink(topic) },
      members.some((topic) => textOf(topic, "description")) && {
        name: "Description",
        minor: true,
        value: (topic) => textOf(topic, "description"),
      },
      time && { name: "Trend", minor: true, show: trendOf },
      { name: "Share", numeric: true, value: (topic) => topic.share, show: (topic) => percent(topic.share) },
    ],
    { by: "Share" },
  );
  const drawn = members.length > DRAWN ? `Its ${DRAWN} largest topics over time` : "Its topics over time";
  const content = [
    heading(title),
    note(`A family of ${counted(members.length, "topic")}, which makes up ${percent(share)} of the average document.`),
    html(
      "p",
      {},
      html("a", { href: documentsLink({ theme: number }) }, "List the documents with the most of this theme"),
    ),
    section("Its topics", list),
    time && section(drawn, trendFigure(time, members.slice(0, DRAWN), `${title}, over time`)),
  ];
  return { title, content };
}
