// Hand the reader a file.

import { html } from "report/dom.js";

// A spreadsheet may skip spaces and control characters before the sign that starts a formula.
const FORMULA = /^[\s\p{C}]*[=+\-@]/u;

/** @param {string} name @param {string} type @param {string} content */
export function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} title @param {() => Cell[][]} rows */
export function csvButton(title, rows) {
  // Without the byte-order mark, Excel would not read the file as UTF-8.
  const content = () => `\ufeff${rows().reduce((text, row) => `${text}${row.map(csvCell).join(",")}\r\n`, "")}`;
  return button(title, "csv", "text/csv", content);
}

/** @param {string} title @param {() => SVGSVGElement} picture */
export const svgButton = (title, picture) =>
  button(title, "svg", "image/svg+xml", () =>
    // XML allows no control characters, which users' labels may hold.
    new XMLSerializer().serializeToString(picture()).replace(/\p{Cc}/gu, " "),
  );

/** @param {string} title @param {string} ending @param {string} type @param {() => string} content */
function button(title, ending, type, content) {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const onclick = () => download(`${words.slice(0, 10).join("-")}.${ending}`, type, content());
  const label = ending.toUpperCase();
  return html("button", { class: "small", "aria-label": `Download as ${label}: ${title}`, onclick }, `↓ ${label}`);
}

/** @param {Cell} cell */
function csvCell(cell) {
  if (cell === null) return "";
  if (typeof cell !== "string") return String(Number.isInteger(cell) ? cell : Number(cell.toPrecision(6)));
  return `"${FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}
