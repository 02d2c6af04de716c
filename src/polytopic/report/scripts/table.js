// A table that sorts both ways, starts short, and downloads as CSV.

import { once } from "report/clicks.js";
import { html, replace } from "report/dom.js";
import { csvButton } from "report/download.js";
import { number } from "report/format.js";

/**
 * A column sorts and downloads by its `value`; one without is only shown. A `minor` one is left out on narrow screens.
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: Row) => Cell} [value]
 * @property {(row: Row) => Child} [show]
 * @property {(row: Row) => string} [style]
 * @property {boolean} [numeric]
 * @property {boolean} [minor]
 */

const collator = new Intl.Collator("en", { numeric: true });

/** How each table was left, so that it looks the same after Back. */
const remembered = /** @type {Map<string, {by: string, rising: boolean, whole: boolean}>} */ (new Map());

/**
 * @template Row
 * @param {string} title @param {Row[]} rows @param {(Column<Row> | false | null)[]} wanted
 * @param {{by: string, rising?: boolean, first?: number, downloads?: Child}} start
 *   The order, the number of rows to show at first, and what stands in place of the usual download.
 */
export function table(title, rows, wanted, { by, rising = false, first = 25, downloads }) {
  const columns = wanted.flatMap((column) => column || []);
  const state = remembered.get(title) ?? { by, rising, whole: false };
  remembered.set(title, state);
  const isLong = rows.length > 1.2 * first;
  const body = html("tbody");
  const heads = columns.map((column) => html("th", { scope: "col", class: classOf(column) }, sorter(column)));
  const more = html("button", {
    class: "small",
    hidden: !isLong,
    onclick: once(() => update({ whole: !state.whole })),
  });
  let sorted = rows;

  /** @param {Column<Row>} column */
  function sorter({ name, value, numeric }) {
    const onclick = () => update({ by: name, rising: state.by === name ? !state.rising : !numeric });
    return value ? html("button", { onclick }, name) : name;
  }

  /** @param {Partial<typeof state>} changes */
  function update(changes, printing = false) {
    Object.assign(state, changes);
    const column = columns.find(({ name }) => name === state.by);
    const value = column?.value ?? (() => 0);
    sorted = rows.toSorted((a, b) => compare(value(a), value(b), state.rising));
    for (const [place, head] of heads.entries()) {
      head.ariaSort = columns[place] === column ? (state.rising ? "ascending" : "descending") : null;
    }
    replace(body, (isLong && !state.whole && !printing ? sorted.slice(0, first) : sorted).map(line));
    more.textContent = state.whole ? "Show fewer" : `Show all ${number(rows.length)}`;
  }

  /** @param {Row} row */
  function line(row) {
    /** @param {Column<Row>} column */
    const content = ({ show, value }) => (show ? show(row) : String(value?.(row) ?? ""));
    const cells = columns.map((one) => html("td", { class: classOf(one), style: one.style?.(row) }, content(one)));
    return html("tr", {}, cells);
  }

  function numbers() {
    const valued = columns.filter(({ value }) => value);
    return [valued.map(({ name }) => name), ...sorted.map((row) => valued.map(({ value }) => value?.(row) ?? null))];
  }

  update({});
  const grid = html("table", { class: "ruled", "aria-label": title }, html("thead", {}, html("tr", {}, heads)), body);
  return html(
    "div",
    { class: "table", onprinting: (event) => update({}, event.detail) },
    html("div", { class: "across" }, grid),
    html("div", { class: "tools" }, more, downloads ?? csvButton(title, numbers)),
  );
}

/** @param {{numeric?: boolean, minor?: boolean}} column */
const classOf = ({ numeric, minor }) => `${numeric ? "number" : ""} ${minor ? "minor" : ""}`.trim() || null;

/** Missing values come last either way. @param {Cell} a @param {Cell} b @param {boolean} rising */
function compare(a, b, rising) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const order = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
  return rising ? order : -order;
}

/** Paper gets every row, and whatever is folded away. @param {boolean} printing */
function prepare(printing) {
  for (const one of document.querySelectorAll(".table")) {
    one.dispatchEvent(new CustomEvent("printing", { detail: printing }));
  }
  for (const folded of document.querySelectorAll(printing ? "details:not([open])" : "details.printed")) {
    folded.toggleAttribute("open", printing);
    folded.classList.toggle("printed", printing);
  }
}

addEventListener("beforeprint", () => prepare(true));
addEventListener("afterprint", () => prepare(false));
