// The documents behind a topic, a theme, a point of a trend, a group or a search.

import { address, change, documentsLink, linkTo, numbersIn, pointOf } from "report/address.js";
import { byNumber, groups, numbered, time, topics } from "report/data.js";
import { choice, heading, html, separated } from "report/dom.js";
import { csvButton } from "report/download.js";
import { counted, number, percent } from "report/format.js";
import { documentName, themes, titleOf, topicLink } from "report/labels.js";
import { keysOf, mainWords, withMarks } from "report/marks.js";
import { messageOf } from "report/notice.js";
import { filters, isLive, listDocuments, needsWorkbench } from "report/source.js";
import { labelled } from "report/views/editor.js";

const PAGE = 20;
// In an address, the names of the filters by a kept column's whole value, and by a part of it, start so.
const [EXACTLY, CONTAINING] = ["is.", "has."];

/** @param {import("report/address.js").Place} changes */
const narrow = (changes) => change({ ...changes, page: null });

const chosenTheme = () => themes.find((theme) => String(theme.number) === address().get("theme"));

/** The topics that the address asks about. */
export const chosenTopics = () =>
  chosenTheme()?.members ?? numbered(numbersIn(address().get("topic") ?? address().get("topics")));

/** The words to mark in a text: those that were searched for, or else those of some topics. @param {Topic[]} shown */
export function markedWords(shown) {
  const words = address().get("words");
  return words ? new Set(keysOf(words)) : mainWords(shown);
}

/** @returns {Promise<View>} */
export async function documentsView() {
  const [selection, chosen] = [selected(), chosenTopics()];
  if (chosen.length === 0 && ["topic", "theme"].some((name) => address().get(name))) {
    throw new Error("That topic or theme is no longer in the model.");
  }
  // The controls stay after a failure, so that the reader can take back what caused it.
  const listing = listDocuments(selection).catch((error) => ({
    total: null,
    documents: [],
    problem: messageOf(error),
  }));
  const [{ total, documents, problem }, offered] = await Promise.all([listing, filters()]);
  const title = described(selection, chosen);
  const top = [
    heading(title),
    html("div", { class: "controls filters on-screen" }, controls(selection, chosen), offered.map(filter)),
    problem && html("p", { class: "problem" }, problem),
  ];
  if (total === null) return { title, content: top, status: problem ?? "" };
  const subject = chosen.length > 1 ? "these topics" : "the topic";
  const order = chosen.length > 0 && total > 1 ? `, those with the most of ${subject} first` : "";
  const status = `${isLive ? counted(total) : `This file holds ${total ? number(total) : "none"} of them`}${order}.`;
  const rows = () => [
    ["id", "title", "period", "group", "topic", "share", "excerpt"],
    ...documents.map((one) => [one.id, one.title, one.period, one.group, one.topic, one.share, one.excerpt]),
  ];
  const content = [
    top,
    html(
      "section",
      {},
      html("p", { id: "total" }, status),
      needsWorkbench("list them all and read them whole"),
      documentList(documents, chosen, selection.offset + 1),
      html(
        "div",
        { class: "tools" },
        pages(selection, total),
        total > 0 && csvButton(`Page ${selection.offset / PAGE + 1} of ${title}`, rows),
      ),
    ),
  ];
  return { title, content, status };
}

/** @param {Listed[]} documents @param {Topic[]} chosen */
export function documentList(documents, chosen = [], start = 1) {
  const asked = { topics: chosen.map((topic) => topic.number).join(",") || null, words: address().get("words") };
  /** @param {Listed} document */
  function item(document) {
    const { row, period, group, share, excerpt } = document;
    const topic = byNumber.get(document.topic ?? -1);
    const isSum = isLive && chosen.length > 1;
    const amount = share !== null && [
      html("strong", {}, percent(share)),
      " ",
      isSum ? "on these topics" : topic && topicLink(topic),
    ];
    const about = [period, group && html("bdi", {}, group), amount].filter(Boolean);
    return html(
      "li",
      {},
      html("a", { class: "title", href: linkTo({ document: row, ...asked }), dir: "auto" }, documentName(document)),
      html("p", { class: "about" }, separated(about, " · ")),
      excerpt && html("blockquote", { dir: "auto" }, withMarks(excerpt, markedWords(topic ? [topic] : []))),
    );
  }
  return documents.length > 0 && html("ol", { class: "documents", start }, documents.map(item));
}

/** @returns {DocumentQuery} */
function selected() {
  const given = address();
  /** @param {string} name */
  const whole = (name) => (/^-?\d{1,15}$/.test(given.get(name) ?? "") ? Number(given.get(name)) : null);
  /** @param {string} start @returns {[string, string][]} */
  const named = (start) =>
    [...given].flatMap(([name, value]) => (name.startsWith(start) ? [[name.slice(start.length), value]] : []));
  return {
    topics: chosenTopics().map((topic) => topic.number),
    first: whole("from"),
    step: Math.max(whole("step") ?? 1, 1),
    group: given.get("group"),
    words: given.get("words") ?? "",
    exactly: named(EXACTLY),
    containing: named(CONTAINING),
    offset: (Math.max(whole("page") ?? 1, 1) - 1) * PAGE,
    limit: PAGE,
  };
}

