// A topic's words: the frequent ones, the distinctive ones, and how they changed.

import { linkTo } from "report/address.js";
import { drawCharts, figure } from "report/charts/figure.js";
import { bars } from "report/charts/rows.js";
import { data, wordAt } from "report/data.js";
import { html, note, replace, section, separated } from "report/dom.js";
import { csvButton } from "report/download.js";
import { labelOf, themeOf } from "report/labels.js";

const SHOWN = 12;
const AMONG = 200;

/** How much a word's use in other topics counts against it: 1 − λ in Sievert and Shirley's relevance. */
let rarity = 0.7;

/** @param {Topic} topic */
export function wordsOf(topic) {
  const entries = topic.words.slice(0, AMONG).map((column, place) => ({ column, count: topic.counts[place] }));
  /**
   * @param {string} kind @param {string} measure @param {typeof entries} chosen
   * @param {(entry: (typeof entries)[number]) => number} value
   */
  function chart(kind, measure, chosen, value) {
    const title = `${kind} words of topic ${topic.number}`;
    const rows = chosen.slice(0, SHOWN).map((entry) => {
      const label = wordAt(entry.column);
      return { label, value: value(entry), href: linkTo({ q: label }), colour: themeOf(topic).colour };
    });
    return figure(title, { ...bars(title, ["word", measure], rows), heading: `${title}: ${labelOf(topic)}` });
  }

  const { totals } = data.vocabulary;
  const distinctive = html("div");
  function rank() {
    /** @param {(typeof entries)[number]} entry */
    const relevance = ({ column, count }) => Math.log(count) - rarity * Math.log(totals[column]);
    const ranked = entries.toSorted((a, b) => relevance(b) - relevance(a));
    replace(
      distinctive,
      chart("Distinctive", "share of the word's uses", ranked, ({ column, count }) =>
        Math.min(count / totals[column], 1),
      ),
    );
  }
  function oninput() {
    rarity = slider.valueAsNumber;
    rank();
    drawCharts();
  }
  const slider = html("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.1,
    value: rarity,
    "aria-label": "Prefer rarer words",
    oninput,
  });
  rank();
  return html(
    "div",
    { class: "halves" },
    section(
      "Frequent words",
      note("How much of the topic's text each word makes up."),
      chart("Frequent", "share of the topic", entries, ({ count }) => count / topic.tokens),
    ),
    section(
      "Distinctive words",
      note("How many of each word's uses fall in this topic."),
      distinctive,
      html("div", { class: "control quiet slider on-screen" }, "commoner", slider, "rarer"),
    ),
  );
}

/** @param {Topic} topic */
export function wordsOverTime({ spans, number }) {
  const rows = spans.map(({ label, words }, place) => {
    /** @param {number} column */
    const isNew = (column) => place > 0 && !spans.slice(0, place).some((span) => span.words.includes(column));
    const listed = words.map((column) => html(isNew(column) ? "strong" : "span", {}, wordAt(column)));
    return [html("dt", {}, label), html("dd", { dir: "auto" }, separated(listed))];
  });
  const numbers = () => [
    ["period", "words"],
    ...spans.map(({ label, words }) => [label, words.map(wordAt).join(", ")]),
  ];
  return section(
    "Words over time",
    note("The topic's most frequent words in each stretch of time. A word is bold where it first enters the list."),
    html("dl", { class: "spans" }, rows),
    html("div", { class: "tools" }, csvButton(`Words of topic ${number} over time`, numbers)),
  );
}
