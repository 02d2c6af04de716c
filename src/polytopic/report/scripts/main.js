// Show the view that the address names, and keep the reader's place and focus.

import { address, linkTo } from "report/address.js";
import { drawCharts } from "report/charts/figure.js";
import { byNumber, data, groups, successorOf, time } from "report/data.js";
import { heading, html, replace } from "report/dom.js";
import { waiting } from "report/edits.js";
import { themes } from "report/labels.js";
import { clearNotice, messageOf, notify } from "report/notice.js";
import { isLive } from "report/source.js";
import { refresh } from "report/sources/server.js";
import { codingView } from "report/views/coding.js";
import { documentView } from "report/views/document.js";
import { documentsView } from "report/views/documents.js";
import { editsView } from "report/views/edits.js";
import { groupsView } from "report/views/groups.js";
import { methodView } from "report/views/method.js";
import { overview } from "report/views/overview.js";
import { searchView } from "report/views/search.js";
import { themeView } from "report/views/theme.js";
import { timeView } from "report/views/time.js";
import { topicView } from "report/views/topic.js";
import { topicsView } from "report/views/topics.js";
import { validationView } from "report/views/validation.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const announcer = /** @type {HTMLElement} */ (document.getElementById("status"));

/** Where the reader was in each entry of the history, and which of the view's links they followed from it. */
const visits = /** @type {Map<number, {page: string, scroll: number, id: string, link: number, open: boolean[]}>} */ (
  new Map()
);
let [visit, shown, latest] = [0, "", 0];

/** @returns {Promise<View>} */
async function currentView() {
  const [view, query, number, row] = ["view", "q", "topic", "document"].map((name) => address().get(name));
  const topic = number ? byNumber.get(successorOf(Number(number))) : undefined;
  if (topic && topic.number !== Number(number)) {
    history.replaceState(history.state, "", linkTo({ ...Object.fromEntries(address()), topic: topic.number }));
    notify(`Topic ${number} has been merged into topic ${topic.number}.`);
  }
  if (row) return documentView(Number(row));
  if (view === "documents") return documentsView();
  if (query?.trim()) return searchView(query, topic);
  if (topic) return topicView(topic);
  if (number) return missing(`There is no topic ${number}`, "It may have been dropped.");
  if (address().has("theme")) {
    const theme = themes.find((one) => String(one.number) === address().get("theme"));
    return theme ? themeView(theme) : missing("There is no such theme", "Its topics may have been merged or dropped.");
  }
  if (view === "time" && time) return timeView(time);
  if (view === "groups" && groups) return groupsView(groups);
  if (view === "topics") return topicsView();
  if (view === "edits") return editsView();
  if (view === "coding" && isLive) return codingView();
  if (view === "coding" || view === "validation") return validationView();
  return view === "method" ? methodView() : overview();
}

/** @param {string} title @param {string} reason @returns {View} */
function missing(title, reason) {
  const hint = html("p", {}, `${reason} `, html("a", { href: "#view=topics" }, "See all the topics"));
  return { title, content: [heading(title), hint], status: `${title}. ${reason}` };
}

async function show(mayMove = true) {
  const turn = ++latest;
  main.ariaBusy = "true";
  const view = await currentView().catch((error) => missing("This cannot be shown", messageOf(error)));
  if (turn !== latest) return;
  const { title, content, status = "", focus } = view;
  const [focused, wasShown] = [document.activeElement, shown];
  const before = enter(focused);
  const drafts = before?.page === wasShown ? typedFields() : [];
  replace(main, content);
  main.ariaBusy = null;
  for (const { id, value } of drafts) Object.assign(document.getElementById(id) ?? {}, { value });
  for (const [place, fold] of folds().entries()) fold.open = before?.open[place] ?? fold.open;
  drawCharts();
  document.title = title ? `${title} · ${data.title}` : data.title;
  replace(announcer, status);
  const query = address().get("q") ?? "";
  if (search.value !== query) search.value = query;
  markTabs();
  if (!mayMove && !focus) return;

  // A topic that was chosen among a search's results is the thing to see, and not the results again.
  const isChosen = query !== "" && address().has("topic");
  const start = (isChosen && main.querySelector("#detail h2")) || main.querySelector("h2");
  const target = before && (document.getElementById(before.id) ?? main.querySelectorAll("a")[before.link]);
  if (focused !== search) /** @type {HTMLElement} */ (focus ?? target ?? start).focus({ preventScroll: true });
  if (target instanceof HTMLInputElement && focused instanceof HTMLInputElement && target.type === "text") {
    target.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
  if (!before && isChosen) start?.scrollIntoView();
  else scrollTo(0, before?.scroll ?? 0);
}

/**
 * Note where the reader was. The result is where to put them: back there if they only used a control of the view,
 * where they left it if they came by Back, and otherwise nowhere.
 * @param {Element | null} focused
 */
function enter(focused) {
  const link = /** @type {(Element | null)[]} */ ([...main.querySelectorAll("a")]).indexOf(focused);
  const id = focused !== search && focused?.id ? focused.id : "";
  const here = { page: shown, scroll: scrollY, id, link, open: folds().map(({ open }) => open) };
  visits.set(visit, here);
  const isList = address().get("view") === "documents";
  const parts = isList ? ["view"] : ["view", "q", "topic", "theme", "document", "coder", "at"];
  const page = parts.map((name) => address().get(name)).join("|");
  const stays = page === shown && link < 0;
  if (!history.state) history.replaceState({ visit: Math.random() }, "");
  [visit, shown] = [history.state.visit, page];
  return visits.get(visit) ?? (stays ? here : undefined);
}

/** What the reader has typed into the editor and not yet sent, which drawing the same view anew must not lose. */
const typedFields = () =>
  [.../** @type {NodeListOf<HTMLInputElement>} */ (main.querySelectorAll(".editor input"))].filter(
    ({ value, defaultValue }) => isLive && value !== defaultValue,
  );

const folds = () => [...main.querySelectorAll("details")];

function markTabs() {
  const isElsewhere = ["topic", "theme", "document"].some((name) => address().has(name)) || address().get("q");
  const [view, count] = [
    address().get("view") ?? (isElsewhere ? "" : "overview"),
    (data.live?.steps ?? waiting()).length,
  ];
  for (const tab of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("nav a"))) {
    tab.ariaCurrent = tab.hash === `#view=${view}` ? "page" : null;
    if (tab.hash === "#view=edits") Object.assign(tab, { hidden: !count, text: `Edits (${count})` });
  }
}

/** Show what another tab or a command has changed. If the server has stopped, the next request says so. */
async function catchUp() {
  if (isLive && !document.hidden && (await refresh().catch(() => false))) show();
}

// A whole search is one step of the history, however many letters were typed.
search.addEventListener("input", () => {
  const method = address().has("q") && !address().has("topic") ? "replaceState" : "pushState";
  history[method](null, "", linkTo({ q: search.value }));
  show();
});
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) main.querySelector("h2")?.focus();
});
history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  // Leaving a field saves it, also by Back.
  for (const field of typedFields()) field.dispatchEvent(new Event("blur"));
  clearNotice();
  show().then(catchUp);
});
addEventListener("beforeunload", (event) => {
  if (typedFields().some(({ form }) => !form)) event.preventDefault();
});
addEventListener("edited", markTabs);
addEventListener("changed", () => show());
addEventListener("refused", catchUp);
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", catchUp);
show(false);
