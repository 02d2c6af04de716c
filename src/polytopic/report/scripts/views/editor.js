// The controls that change a topic. The workbench saves each change, and the file keeps it in the browser.

import { linkTo, numbersIn } from "report/address.js";
import { once } from "report/clicks.js";
import { byNumber, data, numbered, successorOf, topics } from "report/data.js";
import { html, replace, separated } from "report/dom.js";
import { mergeWith, partnersOf, textOf, tidy, waiting, write } from "report/edits.js";
import { nameOf, topicLink } from "report/labels.js";
import { notify, notSaved } from "report/notice.js";
import { isLive, needsWorkbench } from "report/source.js";
import { edit } from "report/sources/server.js";
import { unkept } from "report/views/edits.js";

/** Whether a change of the topics is under way. */
let isBusy = false;

/** @param {Topic} topic @param {(name: string | null) => void} renamed */
export function editor(topic, renamed) {
  const status = html("p", { class: "quiet", role: "status" });
  const name = html("input", { id: "name", placeholder: topic.label, autocomplete: "off", dir: "auto" });
  const description = html("input", { id: "description", placeholder: "What belongs in it", autocomplete: "off" });
  const merge = html("input", { id: "merge", placeholder: "numbers", autocomplete: "off" });
  name.defaultValue = tidy(nameOf(topic) ?? "");
  description.defaultValue = tidy(textOf(topic, "description") ?? "");
  merge.defaultValue = partnersOf(topic).join(", ");
  const typedPartners = () => numbersIn(merge.value).map(successorOf);

  function report() {
    const unknown = typedPartners().filter((number) => !byNumber.has(number));
    const partners = numbered(isLive ? typedPartners() : partnersOf(topic)).filter(
      (one) => one.number !== topic.number,
    );
    const isEdited = waiting().some(({ topics }) => topics.includes(topic.number));
    replace(
      status,
      /\p{L}/u.test(merge.value) && "Give the topics' numbers, such as 4, 7. ",
      unknown.length > 0 && `There is no topic ${unknown.join(" or ")}. `,
      partners.length > 0 && ["To be merged with ", separated(partners.map((other) => topicLink(other))), ". "],
      isEdited && [html("a", { href: "#view=edits" }, "Apply your edits to the model"), ". ", unkept()],
    );
  }

  for (const [kind, field] of /** @type {const} */ ([
    ["name", name],
    ["description", description],
  ])) {
    if (isLive) {
      // A field also loses the focus when its view is drawn anew, perhaps in the middle of a word.
      field.addEventListener("blur", () => field.closest("[aria-busy]") ?? saveText(topic, kind, field));
      field.addEventListener(
        "keydown",
        ({ key, isComposing }) => key === "Enter" && !isComposing && saveText(topic, kind, field),
      );
    } else field.addEventListener("input", () => write(topic, kind, field.value));
  }
  name.addEventListener("input", () => renamed(tidy(name.value) || null));
  if (!isLive) {
    // Each keystroke starts from the same merges, or the 1 of "12" would swallow the merge of topic 1.
    let before = waiting("merge");
    merge.addEventListener("focus", () => {
      before = waiting("merge");
    });
    merge.addEventListener("input", () => mergeWith(topic, typedPartners(), before));
  }
  report();

  const merging = labelled("Merge with topics", merge);
  const merged = () => reshape({ merges: [[topic.number, ...typedPartners()]] }, topic);
  return html(
    "div",
    { class: "editor on-screen", oninput: report },
    html("div", { class: "controls" }, labelled("Your name for it", name), labelled("Description", description)),
    html("div", { class: "controls" }, isLive ? [action("Merge", merged, merging), reshaping(topic)] : merging, status),
    needsWorkbench("split or drop a topic, add keywords, or see a merge at once"),
  );
}

/** @param {Topic} topic */
function reshaping(topic) {
  const { number } = topic;
  const parts = html("input", { id: "parts", type: "number", min: 2, max: 20, value: 2, required: true });
  const words = keywordField("keywords");
  const split = () => reshape({ splits: { [number]: parts.valueAsNumber } }, topic);
  const guided = () => reshape({ keywords: [[number, keywordsIn(words)]] }, topic);
  return [
    action("Split", split, labelled("Parts", parts)),
    action("Add keywords", guided, labelled("Keywords", words)),
    topics.length > 1 && action("Drop", () => reshape({ drops: [number] }, topic)),
  ];
}

