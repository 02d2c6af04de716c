// One document: its text with each passage's topic, its fields, and the documents most like it.

import { address } from "report/address.js";
import { byNumber } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { percent } from "report/format.js";
import { COLOURS, documentName, topicLink } from "report/labels.js";
import { cell, withMarks } from "report/marks.js";
import { isLive, needsWorkbench, readDocument } from "report/source.js";
import { chosenTopics, documentList, markedWords } from "report/views/documents.js";

const [SHOWN, LEAST_SHARE] = [8, 0.01];

/** @param {number} row @returns {Promise<View>} */
export async function documentView(row) {
  const whole = await readDocument(row);
  const [title, chosen] = [documentName(whole), chosenTopics()];
  const fields = whole.fields.map(([name, value]) => value && [html("dt", {}, name), html("dd", {}, cell(value))]);
  const similar = whole.similar.map((one) => ({ ...one, share: null }));
  const content = [
    heading(html("bdi", {}, title)),
    html(
      "div",
      { class: "reading" },
      html(
        "div",
        { class: "about" },
        section("Fields", html("dl", { class: "spans" }, fields)),
        section("Its topics", mixture(whole, chosen)),
      ),
      text(whole, chosen),
      similar.length > 0 && html("div", {}, section("Similar documents", documentList(similar))),
    ),
  ];
  return { title, content };
}

/**
 * A document's topics are often of one theme, so here they are coloured by their rank in it.
 * @param {Whole["shares"]} shares @param {number | null} number
 */
const colourIn = (shares, number) => COLOURS[shares.findIndex(({ topic }) => topic === number)] ?? "var(--edge)";

/** @param {Whole} whole @param {Topic[]} chosen */
function mixture({ shares }, chosen) {
  const items = shares.map(({ topic: number, share }, rank) => {
    const topic = byNumber.get(number);
    if (!topic || !(chosen.includes(topic) || (rank < SHOWN && share >= LEAST_SHARE))) return null;
    const amount = html("span", { class: "number" }, percent(share));
    return html(
      "li",
      { class: "bar", style: `--part:${100 * share}%;--colour:${colourIn(shares, number)}` },
      topicLink(topic, {}, colourIn(shares, number)),
      amount,
    );
  });
  return shares.length > 0 ? html("ul", { class: "mixture" }, items) : note("It has no words that the model counts.");
}

/** @param {Whole} whole @param {Topic[]} chosen */
function text({ passages, shares, problem }, chosen) {
  const parts = passages.map((one) => passage(one, chosen, colourIn(shares, one.topic)));
  const words = address().get("words");
  const own = parts.filter((part) => part.matches(words ? ":has(mark)" : ".chosen"));
  let next = 0;
  function onclick() {
    own[next].scrollIntoView({ block: "center" });
    own[next].focus({ preventScroll: true });
    next = (next + 1) % own.length;
  }
  const subject = chosen.length > 1 ? "these topics" : chosen[0] && `topic ${chosen[0].number}`;
  const sought = words ? "a word that you searched for" : subject;
  return html(
    "section",
    { id: "text" },
    html("h3", {}, isLive ? "Text" : "Excerpts"),
    problem && html("p", { class: "problem" }, problem),
    !isLive && parts.length === 0 && html("p", {}, "This file holds none of this document's text."),
    needsWorkbench("read the whole document"),
    isLive &&
      parts.length > 1 &&
      html(
        "div",
        { class: "guide" },
        note(
          "Each passage is headed by its main topic. ",
          sought && `${own.length} of ${parts.length} ${own.length === 1 ? "has" : "have"} ${sought}.`,
        ),
        own.length > 0 && html("button", { class: "small on-screen", onclick }, "Go to the next of them"),
      ),
    parts,
  );
}

/** @param {Passage} passage @param {Topic[]} chosen @param {string} colour */
function passage({ text, topic: number, share }, chosen, colour) {
  const topic = byNumber.get(number ?? -1);
  const isChosen = topic !== undefined && chosen.includes(topic);
  return html(
    "div",
    {
      class: isChosen ? "passage chosen" : "passage",
      tabindex: -1,
      style: topic && `--colour:${colour}`,
    },
    topic &&
      html(
        "p",
        { class: "about" },
        topicLink(topic, {}, colour),
        share !== null && ` · ${percent(share)} of the passage`,
      ),
    html("p", { class: "words", dir: "auto" }, withMarks(text.trim(), markedWords(isChosen ? [topic] : []))),
  );
}
