// Guard a button that moves what is under the pointer: the second click of a double click would hit something else.

/** @param {() => void} act */
export const once = (act) => (/** @type {MouseEvent} */ event) => event.detail > 1 || act();
