// Type names and merges while reading, and take them to `polytopic edit`.

import { numbersIn } from "report/address.js";
import { byNumber, numbered } from "report/data.js";
import { heading, html, note, replace, section, separated } from "report/dom.js";
import { download } from "report/download.js";
import { areKept, countEdits, edits, mergeWith, partnersOf, rename } from "report/edits.js";
import { nameOf, topicLink } from "report/labels.js";

const unkept = () => !areKept && "This browser does not keep them when the page is closed, so download them first. ";

/** @param {Topic} topic @param {() => void} renamed */
export function editor(topic, renamed) {
  const status = html("p", { class: "quiet", role: "status" });
  const name = html("input", { id: "name", value: nameOf(topic), placeholder: topic.label, autocomplete: "off" });
  const merge = html("input", {
    id: "merge",
    value: partnersOf(topic).join(", "),
    placeholder: "numbers",
    autocomplete: "off",
  });

  function report() {
    const unknown = numbersIn(merge.value).filter((number) => !byNumber.has(number));
    const partners = numbered(partnersOf(topic)).map((other) => topicLink(other));
    const isEdited = partners.length > 0 || topic.number in edits.names;
    replace(
      status,
      /\p{L}/u.test(merge.value) && "Give the topics' numbers, such as 4, 7. ",
      unknown.length > 0 && `There is no topic ${unknown.join(" or ")}. `,
      partners.length > 0 && ["To be merged with ", separated(partners), ". "],
      isEdited && [html("a", { href: "#view=edits" }, "Apply your edits to the model"), ". ", unkept()],
    );
  }
  name.addEventListener("input", () => {
    rename(topic, name.value);
    renamed();
    report();
  });
  // Each keystroke starts from the same merges, or the 1 of "12" would swallow the merge of topic 1.
  let before = edits.merges;
  merge.addEventListener("focus", () => {
    before = edits.merges;
  });
  merge.addEventListener("input", () => {
    mergeWith(topic, numbersIn(merge.value), before);
    report();
  });
  report();
  return html(
    "div",
    { class: "editor controls on-screen" },
    html("span", { class: "control" }, html("label", { for: "name" }, "Your name for it"), name),
    html("span", { class: "control" }, html("label", { for: "merge" }, "Merge with topics"), merge),
    status,
  );
}

/** @param {() => void} redraw @returns {View} */
export function editsView(redraw) {
  /** @param {Child} what @param {string} label @param {() => void} undo */
  function item(what, label, undo) {
    const onclick = () => {
      undo();
      redraw();
    };
    return html(
      "li",
      {},
      what,
      " ",
      html("button", { class: "small", "aria-label": `Remove ${label}`, onclick }, "Remove"),
    );
  }
  const names = numbered(Object.keys(edits.names).map(Number)).map((topic) =>
    item(["Name ", topicLink(topic)], `the name of topic ${topic.number}`, () => rename(topic, "")),
  );
  const merges = edits.merges.map(numbered).map((members) => {
    const links = separated(
      members.map((topic) => topicLink(topic)),
      " + ",
    );
    return item(["Merge ", links], `the merge of topic ${members[0].number}`, () => mergeWith(members[0], []));
  });
  const onclick = () => download("edits.json", "application/json", `${JSON.stringify(edits, null, 2)}\n`);
  const content = [
    heading("Your names and merges"),
    countEdits() === 0
      ? html("p", {}, "There are none yet. Open a topic, and type a name or the topics to merge it with.")
      : section(
          "Waiting to be applied",
          html("ul", { class: "plain" }, names, merges),
          note("They are in this browser only, and the figures do not reflect merges yet. ", unkept()),
          html("p", {}, html("button", { onclick }, "Download edits.json")),
          html("p", {}, "Then run this, with the folder of the results in place of DIR. It writes the report anew."),
          html("pre", {}, "polytopic edit DIR --from edits.json"),
        ),
  ];
  return { title: "Your edits", content };
}
