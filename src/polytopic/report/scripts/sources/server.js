// The workbench's server, which has every document and saves each edit.

import { data, replaceData } from "report/data.js";

const TOKEN = new URLSearchParams(location.search).get("token");
const STOPPED = "The workbench has stopped. Run polytopic serve again, and open the new link that it prints.";

/** Changes go one at a time, so that they are made in the order in which the reader asked for them. */
let [queue, unsaved] = [/** @type {Promise<unknown>} */ (Promise.resolve()), 0];

/**
 * The key of the model goes along, since after a new fit the same numbers mean other topics and documents.
 * @param {string} name @param {object} content @returns {Promise<any>}
 */
export async function ask(name, content = {}) {
  const body = JSON.stringify({ key: data.key, ...content });
  const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body }).catch(() => null);
  if (!response || response.status === 403) throw new Error(STOPPED);
  const answer = await response.json().catch(() => ({ error: "The workbench failed. Its terminal says why." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @template Result @param {() => Promise<Result>} change */
export function inTurn(change) {
  unsaved += 1;
  const done = queue.then(change).finally(() => {
    unsaved -= 1;
  });
  queue = done.catch(() => {});
  return done;
}

export const allSaved = () => queue;

/** @param {DocumentQuery} selection @returns {Promise<Listing>} */
export const listDocuments = (selection) => ask("documents", selection);

/** @param {number} row @returns {Promise<Whole>} */
export const readDocument = (row) => ask("document", { row });

/** @returns {Promise<Filter[]>} */
export const filters = () => ask("filters");

/** Make an edit, or undo the last. The result is what Python warned of. @param {EditRequest} request */
export const edit = (request) =>
  inTurn(async () => {
    const { page, warnings } = await ask("edit", { ...request, version: data.live?.version });
    takeIn(page);
    return /** @type {string[]} */ (warnings);
  });

/** Take in what another tab or a command has changed. The result is whether there was anything. */
export async function refresh() {
  const { version } = data.live ?? {};
  const { page } = await ask("page", { version });
  if (!page || unsaved > 0 || data.live?.version !== version) return false;
  takeIn(page);
  return true;
}

/** An update or a new fit changes the words too, from which the scripts have built their tables. @param {Page} page */
function takeIn(page) {
  const isSame = page.data.key === data.key && String(page.data.vocabulary.words) === String(data.vocabulary.words);
  if (!isSame) return location.reload();
  document.querySelector("header > p")?.replaceChildren(page.summary);
  replaceData(page.data);
}

addEventListener("beforeunload", (event) => {
  if (unsaved > 0) event.preventDefault();
});
