// How the results were made, and how far to trust them.

import { data, topics } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { UNSTABLE } from "report/labels.js";

/** @returns {View} */
export function methodView() {
  const hasStability = topics.some(({ stability }) => stability !== null);
  const cautions = [
    "Topics are found from the texts alone. Dates and groups play no part, and are only used to add up the results.",
    "A topic is a pattern of words, which may reflect a style, a source or a formula as well as a " +
      "subject. Read its documents before you name it.",
    "Every document counts the same in a share, however long it is.",
    `${data.unit} If that is wrong for your documents, name their unit with --cluster.`,
    hasStability
      ? `A topic with a stability near 1 is found again in resampled documents. One below ${UNSTABLE} often is not, and is marked as unstable.`
      : "Stability has not been computed. It says which topics would be found again in resampled " +
        "documents: fit with --stability 5.",
  ];
  const content = [
    heading("How this was made"),
    section(
      "Methods",
      note("In words that can go into a paper."),
      html(
        "div",
        { id: "method", class: "prose" },
        data.method.map((words) => html("p", {}, words)),
      ),
    ),
    section("To reproduce it", script()),
    section(
      "Before you draw conclusions",
      html(
        "ul",
        { class: "prose" },
        cautions.map((words) => html("li", {}, words)),
      ),
    ),
  ];
  return { title: "Method", content };
}

function script() {
  if (!data.script) return [note("This model was saved without its options. Fit it again to get its command.")];
  const advice = {
    sh: "Run this where the files that it names are. It writes the same results to a new folder.",
    python: "Run this in Python. A variable stands for what was given as an object, such as a data frame.",
  };
  return [note(advice[data.script.language]), html("pre", { id: "script" }, data.script.text)];
}
