// Users' texts and cells, with words marked and web addresses as links.

import { wordAt } from "report/data.js";
import { html } from "report/dom.js";
import { isLeftOut, termsOf } from "report/vocabulary.js";

const MARKED = 30;

/** As columns of the vocabulary. @param {Topic[]} topics */
export const mainWords = (topics) => new Set(topics.flatMap(({ words }) => words.slice(0, MARKED)));

/** Only a web address becomes a link. @param {string} value */
export function cell(value) {
  if (!/^https?:\/\/\S+$/i.test(value) || !URL.canParse(value)) return html("bdi", {}, value);
  return html(
    "a",
    { href: value, target: "_blank", rel: "noopener noreferrer", title: value },
    `${new URL(value).host}\u00a0↗`,
  );
}

/** @param {string} text @param {Set<number>} marked */
export function withMarks(text, marked) {
  if (marked.size === 0) return text;
  const words = new Set([...marked].map(wordAt));
  /** @param {number} column */
  const isMarked = (column) =>
    marked.has(column) ||
    wordAt(column)
      .split(" ")
      .some((part) => words.has(part) && !isLeftOut(part));
  const found = termsOf(text).filter(({ column }) => column !== undefined && isMarked(column));
  return [
    found.map((term, place) => [text.slice(found[place - 1]?.end, term.start), html("mark", {}, term.text)]),
    text.slice(found.at(-1)?.end),
  ];
}
