// Show the view that the address names, and keep the reader's place and focus.

import { address, linkTo } from "report/address.js";
import { drawCharts } from "report/charts/figure.js";
import { byNumber, data, groups, time } from "report/data.js";
import { heading, html, replace } from "report/dom.js";
import { countEdits } from "report/edits.js";
import { editsView } from "report/views/edits.js";
import { groupsView } from "report/views/groups.js";
import { methodView } from "report/views/method.js";
import { overview } from "report/views/overview.js";
import { searchView } from "report/views/search.js";
import { timeView } from "report/views/time.js";
import { topicView } from "report/views/topic.js";
import { topicsView } from "report/views/topics.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const announcer = /** @type {HTMLElement} */ (document.getElementById("status"));

/** Where the reader was in each entry of the history, and which of the view's links they followed from it. */
const visits = /** @type {Map<number, {scroll: number, id: string, link: number, open: boolean[]}>} */ (new Map());
let [visit, shown] = [0, ""];

/** @returns {View & {status?: string}} */
function currentView() {
  const [view, query, number] = ["view", "q", "topic"].map((name) => address().get(name));
  const topic = number ? byNumber.get(Number(number)) : undefined;
  if (query?.trim()) return searchView(query, topic);
  if (topic) return topicView(topic);
  if (number) {
    const hint = html(
      "p",
      {},
      "It may have been merged or dropped. ",
      html("a", { href: "#view=topics" }, "See all the topics"),
    );
    return { title: "No such topic", content: [heading(`There is no topic ${number}`), hint] };
  }
  if (view === "time" && time) return timeView(time);
  if (view === "groups" && groups) return groupsView(groups);
  if (view === "topics") return topicsView();
  if (view === "edits") return editsView(show);
  return view === "method" ? methodView() : overview();
}

function show(mayMove = true) {
  const focused = document.activeElement;
  const before = enter(focused);
  const { title, content, status = "" } = currentView();
  replace(main, content);
  for (const [place, fold] of folds().entries()) fold.open = before?.open[place] ?? fold.open;
  drawCharts();
  document.title = title ? `${title} · ${data.title}` : data.title;
  replace(announcer, status);
  const query = address().get("q") ?? "";
  if (search.value !== query) search.value = query;
  markTabs();
  if (!mayMove) return;

  // A topic that was chosen among a search's results is the thing to see, and not the results again.
  const isChosen = query !== "" && address().has("topic");
  const start = (isChosen && main.querySelector("#detail h2")) || main.querySelector("h2");
  const target = before && (document.getElementById(before.id) ?? main.querySelectorAll("a")[before.link]);
  if (focused !== search) /** @type {HTMLElement} */ (target ?? start).focus({ preventScroll: true });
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
  const here = { scroll: scrollY, id, link, open: folds().map(({ open }) => open) };
  visits.set(visit, here);
  const page = ["view", "q", "topic"].map((name) => address().get(name)).join("|");
  const stays = page === shown && link < 0;
  if (!history.state) history.replaceState({ visit: Math.random() }, "");
  [visit, shown] = [history.state.visit, page];
  return visits.get(visit) ?? (stays ? here : undefined);
}

const folds = () => [...main.querySelectorAll("details")];

function markTabs() {
  const isTab = !address().has("topic") && !address().get("q");
  for (const tab of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("nav a"))) {
    tab.ariaCurrent = isTab && tab.hash === `#view=${address().get("view") ?? "overview"}` ? "page" : null;
    if (tab.hash === "#view=edits") Object.assign(tab, { hidden: !countEdits(), text: `Edits (${countEdits()})` });
  }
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
addEventListener("hashchange", () => show());
addEventListener("edited", markTabs);
show(false);
