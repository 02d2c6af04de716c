// Code a random sample by keyboard. Nothing here shows what the model, or another coder, makes of a document.

import { address, change, linkTo } from "report/address.js";
import { once } from "report/clicks.js";
import { data, topics, wordAt } from "report/data.js";
import { heading, html, note, replace, section } from "report/dom.js";
import { tidy } from "report/edits.js";
import { counted, number } from "report/format.js";
import { labelOf } from "report/labels.js";
import { notSaved } from "report/notice.js";
import { allSaved, ask, inTurn } from "report/sources/server.js";
import { action, labelled } from "report/views/editor.js";

const USUAL_SIZE = 100;
const OTHER = -1;
const [WORDS, LINE] = [8, 60];

/** @returns {Promise<View>} */
export async function codingView() {
  const coder = tidy(address().get("coder") ?? "");
  const size = Math.max(Math.floor(Number(address().get("size"))) || USUAL_SIZE, 1);
  await allSaved();
  if (!coder) return start(size, await ask("coders"));
  /** @type {Turn} */
  const turn = await ask("sample", { coder, size, place: Math.floor(Number(address().get("at"))) - 1 });
  // The address names the document, so that drawing the view anew does not move on from one that is half coded.
  if (turn.document) history.replaceState(history.state, "", placeAt(turn.document.place));
  return turn.document ? sheet(coder, turn, turn.document) : finished(coder, turn);
}

/** @param {number | null} place */
const placeAt = (place) => linkTo({ ...Object.fromEntries(address()), at: place === null ? null : place + 1 });

/** @param {number} size @param {string[]} coders @returns {View} */
function start(size, coders) {
  const name = html("input", { id: "coder", required: true, list: "coders", autocomplete: "off", dir: "auto" });
  const count = html("input", { id: "size", type: "number", min: 1, value: size, required: true });
  const known = coders.map((value) => html("option", { value }));
  const begin = () => change({ coder: tidy(name.value), size: count.value, at: null });
  const content = [
    heading("Code a sample"),
    section(
      "Who is coding?",
      html(
        "p",
        { class: "prose" },
        "You read documents drawn at random, and say which topics each is about, without seeing the model's answer. ",
        "Name and describe the topics first. Every coder gets the same documents in the same order, so that their ",
        "agreement can be measured. You can stop at any time, and go on later under the same name.",
      ),
      action("Start coding", begin, labelled("Your name", name), labelled("Documents", count)),
      html("datalist", { id: "coders" }, known),
    ),
  ];
  return { title: "Code a sample", content };
}

/** @param {string} coder @param {Turn} turn @returns {View} */
function finished(coder, { size }) {
  const more = linkTo({ view: "coding", coder, size: size + USUAL_SIZE });
  const content = [
    heading("The sample is coded"),
    section(
      `${coder} has coded ${counted(size)}`,
      html(
        "p",
        { class: "controls" },
        html("a", { href: "#view=validation" }, "See the results"),
        size < (data.live?.size ?? 0) && html("a", { href: more }, "Code more"),
        html("a", { href: placeAt(size - 1) }, "Back to the last document"),
      ),
    ),
  ];
  return { title: "The sample is coded", content };
}

