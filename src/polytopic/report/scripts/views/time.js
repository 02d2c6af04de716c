// When: what rose and what fell, and any topics side by side.

import { address, change, numbersIn } from "report/address.js";
import { once } from "report/clicks.js";
import { bySize, numbered, topics } from "report/data.js";
import { heading, html, note, section } from "report/dom.js";
import { COLOURS, titleOf, topicLink } from "report/labels.js";
import { table } from "report/table.js";
import { compare, comparison } from "report/views/comparison.js";
import { periodColumns } from "report/views/topics.js";
import { trendFigure, trendOf } from "report/views/trend.js";

/** @param {Time} time @returns {View} */
export function timeView(time) {
  const { eras } = time;
  const last = eras.sizes.length - 1;
  const shown = address().has("topics") ? numbered(numbersIn(address().get("topics"))) : mostChanged(eras);
  const content = [
    heading("How the topics changed"),
    section(
      "Topics side by side",
      picker(shown),
      shown.length ? trendFigure(time, shown, "Topics side by side") : html("p", {}, "Add a topic to draw it."),
    ),
    last > 0 &&
      section(
        "What rose, and what fell",
        note(`The documents are divided by date into ${last + 1} stretches, as equal in number as their dates allow.`),
        comparison(eras, { usual: [last, 0], order: [...eras.sizes.keys()] }),
      ),
    section(
      "Every topic, in the order of its peak",
      note(
        "Each small chart has its own scale. The peak is its highest point, among those with enough documents to ",
        "tell. A topic is born when it sets in after being all but absent.",
      ),
      table(
        "Peaks and births",
        topics,
        [
          { name: "Topic", value: titleOf, show: (topic) => topicLink(topic) },
          { name: "Trend", show: (topic) => html("div", { class: "long" }, trendOf(topic)) },
          ...periodColumns(false),
        ],
        { by: "Peak", rising: true },
      ),
    ),
  ];
  return { title: "Time", content };
}

/** @param {Compared} eras */
function mostChanged(eras) {
  const ranked = compare(eras, eras.sizes.length - 1, 0).map(({ topic }) => topic);
  return ranked.length > 3 ? [...ranked.slice(0, 2), ...ranked.slice(-2)] : bySize.slice(0, 4);
}

/** @param {Topic[]} shown */
function picker(shown) {
  /** @param {Topic[]} chosen */
  const show = (chosen) => change({ topics: chosen.map(({ number }) => number).join(",") });
  const chips = shown.map((topic, place) => {
    const onclick = once(() => {
      select.focus();
      show(shown.filter((other) => other !== topic));
    });
    const style = `--colour:${COLOURS[place % COLOURS.length]}`;
    return html("button", { class: "chip", style, "aria-label": `Remove ${titleOf(topic)}`, onclick }, titleOf(topic));
  });
  const offered = topics.filter((topic) => !shown.includes(topic));
  const options = offered.map((topic) => html("option", { value: topic.number }, titleOf(topic)));
  const select = html("select", { id: "added", "aria-label": "Topic to add" }, options);
  // Arrow keys change a closed list at every step, so the choice needs a button.
  const add = html(
    "button",
    { id: "add", onclick: once(() => show([...shown, ...numbered(numbersIn(select.value))])) },
    "Add",
  );
  return html("div", { class: "controls on-screen" }, chips, html("span", { class: "control" }, select, add));
}
