// The page's data, and ways to look things up in it. An edit in the workbench replaces it, so keep no copy of it.

export const OTHERS = -1;

const PARTS = 100_000;

/** @type {Data} */
export let data = JSON.parse(document.getElementById("data")?.textContent ?? "");
export let { topics, time, groups } = data;
export let { bySize, byNumber, rowOf } = indexes();

/** @param {Data} newer */
export function replaceData(newer) {
  data = newer;
  ({ topics, time, groups } = data);
  ({ bySize, byNumber, rowOf } = indexes());
  dispatchEvent(new Event("replaced"));
}

function indexes() {
  return {
    bySize: topics.toSorted((a, b) => b.share - a.share),
    byNumber: new Map(topics.map((topic) => [topic.number, topic])),
    rowOf: new Map(topics.map((topic, row) => [topic.number, row])),
  };
}

/** The topics that have these numbers, or have taken them in. Other numbers are skipped. @param {number[]} numbers */
export const numbered = (numbers) => [...new Set(numbers.map(successorOf))].flatMap((one) => byNumber.get(one) ?? []);

/** The topic that this one has been merged into, or else itself. @param {number} number */
export const successorOf = (number) => data.successors[number] ?? number;

/** @param {number} column */
export const wordAt = (column) => data.vocabulary.words[column];

/**
 * A topic's average share in one of the sets, or null if it was not measured there.
 * @param {Sets} sets @param {Topic} topic @param {number} place @returns {Estimate | null}
 */
export function shareIn(sets, topic, place) {
  const row = rowOf.get(topic.number) ?? -1;
  const [value, low, high] = [sets.shares[row][place], sets.lows[row][place], sets.highs[row][place]];
  if (value === null || low === null || high === null) return null;
  return { value: value / PARTS, low: low / PARTS, high: high / PARTS };
}

/** @param {Sets} sets @param {Topic} topic */
export const sharesIn = (sets, topic) => sets.sizes.map((_, place) => shareIn(sets, topic, place));

/** @param {Timeline} timeline @param {Topic} topic */
export const steadySharesIn = ({ steady }, topic) =>
  steady[rowOf.get(topic.number) ?? -1]?.map((share) => (share === null ? null : share / PARTS));

/**
 * The test of set `a` against set `b` or the `OTHERS`, as a function from a topic to its difference. Null if none.
 * @param {Compared} sets @param {number} a @param {number} b
 */
export function testOf({ tests }, a, b) {
  const test = tests.find((one) => (one.a === a && one.b === b) || (one.a === b && one.b === a));
  if (!test) return null;
  /** @param {Topic} topic */
  return (topic) => {
    const row = rowOf.get(topic.number) ?? -1;
    const [parts, margin] = [test.values[row], test.margins[row]];
    if (parts === null || margin === null) return null;
    const value = (test.a === a ? parts : -parts) / PARTS;
    return { value, low: value - margin / PARTS, high: value + margin / PARTS, isClear: test.clear.includes(row) };
  };
}

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
