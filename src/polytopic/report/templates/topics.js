"use strict";
const { topics, index, time, groups } = JSON.parse(document.getElementById("data").textContent);
const numbers = topics.map((_, k) => k);
const byId = (id) => document.getElementById(id);
const SHAPES = new Set(["svg", "g", "circle", "text", "title", "path", "line", "rect"]);
const SHOWN_WORDS = 4;

// Children go in as nodes or as text, never as markup.
function make(tag, attributes = {}, ...children) {
  const node = SHAPES.has(tag) ? document.createElementNS(byId("map").namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.onclick = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child !== null && child !== false));
  return node;
}

const percent = (share) => share === null ? "not measured" : `${(100 * share).toFixed(share > 0 && share < 0.001 ? 2 : 1)}%`;
const fold = (word) => word.normalize("NFKC").toUpperCase().toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
const wordsOf = (k, count) => topics[k].frequent.slice(0, count).map(([word]) => word).join(", ");
const birthOf = (k) => (time ? time.births[k] : null);
const choosing = (k) => ({ "data-topic": k, onclick: () => choose(k, true) });
const counted = (count) => `${count.toLocaleString("en")} document${count === 1 ? "" : "s"}`;

function drawMap() {
  for (const k of numbers) {
    const [x, y, r] = topics[k].circle;
    const fitting = topics[k].frequent.slice(0, r > 44 ? 3 : r > 30 ? 2 : r > 17 ? 1 : 0).map(([word]) => word);
    const lines = [String(k), ...fitting];
    const texts = lines.map((line, place) => {
      const size = Math.min(r > 44 ? 14 : 12, (3.1 * r) / Math.max(line.length, 3));
      const down = (place - (lines.length - 1) / 2) * (r > 44 ? 16 : 12) + size / 3;
      return make("text", { x, y: y + down, style: `font-size:${size}px` }, line);
    });
    const tip = make("title", {}, `${k}: ${wordsOf(k, 8)} (${percent(topics[k].share)})`);
    byId("map").append(make("g", choosing(k), tip, make("circle", { cx: x, cy: y, r }), texts));
  }
}

const ORDERS = {
  Topic: (k) => k,
  Share: (k) => -topics[k].share,
  Coherence: (k) => -topics[k].coherence,
  ...(time ? { Born: (k) => birthOf(k) ?? -1 } : {}),
};
const rows = numbers.map((k) =>
  make("tr", choosing(k),
    make("td", { class: "number" }, String(k)),
    make("td", { class: "number" }, percent(topics[k].share)),
    make("td", { class: "number" }, topics[k].coherence.toFixed(2)),
    time && make("td", { class: "number" }, time.labels[birthOf(k)] ?? ""),
    make("td", {}, make("button", { dir: "auto" }, wordsOf(k, 7)))));

function sortList(key) {
  byId("list").tBodies[0].replaceChildren(...[...numbers].sort((a, b) => key(a) - key(b)).map((k) => rows[k]));
}

function drawList() {
  const heads = Object.entries(ORDERS).map(([name, key]) =>
    make("th", { class: "number" }, make("button", { title: "Sort", onclick: () => sortList(key) }, name)));
  byId("list").tHead.append(make("tr", {}, heads, make("th", {}, "Words")));
  sortList(ORDERS.Share);
}

