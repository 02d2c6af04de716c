// Users' texts and cells, with words marked and web addresses as links.

import { wordAt } from "report/data.js";
import { html } from "report/dom.js";
import { isLeftOut, termsOf } from "report/vocabulary.js";

const MARKED = 30;

/** As columns of the vocabulary. @param {Topic[]} topics */
export const mainWords = (topics) => new Set(topics.flatMap(({ words }) => words.slice(0, MARKED)));

/** What marks the words of a text, or finds them in another. @param {string} text */
export const keysOf = (text) => termsOf(text).map((term) => term.column ?? term.text.toLowerCase());

/** Only a web address becomes a link. @param {string} value */
export function cell(value) {
  if (!/^https?:\/\/\S+$/i.test(value) || !URL.canParse(value)) return html("bdi", {}, value);
  return html(
    "a",
    { href: value, target: "_blank", rel: "noopener noreferrer", title: value },
    `${new URL(value).host}\u00a0↗`,
  );
}

/**
 * A word is marked by its column, or if it has none, by its text in lower case.
 * @param {string} text @param {Set<number | string>} marked
 */
export function withMarks(text, marked) {
  if (marked.size === 0) return text;
  const words = new Set([...marked].map((key) => (typeof key === "string" ? key : wordAt(key))));
  /** @param {import("report/vocabulary.js").Term} term */
  const isMarked = ({ text, column }) =>
    marked.has(column ?? text.toLowerCase()) ||
    (column !== undefined &&
      wordAt(column)
        .split(" ")
        .some((part) => words.has(part) && !isLeftOut(part)));
  const found = termsOf(text).filter(isMarked);
  return [
    found.map((term, place) => [text.slice(found[place - 1]?.end, term.start), html("mark", {}, term.text)]),
    text.slice(found.at(-1)?.end),
  ];
}
