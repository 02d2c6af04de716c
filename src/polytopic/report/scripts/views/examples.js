// A topic's documents: passages that show it, and a list of those with the most of it.

import { data, wordAt } from "report/data.js";
import { html, note, section, separated } from "report/dom.js";
import { percent } from "report/format.js";
import { table } from "report/table.js";
import { isLeftOut, termsOf } from "report/vocabulary.js";

const MARKED = 30;
const TITLE = data.fields.findIndex((field) => /^(title|headline|subject)$/i.test(field));

/** @param {Topic} topic */
export function examplesOf(topic) {
  const marked = new Set(topic.words.slice(0, MARKED));
  /** @type {import("report/table.js").Column<Listed>[]} */
  const columns = data.fields.map((name, field) => ({
    name,
    value: ({ document }) => data.documents[document][field],
    show: ({ document }) => cell(data.documents[document][field]),
    minor: TITLE < 0 ? field > 2 : field !== TITLE,
  }));
  /** @type {import("report/table.js").Column<Listed>} */
  const share = {
    name: "Topic's share",
    numeric: true,
    value: (one) => one.share,
    show: (one) => percent(one.share ?? 0),
  };
  return section(
    "Documents",
    note(
      "Passages that show the topic well, with its main words marked. A long document may be mostly " +
        "about other things.",
    ),
    topic.examples.map((one) => example(one, marked)),
    topic.leading.length > 0 &&
      html(
        "details",
        { open: topic.examples.length === 0 },
        html("summary", {}, "The documents with the most of this topic"),
        table(`Documents of topic ${topic.number}`, topic.leading, [...columns, share], { by: share.name }),
      ),
  );
}

/** @param {Example} example @param {Set<number>} marked */
function example({ document, share, text }, marked) {
  const cells = data.documents[document];
  const about = cells.flatMap((value, field) =>
    value && field !== TITLE
      ? html("span", {}, html("span", { class: "quiet" }, `${data.fields[field]}\u00a0`), cell(value))
      : [],
  );
  return html(
    "article",
    { class: "example" },
    cells[TITLE] && html("h4", { dir: "auto" }, cells[TITLE]),
    html("p", { class: "about" }, separated(about, " · ")),
    text && html("blockquote", { dir: "auto" }, withMarks(text, marked)),
    share !== null && note(`This topic makes up ${percent(share)} of the whole document.`),
  );
}

/** Only a web address becomes a link. @param {string} value */
function cell(value) {
  if (!/^https?:\/\/\S+$/i.test(value) || !URL.canParse(value)) return html("bdi", {}, value);
  return html(
    "a",
    { href: value, target: "_blank", rel: "noopener noreferrer", title: value },
    `${new URL(value).host}\u00a0↗`,
  );
}

/** @param {string} text @param {Set<number>} marked */
function withMarks(text, marked) {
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
