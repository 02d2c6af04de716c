// The page's data, and ways to look things up in it.

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const { topics, time, groups } = data;
export const bySize = topics.toSorted((a, b) => b.share - a.share);
export const byNumber = new Map(topics.map((topic) => [topic.number, topic]));

const PARTS = 100_000;
const rowOf = new Map(topics.map((topic, row) => [topic, row]));

/** The topics with these numbers. Numbers of no topic are skipped. @param {number[]} numbers */
export const numbered = (numbers) => numbers.flatMap((number) => byNumber.get(number) ?? []);

/** @param {number} column */
export const wordAt = (column) => data.vocabulary.words[column];

/**
 * A topic's average share in one of the sets, or null if it was not measured there.
 * @param {Sets} sets @param {Topic} topic @param {number} place @returns {Estimate | null}
 */
export function shareIn(sets, topic, place) {
  const row = rowOf.get(topic) ?? -1;
  const [value, low, high] = [sets.shares[row][place], sets.lows[row][place], sets.highs[row][place]];
  if (value === null || low === null || high === null) return null;
  return { value: value / PARTS, low: low / PARTS, high: high / PARTS };
}

/** @param {Sets} sets @param {Topic} topic */
export const sharesIn = (sets, topic) => sets.sizes.map((_, place) => shareIn(sets, topic, place));

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
