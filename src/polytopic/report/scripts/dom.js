// Make elements. Children go in as nodes or as text, never as markup, so users' text stays text.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Element} parent @param {Child[]} children */
export const replace = (parent, ...children) => parent.replaceChildren(...flat(children));

/** A sentence that explains a figure. @param {Child[]} children */
export const note = (...children) => html("p", { class: "quiet" }, children);

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) => html("section", {}, html("h3", {}, title), children);

/** A view's heading, which takes the focus when the view opens. @param {Child[]} children */
export const heading = (...children) => html("h2", { tabindex: -1 }, children);

/** @param {Child[]} items @param {string} separator */
export const separated = (items, separator = ", ") => items.map((item, place) => [place > 0 && separator, item]);

/**
 * A labelled drop-down list. Its `id` lets the focus return to it after the view is drawn anew.
 * @param {string} id @param {string} label @param {[value: string, text: string][]} options
 * @param {string} chosen @param {(value: string) => void} choose
 */
export function choice(id, label, options, chosen, choose) {
  const items = options.map(([value, text]) => html("option", { value, selected: value === chosen }, text));
  const select = html("select", { id, onchange: () => choose(select.value) }, items);
  return html("span", { class: "control" }, html("label", { for: id }, label), select);
}

/**
 * @template {Element} Kind
 * @param {Kind} element @param {Attributes} attributes @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...flat(children));
  return element;
}

/** @param {Child[]} children @returns {(Node | string)[]} */
const flat = (children) => children.flatMap((child) => (Array.isArray(child) ? flat(child) : child || []));
