// Hand the reader a file.

import { data } from "report/data.js";
import { html } from "report/dom.js";

// A spreadsheet may skip spaces and control characters before the sign that starts a formula.
const FORMULA = /^[\s\p{C}]*[=+\-@]/u;

/** @param {string} name @param {string} type @param {string} content */
export function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The file is called by its `name`. @param {string} title @param {() => Cell[][]} rows */
export function csvButton(title, rows, name = title) {
  // Without the byte-order mark, Excel would not read the file as UTF-8.
  const content = () => `\ufeff${rows().reduce((text, row) => `${text}${row.map(csvCell).join(",")}\r\n`, "")}`;
  return button(title, "CSV", () => download(`${stemOf(name, rows())}.csv`, "text/csv", content()));
}

/** @param {string} title @param {() => Cell[][]} rows @param {() => SVGSVGElement} picture @param {string} name */
export function svgButton(title, rows, picture, name) {
  // XML allows no control characters, which users' labels may hold.
  const content = () => new XMLSerializer().serializeToString(picture()).replace(/\p{Cc}/gu, " ");
  return button(title, "SVG", () => download(`${stemOf(name, rows())}.svg`, "image/svg+xml", content()));
}

/** @param {string} title @param {string} kind @param {() => void} onclick */
const button = (title, kind, onclick) =>
  html("button", { class: "small", "aria-label": `Download as ${kind}: ${title}`, onclick }, `↓ ${kind}`);

/**
 * The first words of the report's title and of the name; then a hash, so that only the same numbers share a file's name.
 * @param {string} name @param {Cell[][]} rows
 */
function stemOf(name, rows) {
  /** @param {string} text @param {number} most */
  const slug = (text, most) =>
    [...(text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-")].slice(0, most).join("");
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(JSON.stringify([name, rows]))) hash = Math.imul(hash ^ byte, 0x1000193);
  const parts = [slug(data.title.replace(/^Topics of /, ""), 18), slug(name, 50), (hash >>> 0).toString(36)];
  return parts.join("-").replace(/-+/g, "-").replace(/^-/, "");
}

/** @param {Cell} cell */
function csvCell(cell) {
  if (cell === null) return "";
  if (typeof cell !== "string") return String(Number.isInteger(cell) ? cell : Number(cell.toPrecision(6)));
  return `"${FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}
