// What people's codes say of the topics, and the codebook.

import { address, change } from "report/address.js";
import { byNumber, data, groups, time } from "report/data.js";
import { choice, heading, html, note, section } from "report/dom.js";
import { download } from "report/download.js";
import { counted, number, percent } from "report/format.js";
import { topicLink } from "report/labels.js";
import { messageOf, notify } from "report/notice.js";
import { isLive, needsWorkbench } from "report/source.js";
import { allSaved, ask } from "report/sources/server.js";
import { table } from "report/table.js";

const TITLE = "Do the topics measure what their names say?";

/** @returns {Promise<View>} */
export async function validationView() {
  const purpose = html(
    "p",
    { class: "prose" },
    "People code a random sample of the documents, without seeing the model's answers. Their codes then show how well each topic finds its documents, and how common its subject really is.",
  );
  if (!isLive)
    return {
      title: "Validation",
      content: [heading(TITLE), purpose, needsWorkbench("code a sample and see the results")],
    };
  await allSaved();
  const by = address().get("by") || null;
  /** @type {[Validation, CodebookRow[]]} */
  const [found, codebook] = await Promise.all([ask("validation", { by }), ask("codebook")]);
  const content = [
    heading(TITLE),
    purpose,
    html("p", {}, html("a", { href: "#view=coding" }, found.coded > 0 ? "Code more documents" : "Code a sample")),
    found.coded > 0 ? results(found, by) : found.notes.map((words) => note(words)),
    section(
      "Codebook",
      note("What each topic is, for coders and for a paper's appendix."),
      html("div", { id: "codebook" }, codebookTable(codebook)),
    ),
  ];
  return { title: "Validation", content };
}

/** @param {{topic: number, name: string}} row */
function linked({ topic, name }) {
  const known = byNumber.get(topic);
  return known ? topicLink(known) : name;
}

/** @param {Validation} found @param {string | null} by */
function results({ rows, notes, coded, coders, compared, agreement }, by) {
  /** @typedef {import("report/table.js").Column<Validated>} Column */
  /** @param {string} name @param {Figure} value @param {Figure} low @param {Figure} high @returns {Column} */
  const estimate = (name, value, low, high) => ({
    name,
    numeric: true,
    value: (row) => row[value],
    show(row) {
      const [middle, least, most] = [row[value], row[low], row[high]];
      const interval =
        least !== null && most !== null && html("small", { class: "quiet" }, `${percent(least)} to ${percent(most)}`);
      return middle === null ? "–" : [percent(middle), interval];
    },
  });
  /** @param {string} name @param {Figure} key @param {(value: number) => string} format @returns {Column} */
  const plain = (name, key, format) => ({
    name,
    numeric: true,
    minor: true,
    value: (row) => row[key],
    show: (row) => (row[key] === null ? "–" : format(row[key])),
  });
  const list = table(
    by ? `Validation by ${by}` : "Validation",
    rows,
    [
      { name: "Topic", value: ({ topic, name }) => `${topic}: ${name}`, show: linked },
      by !== null && { name: "Among", value: ({ set }) => set ?? null },
      estimate("Prevalence", "prevalence", "low", "high"),
      estimate("Precision", "precision", "precision_low", "precision_high"),
      estimate("Recall", "recall", "recall_low", "recall_high"),
      plain("Times coded", "coded", number),
      plain("Model's share", "share", percent),
      coders.length > 1 && plain("Agreement", "agreement", (alpha) => alpha.toFixed(2)),
      plain("More codes to halve it", "to_halve", number),
    ],
    {
      by: by ? "Topic" : "Prevalence",
      rising: by !== null,
      downloads: [fileButton("validation", by), fileButton("codes", null)],
    },
  );
  const sets = [
    ["", "all documents"],
    groups && ["group", groups.column],
    time && ["era", "stretch of time"],
    time && ["period", "period"],
    ...(data.live?.kept ?? []).map((name) => [name, name]),
  ];
  const options = /** @type {[string, string][]} */ (sets.filter(Boolean));
  return section(
    "Results",
    html(
      "p",
      { id: "coded-by" },
      `${counted(coded)} coded by ${coders.join(", ")}.`,
      agreement !== null &&
        ` On the ${number(compared)} that several coded, their agreement (Krippendorff's alpha) is ${agreement.toFixed(2)}, where 0 is chance and 1 is perfect.`,
    ),
    notes.map((words) => html("p", { class: "problem" }, words)),
    options.length > 1 &&
      html(
        "div",
        { class: "controls" },
        choice("by", "Results by", options, by ?? "", (value) => change({ by: value || null })),
      ),
    html("div", { id: "validated" }, list),
    note(
      "Prevalence: how many of all the documents the coders would give the topic. Precision: of the documents that ",
      "the model gives it, how many the coders gave it too. Recall: of those that the coders gave it, how many the ",
      "model found. Under each is its 95% interval, and that of the prevalence holds however poor the model is.",
    ),
  );
}

/** A table as the commands write it. @param {string} name @param {string | null} by */
function fileButton(name, by) {
  const file = `${name}${by ? `-by-${by}` : ""}.csv`;
  const onclick = () =>
    ask("table", { name, by }).then(
      (text) => download(file, "text/csv", `\ufeff${text}`),
      (error) => notify(messageOf(error), null, "failed"),
    );
  return html("button", { class: "small", onclick }, `↓ ${file}`);
}

/** @param {CodebookRow[]} rows */
function codebookTable(rows) {
  return table(
    "Codebook",
    rows,
    [
      { name: "Topic", value: ({ topic }) => topic, show: linked },
      { name: "Description", value: ({ description }) => description },
      { name: "Words", minor: true, value: ({ words }) => words },
      { name: "Share", numeric: true, value: ({ size }) => size, show: ({ size }) => percent(size) },
    ],
    { by: "Topic", rising: true, downloads: fileButton("codebook", null) },
  );
}
