// Find the model's words in a query or an excerpt, as `polytopic.text` does. A test holds the two to the same answers.

import { data } from "report/data.js";

/** @typedef {{text: string, start: number, end: number, column: number | undefined}} Term */

const { words, totals, forms, leftOut } = data.vocabulary;
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}\\u00ad\\u200c\\u200d])`;
// A run of letters, or any other single character. A word or a phrase is one or more of these.
const PIECE = new RegExp(`${LETTER}+|\\S`, "gu");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const CLITIC = /^['’‘ʼ´`](?:s|re|ve|ll|d|m)$/i;
const [MOST_PIECES, SHORTEST_PART] = [12, 3];

/** What the spellings of a word or a phrase share. Spaces stay, since "a part" is not "apart". @param {string} text */
const folded = (text) =>
  text
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replace(/[’‘ʼ´`]/g, "'")
    .replace(/[\u00ad\u0640]|\u200c|\u200d|\u0307|[\u0591-\u05bd\u064b-\u0652]/g, "")
    .replaceAll("\u2010", "-")
    .replace(/[_\s]+/g, " ");

/** For a reader who leaves out accents or hyphens. @param {string} key */
const loose = (key) => key.normalize("NFD").replace(/[\u0300-\u036f]|[- ]/g, "");

const commonestFirst = words.map((_, column) => column).sort((a, b) => totals[b] - totals[a]);
const keys = words.map((word) => ` ${folded(word).replaceAll("-", " ")} `);
const exact = new Map(forms.map(([form, column]) => [folded(form), column]));
for (const column of commonestFirst.toReversed()) exact.set(folded(words[column]), column);
const approximate = new Map([...exact].map(([key, column]) => [loose(key), column]));
const unwanted = new Set(leftOut.map(folded));

/** Whether the text rules leave this word out on purpose. @param {string} word */
export const isLeftOut = (word) => unwanted.has(folded(word));

/** The columns of the commonest words and phrases with a word that begins so. @param {string} start */
export function completions(start) {
  const key = ` ${folded(start)}`;
  return commonestFirst.filter((column) => keys[column].includes(key)).slice(0, 8);
}

/**
 * The commonest phrase with this word, which may never occur outside it. A letter or a number says too little: the D of
 * "vitamin D" is not that of "3-d".
 * @param {string} word
 */
export function phraseWith(word) {
  const key = folded(word);
  if (unwanted.has(key) || (key.match(/\p{L}/gu)?.length ?? 0) < (IS_UNSPACED.test(key) ? 2 : SHORTEST_PART)) return;
  return commonestFirst.find((column) => keys[column].includes(` ${key} `));
}

/** The text's words in order, with the longest phrase wherever there is a choice. @param {string} text */
export function termsOf(text) {
  const pieces = [...text.matchAll(PIECE)].map(({ 0: piece, index }) => ({ start: index, end: index + piece.length }));
  /** @type {Term[]} */
  const terms = [];
  for (let first = 0, count = 1; first < pieces.length; first += count) {
    const { start } = pieces[first];
    const spans = pieces.slice(first, first + MOST_PIECES).map(({ end }) => text.slice(start, end));
    count = spans.findLastIndex((span) => columnOf(span) !== undefined) + 1;
    const isKnown = count > 0;
    // An ending such as 's is passed over whole, and so is a stop word such as "don't".
    count ||= CLITIC.test(spans[1]) ? 2 : isLeftOut(spans[2] ?? "") ? 3 : 1;
    const span = spans[count - 1];
    const last = terms.at(-1);
    if (!isKnown && last?.end === start && last.column === undefined && IS_UNSPACED.test(span)) {
      Object.assign(last, { text: last.text + span, end: start + span.length });
    } else if (isKnown || /^[\p{L}\p{N}]/u.test(span)) {
      terms.push({ text: span, start, end: start + span.length, column: columnOf(span) });
    }
  }
  return terms;
}

/** @param {string} span */
function columnOf(span) {
  const key = folded(span);
  const mayGuess = !/\s/.test(span) && !/^[- ]|[- ]$/.test(key) && !unwanted.has(key);
  return exact.get(key) ?? (mayGuess ? approximate.get(loose(key)) : undefined);
}
