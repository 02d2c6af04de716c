// How far apart two estimates are, and which of many differences are more than chance.

import { shareIn, sum } from "report/data.js";

const Z = 1.96;
const FALSE_DISCOVERIES = 0.05;

/** `a` minus `b`, with an interval made from theirs (Newcombe 1998). @param {Estimate} a @param {Estimate} b */
export function difference(a, b) {
  const value = a.value - b.value;
  return {
    value,
    low: value - Math.hypot(a.value - a.low, b.high - b.value),
    high: value + Math.hypot(a.high - a.value, b.value - b.low),
  };
}

/** How likely a difference as large would be by chance alone. @param {Estimate} difference */
export const chanceOf = ({ value, low, high }) =>
  value === 0 ? 1 : twoTails((Z * Math.abs(value)) / (value > 0 ? value - low : high - value));

/**
 * Whether each difference is clearly not 0. One in twenty would pass by chance if each were judged alone, so they are
 * judged together (Benjamini and Hochberg 1995).
 * @param {Estimate[]} differences
 */
export function areClear(differences) {
  const chances = differences.map(chanceOf);
  const sorted = chances.toSorted((a, b) => a - b);
  const bound = sorted.findLast((chance, rank) => chance <= (FALSE_DISCOVERIES * (rank + 1)) / sorted.length) ?? -1;
  return chances.map((chance) => chance <= bound);
}

/**
 * A topic's average share in all the sets but one.
 * @param {Sets} sets @param {Topic} topic @param {number} place @returns {Estimate | null}
 */
export function shareOutside(sets, topic, place) {
  const others = sets.sizes.flatMap((size, other) => {
    const share = other === place ? null : shareIn(sets, topic, other);
    return share ? [{ size, ...share }] : [];
  });
  const total = sum(others.map(({ size }) => size));
  if (total === 0) return null;
  const value = sum(others.map((one) => one.size * one.value)) / total;
  /** @param {"low" | "high"} end */
  const reach = (end) => Math.hypot(...others.map((one) => one.size * (one[end] - one.value))) / total;
  return { value, low: value - reach("low"), high: value + reach("high") };
}

/** The chance that a standard normal lies beyond ±z (Abramowitz and Stegun, 26.2.16). @param {number} z */
function twoTails(z) {
  const t = 1 / (1 + 0.33267 * z);
  return Math.sqrt(2 / Math.PI) * Math.exp((-z * z) / 2) * t * (0.4361836 - 0.1201676 * t + 0.937298 * t * t);
}
