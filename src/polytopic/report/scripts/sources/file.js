// Documents as the report's own file holds them: a few for each topic, with excerpts in place of texts.

import { data, groups, sum } from "report/data.js";
import { keysOf } from "report/marks.js";

/** @param {number} row */
export const heldAt = (row) => data.documents.find((one) => one.row === row);

/** @param {DocumentQuery} selection @returns {Promise<Listing>} */
export async function listDocuments({ topics, first, step, group, words, exactly, containing, offset, limit }) {
  const wanted = keysOf(words);
  /** @param {Held} held @param {string} name */
  const cell = ({ cells }, name) => cells[data.fields.indexOf(name)] ?? "";
  /** @param {Held} held */
  function hasWords(held) {
    const own = keysOf([titleOf(held), ...excerptsOf(held).map(({ text }) => text)].join("\n"));
    return wanted.every((key) => own.includes(key));
  }
  /** @param {Held} held */
  const weight = ({ shares }) => sum(topics.map((topic) => shares[topic] ?? 0));
  const found = data.documents
    .filter(({ shares }) => topics.length === 0 || topics.some((topic) => topic in shares))
    .filter(({ period }) => first === null || (period !== null && period >= first && period < first + step))
    .filter((held) => group === null || groups?.labels[held.group] === group)
    .filter((held) => exactly.every(([name, value]) => cell(held, name) === value))
    .filter((held) => containing.every(([name, part]) => cell(held, name).toLowerCase().includes(part.toLowerCase())))
    .filter((held) => wanted.length === 0 || hasWords(held))
    .sort((a, b) => weight(b) - weight(a));
  return { total: found.length, documents: found.slice(offset, offset + limit).map((held) => listed(held, topics)) };
}

/** @param {number} row @returns {Promise<Whole>} */
export async function readDocument(row) {
  const held = heldAt(row);
  if (!held) throw new Error("This file does not hold that document. The workbench opens any: polytopic serve DIR.");
  const fields = data.fields.map((name, field) => /** @type {[string, string]} */ ([name, held.cells[field]]));
  return { ...listed(held, []), fields, shares: sharesOf(held), passages: excerptsOf(held), similar: [] };
}

/** @returns {Promise<Filter[]>} */
export async function filters() {
  const { period, group } = data.roles;
  return data.fields.flatMap((name, field) => {
    if ([0, period, group].includes(field)) return [];
    const values = [...new Set(data.documents.map(({ cells }) => cells[field]))].sort();
    return { name, values: values.length <= data.documents.length / 2 ? values.map((value) => ({ value })) : null };
  });
}

/**
 * The file lacks a document's small shares, so it gives the largest among the topics, and not their sum.
 * @param {Held} held @param {number[]} topics @returns {Listed}
 */
function listed(held, topics) {
  const { row, cells } = held;
  const main = sharesOf(held).find(({ topic }) => topics.length === 0 || topics.includes(topic));
  const excerpts = excerptsOf(held);
  return {
    row,
    id: cells[0],
    title: titleOf(held),
    period: cells[data.roles.period ?? -1] ?? "",
    group: cells[data.roles.group ?? -1] ?? "",
    topic: main?.topic ?? null,
    share: main?.share ?? null,
    excerpt: (excerpts.find(({ topic }) => topic === main?.topic) ?? excerpts[0])?.text ?? "",
  };
}

/** @param {Held} held */
const titleOf = ({ cells }) => cells[data.roles.title ?? -1] ?? "";

/** @param {Held} held */
const sharesOf = ({ shares }) =>
  Object.entries(shares)
    .map(([topic, share]) => ({ topic: Number(topic), share }))
    .sort((a, b) => b.share - a.share);

/** @param {Held} held @returns {Passage[]} */
const excerptsOf = ({ row }) =>
  Object.entries(data.examples).flatMap(([topic, own]) =>
    own.filter((one) => one.row === row && one.text).map(({ text }) => ({ text, topic: Number(topic), share: null })),
  );
