// The names and merges that a reader has typed. The browser keeps them, in the form that `polytopic edit --from` reads.

import { byNumber, data } from "report/data.js";

const KEY = `polytopic:${data.key}`;

/** @type {{names: Record<string, string>, merges: number[][]}} */
export const edits = { names: {}, merges: [] };

/** False where the browser gives local files no storage. */
export let areKept = true;

export const countEdits = () => Object.keys(edits.names).length + edits.merges.length;

/** A blank name gives the topic back the one that it has in the model. @param {Topic} topic @param {string} name */
export function rename(topic, name) {
  const tidy = name.trim().replace(/\s+/g, " ");
  if (tidy && tidy !== topic.name) edits.names[topic.number] = tidy;
  else delete edits.names[topic.number];
  store();
}

/** The other topics of this one's merge. @param {Topic} topic */
export const partnersOf = ({ number }) =>
  edits.merges.find((merge) => merge.includes(number))?.filter((other) => other !== number) ?? [];

/**
 * Replace the topic's merge. A partner brings along the topics that it is already to be merged with.
 * @param {Topic} topic @param {number[]} partners @param {number[][]} merges The merges to start from.
 */
export function mergeWith({ number }, partners, merges = edits.merges) {
  const others = merges.filter((merge) => !merge.includes(number));
  const joining = others.filter((merge) => merge.some((member) => partners.includes(member)));
  const members = [...new Set([number, ...partners, ...joining.flat()])].filter((member) => byNumber.has(member));
  edits.merges = others.filter((merge) => !joining.includes(merge));
  if (members.length > 1) edits.merges.push(members.sort((a, b) => a - b));
  store();
}

function store() {
  try {
    localStorage.setItem(KEY, JSON.stringify(edits));
  } catch {
    areKept = false;
  }
  dispatchEvent(new Event("edited"));
}

function restore() {
  try {
    Object.assign(edits, JSON.parse(localStorage.getItem(KEY) ?? "{}"));
  } catch {
    areKept = false;
  }
}

restore();
// Another tab with this report would otherwise overwrite what was typed here.
addEventListener("storage", restore);
