// What is in the corpus: a few findings, then the themes and their topics by size.

import { linkTo } from "report/address.js";
import { downloads, figure } from "report/charts/figure.js";
import { bars } from "report/charts/rows.js";
import { timeChart } from "report/charts/time.js";
import { bySize, groups, shareIn, sum, time } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { counted, percent } from "report/format.js";
import { themeOf, themes, titleOf, topicLink } from "report/labels.js";
import { compare } from "report/views/comparison.js";
import { trendOf } from "report/views/trend.js";

const SHOWN = 6;

/** @returns {View} */
export function overview() {
  const rows = themes
    .flatMap(({ members }) => members)
    .map((topic) => ({ label: titleOf(topic), value: topic.share, colour: themeOf(topic).colour }));
  const content = [
    heading("What the documents are about"),
    note(
      "A topic is a set of words that tend to occur together, and a theme is a family of related topics. ",
      "Each document is a mixture of topics, and a topic's share is how much of the average document it makes up. ",
      "Choose a topic to see its words and read its documents.",
    ),
    findings(),
    time && themes.length > 1 && themesOverTime(time.timelines[time.usual]),
    html("div", { class: "themes" }, themes.map(card)),
    downloads("Topics by theme", bars("Topics by theme", ["topic", "share"], rows)),
  ];
  return { title: "", content };
}

/** @param {(typeof themes)[number]} theme */
function card({ label, members, share, colour }) {
  /** @param {Topic} topic */
  const item = (topic) =>
    html(
      "li",
      { style: `--part:${(100 * topic.share) / bySize[0].share}%` },
      topicLink(topic),
      trendOf(topic),
      html("span", { class: "number" }, percent(topic.share)),
    );
  const rest = members.length > SHOWN + 1 ? members.slice(SHOWN) : [];
  return html(
    "section",
    { class: "theme", style: `--colour:${colour}` },
    html("h3", {}, html("bdi", {}, label), html("span", { class: "number" }, percent(share))),
    html("ul", {}, members.slice(0, members.length - rest.length).map(item)),
    rest.length > 0 &&
      html("details", {}, html("summary", {}, counted(rest.length, "smaller topic")), html("ul", {}, rest.map(item))),
  );
}

/** The largest clear changes over time, and differences between the two largest groups. */
function findings() {
  /** @param {Sets} sets @param {number} a @param {number} b @param {string} title @param {string} view */
  function finding(sets, a, b, title, view) {
    const [most] = compare(sets, a, b).filter(({ value, isClear }) => isClear && value > 0);
    if (!most) return null;
    /** @param {Estimate} share @param {number} place */
    const part = ({ value }, place) => [percent(value), " (", html("bdi", {}, sets.labels[place]), ")"];
    const detail = [part(most.a, a), ", against ", part(most.b, b)];
    return html(
      "li",
      {},
      html("a", { class: "kind", href: linkTo({ view }) }, title),
      topicLink(most.topic),
      note(detail),
    );
  }
  const last = (time?.eras.sizes.length ?? 0) - 1;
  const found = [
    time && last > 0 && finding(time.eras, last, 0, "Rose most", "time"),
    time && last > 0 && finding(time.eras, 0, last, "Fell most", "time"),
    ...[0, 1].map((a) => groups?.labels[1] && finding(groups, a, 1 - a, `More in ${groups.labels[a]}`, "groups")),
  ];
  return found.some(Boolean) && html("ul", { class: "findings" }, found);
}

/** @param {Timeline} timeline */
function themesOverTime(timeline) {
  const floors = timeline.sizes.map(() => 0);
  const trends = themes.map(({ label, colour, members }) => {
    const series = timeline.sizes.map((size, place) => {
      const value = sum(members.map((topic) => shareIn(timeline, topic, place)?.value ?? 0));
      floors[place] += value;
      return size ? { value, low: floors[place] - value, high: floors[place] } : null;
    });
    return { label, colour, series };
  });
  const title = "Themes over time";
  return section(
    title,
    note(
      "Each layer's thickness is that theme's share of the documents of the time. Times with few documents are blank.",
    ),
    figure(title, timeChart(title, timeline, trends, { stacked: true })),
  );
}
