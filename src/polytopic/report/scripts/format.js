// Numbers and lists as words.

const whole = new Intl.NumberFormat("en");
const conjunction = new Intl.ListFormat("en-GB");

/** @param {number} share */
const digits = (share) => (100 * Math.abs(share)).toFixed(share !== 0 && Math.abs(share) < 0.00095 ? 2 : 1);

/** @param {number} share */
export const percent = (share) => `${digits(share)}%`;

/** A difference of two shares, in percentage points. @param {number} difference */
export const points = (difference) => `${difference < 0 ? "−" : "+"}${digits(difference)}`;

/** @param {Estimate} estimate @param {(value: number) => string} format */
export const range = ({ low, high }, format = percent) => `${format(low)} to ${format(high)}`;

/** @param {number} count */
export const number = (count) => whole.format(count);

/** @param {number} count @param {string} noun */
export const counted = (count, noun = "document") => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string[]} items */
export const listed = (items) => conjunction.format(items);

/** @param {string[]} words */
export const quoted = (words) => listed(words.map((word) => `“${word}”`));