/** @param {string} coder @param {Turn} turn @param {NonNullable<Turn["document"]>} document @returns {View} */
function sheet(coder, { size, coded }, { place, row, text, codes, isOutdated }) {
  const said = html("p", { id: "given", role: "status" });
  const reader = html(
    "div",
    { id: "coded", class: "words", dir: "auto", tabindex: 0, role: "region", "aria-label": "The document" },
    text,
  );
  const typed = html("input", {
    id: "code",
    autocomplete: "off",
    "aria-describedby": "keys",
    oninput: narrow,
    onkeydown,
  });
  const options = [
    ...topics.map((topic) =>
      option(topic.number, labelOf(topic), topic.description ?? topic.words.slice(0, WORDS).map(wordAt).join(", ")),
    ),
    option(OTHER, "Other", "None of these topics"),
  ];
  const offered = topics.map((topic) => topic.number);
  let isLeaving = false;
  /** Whether the last change reached the folder. */
  let isSaved = Promise.resolve(true);

  /** @param {number} code @param {string} name @param {string} meaning */
  function option(code, name, meaning) {
    const checked = code === OTHER ? codes?.length === 0 : codes?.includes(code);
    const box = html("input", { type: "checkbox", checked, onchange: () => given(code), onkeydown: leaveOnEnter });
    const label = code === OTHER ? name : `${code}: ${name}`;
    const item = html(
      "li",
      {},
      html(
        "label",
        {},
        box,
        html("span", {}, html("bdi", {}, label), html("small", { class: "quiet", dir: "auto" }, meaning)),
      ),
    );
    return { code, name: name.toLowerCase(), label, box, item };
  }

  const ticked = () => options.filter(({ box }) => box.checked);

  /** The best first: the very number or name, then a name that starts so, then any with a word that does. */
  function matches() {
    const wanted = tidy(typed.value).toLowerCase();
    /** @param {(typeof options)[number]} one */
    const rank = ({ code, name, label }) =>
      [
        code !== OTHER && String(code) === wanted,
        name === wanted,
        code === OTHER && name.startsWith(wanted),
        name.startsWith(wanted),
        ` ${label.toLowerCase()}`.includes(` ${wanted}`),
        name.includes(wanted),
      ].indexOf(true);
    return wanted ? options.filter((one) => rank(one) >= 0).sort((a, b) => rank(a) - rank(b)) : options;
  }

  function narrow() {
    const found = matches();
    for (const one of options) one.item.className = typed.value.trim() && one === found[0] ? "first" : "";
    list.replaceChildren(...found.map(({ item }) => item));
    if (typed.value.trim())
      replace(
        said,
        found.length > 0
          ? `Enter ${found[0].box.checked ? "removes" : "gives"} ${found[0].label}`
          : "No topic has that number or name.",
      );
    else say();
  }

  const say = () =>
    replace(
      said,
      ticked().length > 0
        ? `Coded as ${ticked()
            .map(({ label }) => label)
            .join("; ")}`
        : "Not coded yet.",
    );

  function save() {
    const chosen = ticked().map(({ code }) => code);
    const codes = chosen.length > 0 ? chosen.filter((code) => code !== OTHER) : null;
    isSaved = inTurn(() => ask("code", { coder, row, codes, offered })).then(
      () => true,
      (error) => notSaved(error) ?? false,
    );
  }

  /** "Other" and a topic exclude each other. @param {number} code */
  function given(code) {
    for (const one of options) one.box.checked &&= (one.code === OTHER) === (code === OTHER);
    typed.value = "";
    save();
    if (list.children.length < options.length || list.querySelector(".first")) {
      typed.focus();
      narrow();
    } else say();
  }

  /** A document is not skipped, since the sample would then no longer be random. @param {number} other */
  async function leave(other) {
    if (other > place && ticked().length === 0)
      return replace(said, "Give a code first. Type “other” if no topic fits.");
    if (isLeaving) return;
    isLeaving = true;
    if ((isOutdated && other > place) || !(await isSaved)) save();
    if (await isSaved) location.hash = placeAt(other < size ? other : null);
    else isLeaving = false;
  }

  /** @param {KeyboardEvent} event */
  function leaveOnEnter(event) {
    if (event.key === "Enter") leave(place + 1);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.isComposing) return;
    const page = 0.9 * reader.clientHeight;
    const distance = new Map(Object.entries({ ArrowDown: LINE, ArrowUp: -LINE, PageDown: page, PageUp: -page })).get(
      event.key,
    );
    if (distance) reader.scrollBy(0, distance);
    else if (event.key !== "Enter") return;
    else if (event.shiftKey) place > 0 && leave(place - 1);
    else if (!typed.value.trim()) leave(place + 1);
    else if (!isLeaving) matches()[0]?.box.click();
    event.preventDefault();
  }

  const list = html("ul", { class: "codes", "aria-label": "Codes" });
  narrow();
  const title = `Document ${number(place + 1)} of ${number(size)}`;
  const content = [
    html(
      "div",
      { class: "titled" },
      heading(title),
      note(
        html("bdi", {}, coder),
        ` has coded ${number(coded)}. `,
        html("a", { href: "#view=coding" }, "Change the coder"),
      ),
    ),
    html(
      "div",
      { class: "coding" },
      html("section", {}, reader),
      html(
        "section",
        {},
        labelled("Code", typed),
        html(
          "p",
          { id: "keys", class: "quiet" },
          "Type a topic's number or name, then Enter. Give as many as fit. Enter alone goes on, Shift+Enter goes back, and ↑ ↓ scroll the text.",
        ),
        isOutdated && html("p", { class: "problem" }, "The topics have changed since you coded this. Check its codes."),
        said,
        html(
          "div",
          { class: "controls" },
          html("button", { disabled: place === 0, onclick: once(() => leave(place - 1)) }, "← Previous"),
          html("button", { onclick: once(() => leave(place + 1)) }, "Next →"),
        ),
        list,
      ),
    ),
  ];
  // On a phone, the focus would bring up a keyboard over the text.
  return { title, content, status: title, focus: matchMedia("(hover: none)").matches ? undefined : typed };
}
