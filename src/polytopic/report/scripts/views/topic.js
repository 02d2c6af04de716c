// One topic: what it is, when, who, and its documents.

import { linkTo } from "report/address.js";
import { bySize, groups, numbered, time } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { percent } from "report/format.js";
import { labelOf, themeOf, topicLink } from "report/labels.js";
import { editor } from "report/views/editor.js";
import { examplesOf } from "report/views/examples.js";
import { groupsOf } from "report/views/groups.js";
import { COHERENCE, STABILITY } from "report/views/topics.js";
import { shareOverTime } from "report/views/trend.js";
import { wordsOf, wordsOverTime } from "report/views/words.js";

/** @param {Topic} topic */
const fullTitle = (topic, label = labelOf(topic)) => `Topic ${topic.number}: ${label}`;

/** @param {Topic} topic @returns {View} */
export function topicView(topic) {
  const title = heading(fullTitle(topic));
  /** @param {string | null} name */
  function renamed(name) {
    title.textContent = fullTitle(topic, name ?? topic.label);
    document.title = title.textContent;
  }
  const content = html(
    "div",
    { id: "detail", style: `--colour:${themeOf(topic).colour}` },
    html("div", { class: "titled" }, title, neighbours(topic)),
    facts(topic),
    editor(topic, renamed),
    html(
      "div",
      { class: "columns" },
      html("div", {}, wordsOf(topic), time && shareOverTime(time, topic)),
      html("div", { class: "beside" }, examplesOf(topic), topic.similar.length > 0 && similarTopics(topic)),
      html("div", {}, topic.spans.length > 1 && wordsOverTime(topic), groups && groupsOf(groups, topic)),
    ),
  );
  return { title: fullTitle(topic), content };
}

/** @param {Topic} topic */
function facts(topic) {
  /** @param {string} name @param {Child} value @param {string} meaning */
  const fact = (name, value, meaning) => html("li", {}, `${name} `, html("strong", {}, value), note(meaning));
  const { number, label, members } = themeOf(topic);
  return html(
    "ul",
    { class: "facts" },
    fact(
      "Share",
      percent(topic.share),
      `Of the average document. Number ${bySize.indexOf(topic) + 1} of ${bySize.length} by size.`,
    ),
    fact("Coherence", topic.coherence.toFixed(2), COHERENCE),
    topic.stability !== null && fact("Stability", topic.stability.toFixed(2), STABILITY),
    members.length > 1 &&
      fact(
        "Theme",
        html("a", { href: linkTo({ theme: number }) }, label),
        `A family of ${members.length} related topics.`,
      ),
  );
}

/** @param {Topic} topic */
function neighbours(topic) {
  const rank = bySize.indexOf(topic);
  /** @param {Topic | undefined} other @param {string} words */
  const link = (other, words) => other && html("a", { href: linkTo({ topic: other.number }) }, words);
  return html(
    "span",
    { class: "control on-screen" },
    link(bySize[rank - 1], "← Larger"),
    link(bySize[rank + 1], "Smaller →"),
  );
}

/** @param {Topic} topic */
function similarTopics({ number, similar }) {
  const together = linkTo({ view: "time", topics: [number, ...similar.slice(0, 2)].join(",") });
  const items = numbered(similar).map((other) => html("li", {}, topicLink(other)));
  return section(
    "Topics with similar words",
    html("ul", { class: "plain" }, items),
    time && html("a", { class: "on-screen", href: together }, "Compare it with the nearest over time"),
  );
}