/** Controls that add a topic to the model, about some keywords. */
export function newTopic() {
  const name = html("input", { id: "new-name", required: true, autocomplete: "off", dir: "auto" });
  const words = keywordField("new-keywords");
  const add = () => reshape({ keywords: [[name.value, keywordsIn(words)]] });
  return action("Add the topic", add, labelled("Name", name), labelled("Keywords", words));
}

/** @param {string} id */
export const undoButton = (id) => html("button", { id, onclick: once(() => reshape({ undo: true })) }, "Undo");

/** @param {string} id */
const keywordField = (id) =>
  html("input", { id, placeholder: "oil, solar power", required: true, autocomplete: "off" });

/** Commas separate phrases. Without any, each word is a keyword. @param {HTMLInputElement} field */
const keywordsIn = ({ value }) =>
  value
    .split(/[,;，、]/.test(value) ? /[,;，、]/ : /\s/)
    .map(tidy)
    .filter(Boolean);

/** @param {string} label @param {HTMLInputElement} field */
export const labelled = (label, field) =>
  html("span", { class: "control" }, html("label", { for: field.id }, label), field);

/** Some fields with a button, which Enter in any of them presses. @param {string} label @param {() => unknown} act @param {Child[]} fields */
export function action(label, act, ...fields) {
  const id = `do-${label.toLowerCase().replaceAll(" ", "-")}`;
  /** @type {HTMLButtonElement} */
  const button = html("button", { id, onclick: once(() => button.form?.checkValidity() && act()) }, label);
  return html("form", { class: "action", onsubmit: (event) => event.preventDefault() }, fields, button);
}

/**
 * The view is drawn anew only if something else has changed too, since the reader may be in the middle of a click.
 * @param {Topic} topic @param {"name" | "description"} kind @param {HTMLInputElement} field
 */
async function saveText({ number }, kind, field) {
  const [text, earlier] = [field.value, field.defaultValue];
  field.defaultValue = text;
  if (tidy(text) === tidy(earlier)) return;
  const others = () => JSON.stringify(topics.map((one) => (one.number === number ? { ...one, [kind]: null } : one)));
  const before = others();
  try {
    saved(await edit({ [`${kind}s`]: { [number]: tidy(text) || null } }));
    dispatchEvent(new Event(field.isConnected && others() === before ? "edited" : "changed"));
  } catch (error) {
    Object.assign(field, { defaultValue: earlier, value: field.value });
    notSaved(error);
  }
}

/** Change the topics, and show what has become of the one in view. @param {EditRequest} request @param {Topic} [topic] */
async function reshape(request, topic) {
  if (isBusy) return;
  isBusy = true;
  const known = new Set(byNumber.keys());
  notify("Working…");
  try {
    const warnings = await edit(request);
    const added = request.undo ? [] : topics.filter(({ number }) => !known.has(number));
    saved([...warnings, added.length > 0 && ["New: ", separated(added.map((one) => topicLink(one)))]], request.undo);
    for (const form of document.querySelectorAll("main form")) /** @type {HTMLFormElement} */ (form).reset();
    if (topic && !byNumber.has(topic.number)) {
      const heir = successorOf(topic.number);
      history.replaceState(history.state, "", linkTo(byNumber.has(heir) ? { topic: heir } : { view: "topics" }));
    }
    dispatchEvent(new Event("changed"));
  } catch (error) {
    notSaved(error);
  } finally {
    isBusy = false;
  }
}

/** @param {Child[]} remarks */
function saved(remarks, isUndone = false) {
  const { steps = [], folder = null } = data.live ?? {};
  const kept = folder === null ? "It is in Python's memory until you call save." : "Saved.";
  const what = isUndone ? "The last edit is undone." : steps.at(-1);
  notify(separated([what, kept, ...remarks].filter(Boolean), " "), !isUndone && undoButton("undo-last"));
}
