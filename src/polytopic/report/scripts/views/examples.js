// A topic's documents: passages that show it, and a list of those with the most of it.

import { documentsLink, linkTo } from "report/address.js";
import { data } from "report/data.js";
import { html, note, section, separated } from "report/dom.js";
import { percent } from "report/format.js";
import { documentName } from "report/labels.js";
import { cell, mainWords, withMarks } from "report/marks.js";
import { heldAt } from "report/sources/file.js";

// The field of ids, if the input had none. A heading gives that number unless there is a title.
const ROW_NUMBER = "document";

/** @param {Topic} topic */
export const examplesOf = (topic) =>
  section(
    "Documents",
    note(
      "Passages that show the topic well, with its main words marked. A long document may be mostly " +
        "about other things.",
    ),
    html(
      "p",
      { class: "on-screen" },
      html("a", { href: documentsLink({ topic: topic.number }) }, "List the documents with the most of this topic"),
    ),
    data.examples[topic.number].map((one) => example(one, topic)),
  );

/** @param {Example} example @param {Topic} topic */
function example({ row, text }, topic) {
  const { cells, shares } = /** @type {Held} */ (heldAt(row));
  const [share, title] = [shares[topic.number], cells[data.roles.title ?? -1] ?? ""];
  const about = cells.flatMap((value, field) =>
    value && field !== data.roles.title && (field > 0 || data.fields[0] !== ROW_NUMBER)
      ? html("span", {}, html("span", { class: "quiet" }, `${data.fields[field]}\u00a0`), cell(value))
      : [],
  );
  const href = linkTo({ document: row, topics: topic.number });
  return html(
    "article",
    { class: "example" },
    html("h4", { dir: "auto" }, html("a", { href }, documentName({ title, id: cells[0] }))),
    html("p", { class: "about" }, separated(about, " · ")),
    text && html("blockquote", { dir: "auto" }, withMarks(text, mainWords([topic]))),
    share !== undefined && note(`This topic makes up ${percent(share)} of the whole document.`),
  );
}
