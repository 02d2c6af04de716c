// A line at the foot of the window, which says what an action did or why it failed.

import { html, replace } from "report/dom.js";

const bar = /** @type {HTMLElement} */ (document.getElementById("notice"));

/** One of a failure stays until it is closed, or something else is done. */
export const clearNotice = () => bar.querySelector(".failed") ?? replace(bar);

/** @param {Child} words @param {Child} action */
export function notify(words, action = null, kind = "") {
  const close = html("button", { class: "small", onclick: () => replace(bar) }, "Close");
  replace(bar, html("div", { class: kind }, html("p", {}, words), action, close));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** The cause may be a change that this tab has not seen. @param {unknown} error */
export function notSaved(error) {
  notify(`Not saved. ${messageOf(error)}`, null, "failed");
  dispatchEvent(new Event("refused"));
}
