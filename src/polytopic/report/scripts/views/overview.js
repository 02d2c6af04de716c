// What is in the corpus: a few findings, then the themes and their topics by size.

import { documentsLink, linkTo, pointOf } from "report/address.js";
import { downloads, figure } from "report/charts/figure.js";
import { bars } from "report/charts/rows.js";
import { timeChart } from "report/charts/time.js";
import { bySize, data, groups, shareIn, sum, time } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { counted, percent, points } from "report/format.js";
import { themeOf, themes, titleOf, topicLink } from "report/labels.js";
import { compare } from "report/views/comparison.js";
import { againstOthers, specialityOf } from "report/views/groups.js";
import { notDrawn, trendOf } from "report/views/trend.js";

const [SHOWN, MOST_GROUPS] = [6, 100];

/** @returns {View} */
export function overview() {
  if (data.hasNoTopics) return noTopics();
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
    time && themes.length > 1 && themesOverTime(time),
    html(
      "div",
      { class: "titled" },
      note(
        "The themes and their topics, largest first. A bar shows a topic's share",
        time ? ", and a curve its rise and fall." : ".",
      ),
      downloads("Topics by theme", bars("Topics by theme", ["topic", "share of the documents"], rows, themes)),
    ),
    html("div", { class: "themes" }, themes.map(card)),
  ];
  return { title: "", content };
}

/** @param {(typeof themes)[number]} theme */
function card({ number, label, members, share, colour }) {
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
    html(
      "h3",
      {},
      html("a", { href: linkTo({ theme: number }), dir: "auto" }, label),
      html("span", { class: "number" }, percent(share)),
    ),
    html("ul", {}, members.slice(0, members.length - rest.length).map(item)),
    rest.length > 0 &&
      html("details", {}, html("summary", {}, counted(rest.length, "smaller topic")), html("ul", {}, rest.map(item))),
  );
}

/** The largest clear changes over time, and what most sets two of the large groups apart. */
function findings() {
  /**
   * @param {string} title @param {import("report/address.js").Place} place @param {Topic} topic @param {string} detail
   */
  const finding = (title, place, topic, detail) =>
    html("li", {}, html("a", { class: "kind", href: linkTo(place) }, title), topicLink(topic), note(detail));

  /** @param {Compared} eras */
  function changes(eras) {
    const last = eras.sizes.length - 1;
    const clear = compare(eras, last, 0).filter(({ isClear }) => isClear);
    const extremes = [clear.find(({ value }) => value > 0), clear.findLast(({ value }) => value < 0)];
    return extremes.flatMap((row) => {
      if (!row) return [];
      const held = eras.held ? `; ${points(row.value)} points with ${eras.held} held constant` : "";
      const detail = `${percent(row.b)} in ${eras.labels[0]}, and ${percent(row.a)} in ${eras.labels[last]}${held}`;
      return finding(row.value > 0 ? "Rose most" : "Fell most", { view: "time" }, row.topic, detail);
    });
  }

  /** @param {Groups} groups */
  function specialities(groups) {
    const large = groups.sizes.slice(0, MOST_GROUPS).filter((size) => size >= groups.sizes[0] / 4);
    const found = large.flatMap((_, place) => specialityOf(groups, place) ?? []).sort((a, b) => b.low - a.low);
    return found.slice(0, 2).map(({ topic, name, share, value }) => {
      const held = groups.held ? `; ${points(value)} points over the others with ${groups.held} held constant` : "";
      const detail = `${percent(share)}, against ${percent(topic.share)} in all the documents${held}`;
      return finding(`More in ${name}`, againstOthers(groups, name), topic, detail);
    });
  }
  const found = [...(time ? changes(time.eras) : []), ...(groups ? specialities(groups) : [])];
  return found.length > 0 && html("ul", { class: "findings" }, found);
}

/** @param {Time} time */
function themesOverTime(time) {
  const timeline = time.timelines[time.usual];
  const floors = timeline.sizes.map(() => 0);
  const trends = themes.map(({ label, colour, members }) => {
    const series = timeline.sizes.map((_, place) => {
      const measured = members.flatMap((topic) => shareIn(timeline, topic, place)?.value ?? []);
      const value = sum(measured);
      floors[place] += value;
      return measured.length ? { value, low: floors[place] - value, high: floors[place] } : null;
    });
    return { label, colour, series };
  });
  const title = "Themes over time";
  return section(
    title,
    note(
      "Each layer's thickness is that theme's share of the documents of the time. Times with few documents are blank. ",
      notDrawn(time, timeline),
    ),
    figure(
      title,
      timeChart(title, timeline, trends, { stacked: true, open: (place) => documentsLink(pointOf(timeline, place)) }),
    ),
  );
}

/** @returns {View} */
function noTopics() {
  const content = [
    heading("No topics were found"),
    note(
      "These documents are too few, too alike or too short to differ by more than chance, so they all count as one ",
      "topic. More documents may show some. For short texts, try --embeddings. To get groups anyway, ask for a ",
      "number of them with --topics.",
    ),
  ];
  return { title: "", content };
}
