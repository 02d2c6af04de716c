// What is shown stands in the address after `#`, so that links, reloading and Back work.

/** @typedef {Record<string, string | number | null>} Place */

export const address = () => new URLSearchParams(location.hash.slice(1));

/** @param {Place} place */
export function linkTo(place) {
  const entries = Object.entries(place).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]]));
  return `#${new URLSearchParams(entries).toString().replaceAll("%2C", ",")}`;
}

/** Change some parts of the address, and keep the others. @param {Place} changes */
export function change(changes) {
  location.hash = linkTo({ ...Object.fromEntries(address()), ...changes });
}

/** The whole numbers in a text such as "4, 7". @param {string | null} text */
export const numbersIn = (text) => [...new Set(text?.match(/\d+/g)?.map(Number))];

/** The part of an address that names one point of a trend. @param {Timeline} timeline @param {number} place */
export const pointOf = ({ first, width }, place) => ({ from: first + place * width, step: width });

/**
 * The list of some documents: those of a `topic`, of several `topics` or of a `theme`; of a `group`; of the `pointOf` a
 * trend; or with some `words`.
 * @param {Place} place
 */
export const documentsLink = (place) => linkTo({ view: "documents", ...place });
