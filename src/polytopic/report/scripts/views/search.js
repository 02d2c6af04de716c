// The topics in which some words are likeliest, with the first of them open.

import { documentsLink, linkTo } from "report/address.js";
import { topics, wordAt } from "report/data.js";
import { heading, html, note, separated } from "report/dom.js";
import { number, quoted } from "report/format.js";
import { nameOf, topicLink } from "report/labels.js";
import { topicView } from "report/views/topic.js";
import { completions, isLeftOut, phraseWith, termsOf } from "report/vocabulary.js";

const SHOWN = 6;
const LETTER = /^[\p{Lu}\p{Ll}]\p{M}*$/u;
const PER = 10_000;
// The page lists a word only in the topics that use it much. Elsewhere it counts as this likely.
const UNLISTED = 1e-6;

/** @param {string} query @param {Topic | undefined} chosen @returns {View & {status: string}} */
export function searchView(query, chosen) {
  const terms = termsOf(query).map((term) => ({
    ...term,
    column: term.column ?? phraseWith(term.text),
    isPart: term.column === undefined,
  }));
  const columns = [...new Set(terms.flatMap(({ column }) => column ?? []))];
  const missing = terms.filter(({ column }) => column === undefined).map(({ text }) => text);
  const results = ranked(query, columns).slice(0, SHOWN);
  const open = chosen ?? results[0]?.topic;
  const [letters, words] = [missing.filter((word) => LETTER.test(word)), missing.filter((word) => !LETTER.test(word))];
  const [left, unknown] = [words.filter(isLeftOut), words.filter((word) => !isLeftOut(word))];
  const status = [
    results.length === 0 && "No topic found.",
    unknown.length > 0 && `No topic has ${quoted(unknown)}. Rare words and numbers are not counted.`,
    letters.length > 0 && `Single letters are not counted: ${quoted(letters)}.`,
    ...terms.map(
      ({ text, column, isPart }) =>
        isPart &&
        column !== undefined &&
        `“${text}” is counted only as a part of longer terms, such as “${wordAt(column)}”.`,
    ),
    left.length > 0 && `Left out as a stop word, or as too common: ${quoted(left)}.`,
    columns.length > 0 &&
      results.length > 0 &&
      `These topics are likeliest to use ${quoted(columns.map(wordAt))}${columns.length > 1 ? ", together or apart" : ""}.`,
    columns.length === 0 && results.length > 0 && "These topics have that in their names.",
  ]
    .filter(Boolean)
    .join(" ");

  const items = results.map(({ topic, chances }) => {
    const link = topicLink(topic, { q: query });
    link.ariaCurrent = topic === open ? "true" : null;
    const rates = chances.map((chance) => (chance ? number(Number((PER * chance).toPrecision(2))) : "few"));
    return html("li", {}, link, html("span", { class: "number quiet" }, rates.join(" · ")));
  });
  const detail = open && topicView(open);
  const content = [
    html(
      "section",
      { id: "found" },
      heading("Search: ", html("bdi", {}, query)),
      html("p", { class: "verdict" }, status),
      items.length > 0 && html("ol", { class: "results" }, items),
      items.length > 0 &&
        columns.length > 0 &&
        note(`The figures are uses of the word in every ${number(PER)} words of the topic.`),
      html(
        "p",
        { class: "on-screen" },
        html("a", { href: documentsLink({ words: query }) }, "Read the documents with these words"),
      ),
      suggestions(query, terms.at(-1), columns),
    ),
    detail?.content,
  ];
  return { title: `${query}${detail ? ` · ${detail.title}` : ""}`, content, status };
}

/**
 * By the chance that the topic would use all the words. A name that holds the query comes first.
 * @param {string} query @param {number[]} columns
 */
function ranked(query, columns) {
  const wanted = ` ${query.trim().toLowerCase()} `;
  return topics
    .map((topic) => {
      const chances = columns.map((column) => (topic.counts[topic.words.indexOf(column)] ?? 0) / topic.tokens);
      const isNamed = ` ${nameOf(topic)?.toLowerCase() ?? ""} `.includes(wanted);
      return { topic, chances, isNamed, score: chances.reduce((sum, chance) => sum + Math.log(chance || UNLISTED), 0) };
    })
    .filter(({ chances, isNamed }) => isNamed || chances.some(Boolean))
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || b.score - a.score);
}

/** @param {string} query @param {import("report/vocabulary.js").Term | undefined} last @param {number[]} columns */
function suggestions(query, last, columns) {
  if (!last) return null;
  const words = completions(last.text)
    .filter((column) => !columns.includes(column))
    .map(wordAt);
  const links = words.map((word) => html("a", { href: linkTo({ q: query.slice(0, last.start) + word }) }, word));
  return links.length > 0 && html("p", { class: "suggestions" }, "Also in the vocabulary: ", separated(links));
}