function chart(k, width, height, labelled) {
  const shares = time.shares[k], last = shares.length - 1;
  const [left, right, top, bottom] = labelled ? [50, 12, 16, 22] : [3, 3, 3, 3];
  const peak = Math.max(...shares, 0.001), floor = height - bottom;
  const x = (place) => left + (width - left - right) * (last ? place / last : 0.5);
  const y = (share) => floor - ((floor - top) * share) / peak;
  const used = shares.map((_, place) => place).filter((place) => shares[place] !== null);
  const points = used.map((place) => `${x(place).toFixed(1)},${y(shares[place]).toFixed(1)}`).join("L");
  const svg = make("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Share over time" });
  if (!used.length) return svg;
  svg.append(
    make("path", { class: "area", d: `M${x(used[0])},${floor}L${points}V${floor}Z` }),
    make("path", { class: "curve", d: `M${points}` }));
  const born = birthOf(k);
  if (born !== null) svg.append(make("line", { class: "birth", x1: x(born), x2: x(born), y1: top - 3, y2: floor }));
  if (!labelled) return svg;
  for (const share of [0, peak / 2, peak]) {
    svg.prepend(make("line", { class: "rule", x1: left, x2: width - right, y1: y(share), y2: y(share) }));
    svg.append(make("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, percent(share)));
  }
  const stride = Math.ceil((last + 1) / (time.labels[0].length > 7 ? 5 : 9));
  for (let place = 0; place <= last; place += stride) {
    const anchor = x(place) > width - 50 ? "end" : "middle";
    svg.append(make("text", { x: x(place), y: height - 5, "text-anchor": anchor }, time.labels[place]));
  }
  const slot = (width - left - right) / Math.max(last, 1);
  for (const place of used) {
    if (used.length <= 60) svg.append(make("circle", { class: "dot", cx: x(place), cy: y(shares[place]), r: 2.5 }));
    const tip = make("title", {}, `${time.labels[place]}: ${percent(shares[place])} of ${counted(time.sizes[place])}`);
    svg.append(make("rect", { x: x(place) - slot / 2, y: 0, width: slot, height: floor, fill: "transparent" }, tip));
  }
  return svg;
}

function drawTrends() {
  for (const k of [...numbers].sort((a, b) => ORDERS.Born(a) - ORDERS.Born(b))) {
    const born = birthOf(k) === null ? "" : `born ${time.labels[birthOf(k)]} · `;
    byId("trends").append(make("button", choosing(k),
      make("span", {}, `${k}: ${wordsOf(k, SHOWN_WORDS)}`), chart(k, 200, 48, false),
      make("span", { class: "quiet" }, `${born}${time.peaks[k] === null ? "" : `peak in ${time.peaks[k]}`}`)));
  }
}

function drawGroups() {
  const heads = groups.labels.map((name, g) =>
    make("th", {}, name.slice(0, 60), make("div", { class: "quiet" }, groups.sizes[g].toLocaleString("en"))));
  const body = numbers.map((k) => {
    const peak = Math.max(...groups.shares[k], 1e-9);
    const cells = groups.shares[k].map((share) =>
      make("td", { style: `background:rgba(47,102,179,${0.5 * (share / peak) ** 2})` }, percent(share)));
    return make("tr", choosing(k), make("th", {}, `${k}: ${wordsOf(k, SHOWN_WORDS)}`), cells);
  });
  byId("groups").append(make("thead", {}, make("tr", {}, make("th"), heads)), make("tbody", {}, body));
}

function bars(pairs, onclick) {
  const peak = Math.max(...pairs.map(([, value]) => value), 1e-9);
  return pairs.map(([name, value]) =>
    make(onclick ? "button" : "div",
      { class: "bar", style: `--part:${(100 * value) / peak}%`, onclick: onclick && (() => onclick(name)) },
      make("span", { dir: "auto" }, name), make("span", { class: "quiet number" }, percent(value))));
}

function wordsOverTime(spans) {
  const body = spans.map(([name, ...words], place) => {
    const isNew = (word) => place > 0 && !spans[place - 1].includes(word);
    const cells = words.map((word, at) => [at ? ", " : "", isNew(word) ? make("span", { class: "new" }, word) : word]);
    return make("tr", {}, make("th", { class: "number" }, name), make("td", { dir: "auto" }, cells));
  });
  return [
    make("h3", {}, "Words over time ", make("span", { class: "quiet" }, "(coloured: new since the row above)")),
    make("table", { id: "spans", class: "ruled" }, make("tbody", {}, body)),
  ];
}

function example({ id, about, share, text }, marked) {
  const pieces = text.split(/([\p{L}\p{M}\p{N}_]+)/u).map((piece) => (marked.has(fold(piece)) ? make("mark", {}, piece) : piece));
  return make("div", { class: "example" },
    make("p", { class: "quiet" }, [id, ...about, `${percent(share)} this topic`].filter(Boolean).join(" · ")),
    make("p", { dir: "auto" }, pieces));
}

function choose(k, reveal) {
  const topic = topics[k], born = birthOf(k);
  const marked = new Set([...topic.frequent, ...topic.distinctive].map(([word]) => fold(word)));
  const column = (title, pairs) => make("div", {}, make("h3", {}, title), bars(pairs, (word) => search(word)));
  byId("detail").replaceChildren(make("div", {},
    make("h2", {}, `Topic ${k}: ${wordsOf(k, SHOWN_WORDS)}`),
    make("p", { class: "quiet" },
      `Share ${percent(topic.share)}. `, born !== null && `Born ${time.labels[born]}. `,
      `Coherence ${topic.coherence.toFixed(2)}: at 0 its top words meet only by chance, and at 1 always.`),
    make("div", { class: "halves" }, column("Frequent words", topic.frequent), column("Distinctive words", topic.distinctive)),
    time && [make("h3", {}, "Share over time"), chart(k, 620, 170, true)],
    topic.spans.length > 0 && wordsOverTime(topic.spans),
    groups && [make("h3", {}, "Share by group"),
      bars(groups.labels.map((name, g) => [name, groups.shares[k][g]]).sort((a, b) => b[1] - a[1]).slice(0, 12))],
    make("h3", {}, "Most representative documents"), topic.examples.map((one) => example(one, marked))));
  for (const node of document.querySelectorAll("[data-topic]")) node.classList.toggle("chosen", node.dataset.topic === String(k));
  const { top } = byId("detail").getBoundingClientRect();
  if (reveal && (top < -300 || top > innerHeight)) byId("detail").scrollIntoView();
}

const keys = index.map(([word]) => fold(word));

// Each word of the query is a word of the vocabulary, or else the start of some.
function search(query) {
  if (byId("search").value !== query) byId("search").value = query;
  const scores = new Map(), terms = fold(query).split(/[\s,]+/).filter(Boolean), matched = [];
  for (const term of terms) {
    const exact = index.filter((_, place) => keys[place] === term);
    matched.push(...(exact.length ? exact : index.filter((_, place) => keys[place].startsWith(term)).slice(0, 8)));
  }
  for (const [word, homes] of matched) {
    for (const [k, part] of homes) scores.set(k, (scores.get(k) ?? 0) + part + 1);
    for (const k of numbers) if (!scores.has(k) && topics[k].frequent.some(([own]) => own === word)) scores.set(k, 0);
  }
  for (const node of document.querySelectorAll("[data-topic]")) {
    const out = terms.length > 0 && !scores.has(Number(node.dataset.topic));
    if (node.tagName === "g") node.classList.toggle("faded", out);
    else node.hidden = out;
  }
  const best = [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a));
  const uses = matched.length === 1
    ? `“${matched[0][0]}” is used by topic ${matched[0][1].map(([k, part]) => `${k} (${part}%)`).join(", ")}.`
    : `${best.length} topic${best.length === 1 ? "" : "s"} with ${matched.map(([word]) => word).join(", ")}.`;
  byId("found").textContent = !terms.length ? "" : best.length ? uses : "No topic has that word. Stop words and rare words are left out.";
  sortList(terms.length ? (k) => -(scores.get(k) ?? -1) : ORDERS.Share);
  return best;
}

drawMap();
drawList();
if (time) drawTrends();
if (groups) drawGroups();
byId("search").oninput = (event) => {
  const [best] = search(event.target.value);
  if (best !== undefined) choose(best, false);
};
choose(Number(byId("list").tBodies[0].firstChild.dataset.topic), false);