/** The trend whose points the list can be narrowed to, and the place of the chosen one. @param {DocumentQuery} selection */
function pointIn({ first, step }) {
  const timeline = time?.timelines.find(({ width }) => first !== null && width === step) ?? time?.timelines[time.usual];
  return (
    timeline && { timeline, place: first === null || timeline.width !== step ? -1 : (first - timeline.first) / step }
  );
}

/** @param {DocumentQuery} selection @param {Topic[]} chosen */
function described(selection, chosen) {
  const [point, theme, { group, words }] = [pointIn(selection), chosenTheme(), selection];
  const subject =
    chosen.length > 1 ? `topics ${selection.topics.join(", ")}` : chosen[0] && `topic ${titleOf(chosen[0])}`;
  const of = subject && `of ${theme ? `the theme ${theme.label}` : subject}`;
  const what = ["Documents", of, words && `with “${words}”`].filter(Boolean).join(" ");
  return [what, point?.timeline.labels[point.place], group].filter(Boolean).join(" · ");
}

/** @param {DocumentQuery} selection @param {Topic[]} chosen */
function controls(selection, chosen) {
  const [point, theme] = [pointIn(selection), chosenTheme()];
  const subject = theme ? `theme=${theme.number}` : chosen.length > 0 ? `topics=${selection.topics}` : "";
  /** @type {[string, string][]} */
  const subjects = [["", "any"]];
  if (!theme && chosen.length > 1) subjects.push([subject, `topics ${selection.topics.join(", ")}`]);
  for (const topic of topics) subjects.push([`topics=${topic.number}`, titleOf(topic)]);
  for (const { number, label } of themes) subjects.push([`theme=${number}`, `Theme: ${label}`]);
  return [
    choice("subject", "Topic", subjects, subject, (value) =>
      narrow({ topic: null, topics: null, theme: null, ...Object.fromEntries(new URLSearchParams(value)) }),
    ),
    point &&
      oneOf("when", "Time", point.timeline.labels, point.place, (place) =>
        narrow(place < 0 ? { from: null, step: null } : pointOf(point.timeline, place)),
      ),
    groups && groupChoice(groups, selection.group),
    typedFilter("words", "words", "Words"),
  ];
}

/** @param {Groups} groups @param {string | null} group */
function groupChoice({ column, labels }, group) {
  const sorted = labels.toSorted(new Intl.Collator("en", { numeric: true }).compare);
  return oneOf("group", column, sorted, sorted.indexOf(group ?? ""), (place) =>
    narrow({ group: sorted[place] ?? null }),
  );
}

/** @param {Filter} filter @param {number} place */
function filter({ name, values }, place) {
  if (groups && name === groups.column) return null;
  if (!values) return typedFilter(`filter-${place}`, CONTAINING + name, `${name} has`);
  const chosen = values.findIndex(({ value }) => value === address().get(EXACTLY + name));
  const labels = values.map(({ value }) => value || "(blank)");
  return oneOf(`filter-${place}`, name, labels, chosen, (one) =>
    narrow({ [EXACTLY + name]: values[one]?.value ?? null }),
  );
}

/**
 * A choice by place, in which −1 is any.
 * @param {string} id @param {string} label @param {string[]} labels @param {number} chosen
 * @param {(place: number) => void} choose
 */
function oneOf(id, label, labels, chosen, choose) {
  const options = ["any", ...labels].map((text, place) => /** @type {[string, string]} */ ([String(place - 1), text]));
  return choice(id, label, options, String(chosen), (value) => choose(Number(value)));
}

/** @param {string} id @param {string} name @param {string} label */
function typedFilter(id, name, label) {
  const onchange = () => narrow({ [name]: field.value.trim() || null });
  const field = html("input", { id, value: address().get(name), autocomplete: "off", onchange });
  return labelled(label, field);
}

/** @param {DocumentQuery} selection @param {number} total */
function pages({ offset }, total) {
  const [page, last] = [offset / PAGE + 1, Math.ceil(total / PAGE)];
  /** @param {number} other @param {string} words */
  const link = (other, words) =>
    html("a", { href: documentsLink({ ...Object.fromEntries(address()), page: other }) }, words);
  return (
    (last > 1 || page > 1) &&
    html(
      "span",
      { class: "control" },
      page > 1 && link(Math.max(Math.min(page - 1, last), 1), "← Previous"),
      `Page ${number(page)} of ${number(last)}`,
      page < last && link(page + 1, "Next →"),
    )
  );
}
