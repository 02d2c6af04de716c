// Who differs: two groups against each other, the largest side by side, and the groups of one topic.

import { documentsLink, linkTo } from "report/address.js";
import { figure } from "report/charts/figure.js";
import { intervals } from "report/charts/rows.js";
import { OTHERS, shareIn, sharesIn, testOf, topics } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { counted, number, percent } from "report/format.js";
import { labelOf, themeOf, titleOf, topicLink } from "report/labels.js";
import { table } from "report/table.js";
import { comparison } from "report/views/comparison.js";

const [SIDE_BY_SIDE, LEADING] = [8, 10];

/** @param {Groups} groups @returns {View} */
export function groupsView(groups) {
  const { labels, column, leftOut } = groups;
  const order = [...labels.keys()].sort((a, b) => labels[a].localeCompare(labels[b], "en", { numeric: true }));
  const others = labels.length > 2 ? "all other groups" : undefined;
  /** @param {number} place */
  const link = (place) =>
    html("a", { href: documentsLink({ group: labels[place] }) }, `Read the documents of ${labels[place]}`);
  const content = [
    heading("How the groups differ"),
    note(
      `The documents fall into ${counted(labels.length + leftOut, "group")} by “${column}”. `,
      leftOut > 0 && `The smallest ${number(leftOut)} are not in this report.`,
    ),
    labels.length > 1 && section("Two groups compared", comparison(groups, { usual: [0, 1], order, others, link })),
    labels.length > 2 &&
      section(
        "What each group stands out for",
        note(
          "The topic that most exceeds its share of the other groups, where that is more than chance. Choose a group " +
            "to compare it with all the others.",
        ),
        everyGroup(groups),
      ),
    section(
      labels.length > SIDE_BY_SIDE ? `The ${SIDE_BY_SIDE} largest groups side by side` : "All groups side by side",
      note(
        "Each figure is a topic's share of a group's documents. It is shaded where it clearly exceeds the topic's ",
        "share of the other groups.",
      ),
      sideBySide(groups),
    ),
  ];
  return { title: "Groups", content };
}

/** The address of a group's comparison with all the others. @param {Groups} groups @param {string} name */
export function againstOthers({ labels }, name) {
  return { view: "groups", a: name, b: labels.length > 2 ? "" : (labels.find((other) => other !== name) ?? null) };
}

/**
 * The topic whose share in a group most surely exceeds its share of the others, unless that may be chance.
 * @param {Groups} groups @param {number} place
 */
export function specialityOf(groups, place) {
  const test = testOf(groups, place, OTHERS);
  const rows = topics.flatMap((topic) => {
    const [own, excess] = [shareIn(groups, topic, place), test?.(topic)];
    return own && excess?.isClear ? { topic, name: groups.labels[place], share: own.value, ...excess } : [];
  });
  return rows.filter(({ value }) => value > 0).sort((a, b) => b.low - a.low)[0];
}

/**
 * Links to each group's documents, or to those on a topic.
 * @param {Topic} [topic] @returns {import("report/table.js").Column<{name: string}>}
 */
const readingColumn = (topic) => ({
  name: "Read",
  show: ({ name }) =>
    html("a", { href: documentsLink({ topic: topic?.number ?? null, group: name }) }, "Read its documents"),
});

/** @param {Groups} groups */
function everyGroup(groups) {
  const rows = groups.labels.map((name, place) => ({
    name,
    size: groups.sizes[place],
    own: specialityOf(groups, place),
    isTested: testOf(groups, place, OTHERS) !== null,
  }));
  return table(
    "All groups",
    rows,
    [
      {
        name: "Group",
        value: ({ name }) => name,
        show: ({ name }) => html("a", { href: linkTo(againstOthers(groups, name)) }, name),
      },
      { name: "Documents", numeric: true, minor: true, value: ({ size }) => size, show: ({ size }) => number(size) },
      {
        name: "Stands out for",
        value: ({ own }) => (own ? titleOf(own.topic) : null),
        show: ({ own, isTested }) =>
          own ? topicLink(own.topic) : html("span", { class: "quiet" }, isTested ? "nothing clearly" : "not tested"),
      },
      {
        name: "Share",
        numeric: true,
        value: ({ own }) => own?.share ?? null,
        show: ({ own }) => own && percent(own.share),
      },
      readingColumn(),
    ],
    { by: "Documents", first: 15 },
  );
}

