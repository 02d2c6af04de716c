// The edits so far: in the workbench those of the model, and in the file those that wait for `polytopic edit`.

import { once } from "report/clicks.js";
import { data, numbered } from "report/data.js";
import { heading, html, note, section, separated } from "report/dom.js";
import { download } from "report/download.js";
import { areKept, forDownload, mergeWith, waiting, write } from "report/edits.js";
import { nameOf, topicLink } from "report/labels.js";
import { needsWorkbench } from "report/source.js";
import { undoButton } from "report/views/editor.js";

export const unkept = () =>
  !areKept && "This browser does not keep them when the page is closed, so download them first. ";

/** @returns {View} */
export function editsView() {
  const isEmpty = (data.live?.steps ?? waiting()).length === 0;
  const none = html("p", {}, "There are none yet. Open a topic, and type a name or the topics to merge it with.");
  return {
    title: "Your edits",
    content: [heading("Your edits"), isEmpty ? none : data.live ? made(data.live) : typed()],
  };
}

/** @param {Live} live */
function made({ steps, folder }) {
  const items = steps.map((step, place) => html("li", {}, step, " ", place === steps.length - 1 && undoButton("undo")));
  return section(
    "Made so far",
    note(
      folder === null ? "They are in Python's memory until you call save. " : `Each is saved in ${folder} at once. `,
      "The latest comes first, and Undo takes it back.",
    ),
    html("ol", { class: "steps", reversed: true }, items.toReversed()),
  );
}

function typed() {
  const onclick = () => download("edits.json", "application/json", `${JSON.stringify(forDownload(), null, 2)}\n`);
  return section(
    "Waiting to be applied",
    html("ul", { class: "plain" }, waiting().map(item)),
    note("They are in this browser only, and the figures do not reflect merges yet. ", unkept()),
    html("p", {}, html("button", { onclick }, "Download edits.json")),
    html("p", {}, "Then run this, with the folder of the results in place of DIR. It writes the report anew."),
    html("pre", {}, "polytopic edit DIR --from edits.json"),
    needsWorkbench("have each edit applied as you make it"),
  );
}

/** @param {import("report/edits.js").Typed} edit */
function item({ kind, topics, text }) {
  const members = numbered(topics);
  const links = members.map((topic) => topicLink(topic));
  const names = [...new Set(members.flatMap((topic) => nameOf(topic) ?? []))];
  const what =
    kind === "merge"
      ? ["Merge ", separated(links, " + "), names.length > 0 && `, to be called “${names.join(" + ")}”`]
      : text === null
        ? [`Clear the ${kind} of `, links]
        : [kind === "name" ? "Name " : "Describe ", links, kind === "description" && ` as “${text}”`];
  function remove() {
    if (kind === "merge") mergeWith(members[0], []);
    else write(members[0], kind, members[0][kind] ?? "");
    dispatchEvent(new Event("changed"));
  }
  const label = `Remove the ${kind} of topic ${members[0].number}`;
  return html(
    "li",
    {},
    what,
    " ",
    html("button", { class: "small", "aria-label": label, onclick: once(remove) }, "Remove"),
  );
}
