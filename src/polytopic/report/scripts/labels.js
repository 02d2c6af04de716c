// What topics and themes are called, and their colours.

import { linkTo } from "report/address.js";
import { bySize, data, sum } from "report/data.js";
import { html } from "report/dom.js";
import { textOf } from "report/edits.js";

export const UNSTABLE = 0.5;

export const COLOURS = [
  ...["#2f66b3", "#d9730d", "#1b8a5a", "#b3306b", "#7a55c2", "#b08900"],
  ...["#1596b0", "#c8402f", "#6b8e23", "#8c5a3c", "#d16ba5", "#44507a"],
].map((light, place) => `var(--colour-${place}, ${light})`);

/** @param {Topic} topic */
export const nameOf = (topic) => textOf(topic, "name");

/** @param {Topic} topic */
export const labelOf = (topic) => nameOf(topic) ?? topic.label;

/** @param {Topic} topic */
export const titleOf = (topic) => `${topic.number}: ${labelOf(topic)}`;

/** @param {Topic} topic @param {import("report/address.js").Place} place */
export const topicLink = (topic, place = {}, colour = themeOf(topic).colour) =>
  html(
    "a",
    { class: "topic", href: linkTo({ ...place, topic: topic.number }) },
    html("span", { class: "tag", style: `--colour:${colour}` }, String(topic.number)),
    " ",
    html("bdi", {}, labelOf(topic), (topic.stability ?? 1) < UNSTABLE && html("i", { class: "quiet" }, " (unstable)")),
  );

/** The largest first, each with its topics by size. */
const rankedThemes = () =>
  data.themes
    .map((label, number) => ({ number, label, members: bySize.filter((topic) => topic.theme === number) }))
    .filter(({ members }) => members.length > 0)
    .map((theme) => ({ ...theme, share: sum(theme.members.map(({ share }) => share)) }))
    .sort((a, b) => b.share - a.share)
    .map((theme, place) => ({ ...theme, colour: COLOURS[place % COLOURS.length] }));

export let themes = rankedThemes();
addEventListener("replaced", () => {
  themes = rankedThemes();
});

/** @param {Topic} topic */
export const themeOf = (topic) => themes.find(({ number }) => number === topic.theme) ?? themes[0];

/** Its title, or else its id. A bare number would not say what it is. @param {{title: string, id: string}} document */
export const documentName = ({ title, id }) => title.trim() || (/^\d*$/.test(id) ? `Document ${id}` : id);
