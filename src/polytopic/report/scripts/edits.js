// The edits that a reader has typed into the file. The browser keeps each until `polytopic edit --from` has applied it.

import { byNumber, data, successorOf } from "report/data.js";

/**
 * An edit is done once the model has applied one of the `downloads` that held it, even if that is undone later.
 * `overrules` lists the downloads that held an earlier text in its place.
 * @typedef {object} Typed
 * @property {"name" | "description" | "merge"} kind
 * @property {number[]} topics
 * @property {string | null} text
 * @property {string[]} downloads
 * @property {string[]} overrules
 */

const KEY = `polytopic:edits:${data.key}`;

/** @type {Typed[]} */
let typed = [];

/** False where the browser gives local files no storage. */
export let areKept = true;

/** @param {Typed} edit */
function wouldChange({ kind, topics, text }) {
  const present = topics.flatMap((number) => byNumber.get(number) ?? []);
  return kind === "merge" ? present.length > 1 : present.some((topic) => topic[kind] !== text);
}

/** @param {Typed["kind"]} [kind] */
export const waiting = (kind) => typed.filter((edit) => (kind ?? edit.kind) === edit.kind && wouldChange(edit));

/** @param {Topic} topic @param {Typed["kind"]} kind */
const typedFor = ({ number }, kind) => typed.find((edit) => edit.kind === kind && edit.topics.includes(number));

/** As it was typed, or else as the model has it. @param {Topic} topic @param {"name" | "description"} kind */
export const textOf = (topic, kind) => (typedFor(topic, kind) ?? { text: topic[kind] }).text;

/** A blank text clears the model's own. @param {Topic} topic @param {"name" | "description"} kind @param {string} text */
export function write(topic, kind, text) {
  const earlier = typedFor(topic, kind);
  const overrules = earlier ? [...earlier.overrules, ...earlier.downloads] : [];
  const edit = { kind, topics: [topic.number], text: tidy(text) || null, downloads: [], overrules };
  store([...typed.filter((other) => other !== earlier), edit]);
}

/** @param {string} text */
export const tidy = (text) => text.trim().replace(/\s+/g, " ");

/** The other topics of this one's merge. @param {Topic} topic */
export const partnersOf = (topic) => typedFor(topic, "merge")?.topics.filter((other) => other !== topic.number) ?? [];

/**
 * Replace the topic's merge. A partner brings along the topics that it is already to be merged with.
 * @param {Topic} topic @param {number[]} partners @param {Typed[]} merges The merges to start from.
 */
export function mergeWith({ number }, partners, merges = waiting("merge")) {
  const others = merges.filter(({ topics }) => !topics.includes(number));
  const joining = others.filter(({ topics }) => topics.some((member) => partners.includes(member)));
  const members = new Set([number, ...partners, ...joining.flatMap(({ topics }) => topics)]);
  const topics = [...members].filter((member) => byNumber.has(member)).sort((a, b) => a - b);
  store([
    ...typed.filter(({ kind }) => kind !== "merge"),
    ...others.filter((merge) => !joining.includes(merge)),
    { kind: "merge", topics, text: null, downloads: [], overrules: [] },
  ]);
}

/** The content of a new `edits.json`. */
export function forDownload() {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  /** @param {Typed["kind"]} kind */
  const texts = (kind) => Object.fromEntries(waiting(kind).map(({ topics, text }) => [topics[0], text]));
  const merges = waiting("merge").map(({ topics }) => topics.filter((number) => byNumber.has(number)));
  for (const edit of waiting()) edit.downloads.push(id);
  store(typed);
  return { model: data.key, id, names: texts("name"), descriptions: texts("description"), merges };
}

/** An edit that changes nothing here is still needed if a download may yet change it, or if its topic may come back. */
const isNeeded = (/** @type {Typed} */ edit) =>
  wouldChange(edit) || edit.overrules.some((id) => !data.applied.includes(id)) || !byNumber.has(edit.topics[0]);

/** @param {Typed[]} edits */
function store(edits) {
  typed = edits.filter(isNeeded);
  try {
    localStorage.setItem(KEY, JSON.stringify(typed));
  } catch {
    areKept = false;
  }
  dispatchEvent(new Event("edited"));
}

/** Without those that are done. The others follow their topics into merges, in which texts are joined. */
function restore() {
  /** @type {Typed[]} */
  let stored = [];
  try {
    stored = JSON.parse(localStorage.getItem(KEY) ?? "[]");
  } catch {
    areKept = false;
  }
  typed = [];
  for (const edit of stored.filter(({ downloads }) => !downloads.some((id) => data.applied.includes(id)))) {
    const topics = [...new Set(edit.topics.map(successorOf))];
    const twin = typed.find((other) => other.kind === edit.kind && String(other.topics) === String(topics));
    if (twin) twin.text = [twin.text, edit.text].filter(Boolean).join(" + ") || null;
    else typed.push({ ...edit, topics });
  }
  return stored.length > 0;
}

if (!data.live) {
  if (restore()) store(typed);
  // Another tab with this report would otherwise overwrite what was typed here.
  addEventListener("storage", () => {
    restore();
    dispatchEvent(new Event("edited"));
  });
}