/** @param {Groups} groups */
function sideBySide(groups) {
  /** @type {import("report/table.js").Column<Topic>[]} */
  const columns = groups.labels.slice(0, SIDE_BY_SIDE).map((label, place) => ({
    name: `${label} (${number(groups.sizes[place])})`,
    numeric: true,
    value: (topic) => shareIn(groups, topic, place)?.value ?? null,
    show: (topic) => {
      const share = shareIn(groups, topic, place);
      return share && percent(share.value);
    },
    style: (topic) => {
      const own = testOf(groups, place, OTHERS)?.(topic);
      if (!own?.isClear || own.low <= 0) return "";
      return `background:rgb(47 102 179 / ${(0.5 * Math.sqrt(own.low / (own.low + topic.share))).toFixed(2)})`;
    },
  }));
  return table(
    "Shares by group",
    topics,
    [
      { name: "Topic", value: titleOf, show: (topic) => topicLink(topic) },
      { name: "All", numeric: true, value: ({ share }) => share, show: ({ share }) => percent(share) },
      ...columns,
    ],
    { by: "All" },
  );
}

/** The groups that surely have most of a topic. @param {Groups} groups @param {Topic} topic */
export function groupsOf(groups, topic) {
  const rows = sharesIn(groups, topic)
    .flatMap((own, place) => (own ? { ...own, place, name: groups.labels[place], size: groups.sizes[place] } : []))
    .sort((a, b) => b.low - a.low);
  const drawn = rows.slice(0, LEADING).map((row) => ({
    ...row,
    label: `${row.name} (${number(row.size)})`,
    href: documentsLink({ topic: topic.number, group: row.name }),
    colour: themeOf(topic).colour,
    hollow: !testOf(groups, row.place, OTHERS)?.(topic)?.isClear,
  }));
  const title = `Topic ${topic.number} by group`;
  const axis = { mark: topic.share, label: `Share of the documents, by ${groups.column}`, unit: "%", format: percent };
  const chart = intervals(title, ["group", "share"], drawn, axis);
  const { colour } = themeOf(topic);
  /** @type {Key[]} */
  const key = [
    {
      mark: "dot",
      colour,
      label: "Clearly differs from the other groups. A group's number of documents is in brackets.",
    },
    { mark: "hollow", colour, label: "May differ by chance, at a false-discovery rate of 5%" },
    { mark: "bar", colour, label: `95% interval. ${groups.unit}` },
    ...(chart.key ?? []),
    { mark: "dashes", label: "The share of all the documents" },
  ];
  /**
   * @param {string} name @param {keyof Estimate} part
   * @returns {import("report/table.js").Column<(typeof rows)[number]>}
   */
  const column = (name, part) => ({
    name,
    numeric: true,
    value: (row) => row[part],
    show: (row) => percent(row[part]),
  });
  return section(
    "Share by group",
    figure(title, {
      ...chart,
      key,
      heading: `${title}: ${labelOf(topic)}`,
    }),
    note(
      "Each dot is the topic's share of a group's documents, whose number is in brackets. Its bar covers the shares ",
      "that those documents leave plausible (a 95% interval). The dashed line is the share of all " +
        "documents, and a dot ",
      "is hollow unless its group clearly differs from the others. Groups are ranked by the left end of the bar, so " +
        "a few documents rarely put one first. ",
      html("span", { class: "on-screen" }, "Choose a group to read its documents on this topic."),
    ),
    rows.length > LEADING &&
      html(
        "details",
        {},
        html("summary", {}, `All ${counted(rows.length, "group")}, as a table`),
        table(
          `${title}, all groups`,
          rows,
          [
            {
              name: "Group",
              value: ({ name }) => name,
              show: ({ name }) => html("a", { href: linkTo(againstOthers(groups, name)) }, name),
            },
            { name: "Documents", numeric: true, minor: true, value: ({ size }) => size },
            column("Share", "value"),
            column("Low", "low"),
            column("High", "high"),
            readingColumn(topic),
          ],
          { by: "Low" },
        ),
      ),
  );
}
