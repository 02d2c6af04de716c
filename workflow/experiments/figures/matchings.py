"""Which local topic went to which global one."""

import pandas as pd
from matplotlib.figure import Figure

from experiments.figures.marks import legend_below
from experiments.figures.page import BLUE, GREY, INK, RED, Page
from experiments.tidy import Record

_INCHES_PER_ROW = 0.17
_MAX_TOPICS = 45


def over_time(page: Page, run: Record, corpus: str) -> None:
    (before, period), labels, n_old = run["periods"], run["labels"], len(run["global"])
    matched = sorted(label for label in labels if label < n_old)
    shown = matched + sorted(set(run["held_before"]) - set(matched))
    figure = Figure(figsize=(8.5, 1.6 + _INCHES_PER_ROW * max(len(shown), len(labels))))
    axes = figure.subplots()
    for y, topic in enumerate(shown):
        kind, colour = ("matched", BLUE) if topic in matched else ("absent now, and kept", GREY)
        axes.plot(0, y, "o", color=colour, label=kind)
        axes.text(-0.04, y, f"{run['global'][topic]}  ({topic})", ha="right", va="center", size=8)
    # Local topics come in the order in which the scan found them.
    for y, (name, topic, cosine) in enumerate(zip(run["local"], labels, run["cosines"], strict=True)):
        old = topic < n_old
        axes.plot(1, y, "o", color=BLUE if old else RED, label="matched" if old else "born")
        note = f"cos {cosine:.2f}" if old else f"new topic {topic}"
        axes.text(1.04, y, f"{name}  ({note})", va="center", size=8, color=INK if old else RED)
        if old:
            axes.plot([0, 1], [shown.index(topic), y], color=BLUE, linewidth=0.8, alpha=0.6)
    axes.text(-0.04, -1.5, f"Global topics after {before}", ha="right", weight="bold")
    axes.text(1.04, -1.5, f"Local topics of {period}", weight="bold")
    axes.set(xlim=(-1.5, 2.7), ylim=(max(len(shown), len(labels)), -2.5))
    axes.set_axis_off()
    legend_below(figure, 3)
    data = (
        f"{corpus}; SDM with our defaults. Of the {n_old} global topics, those held in either period are shown, "
        "each named by the words that it raises the most above the corpus's."
    )
    page.figure("matching_over_time", figure, "Matching one period's topics", data)


def across_groups(page: Page, run: Record, corpus: str) -> None:
    matches = pd.DataFrame(run["matches"], columns=["group", "topic", "share"])
    shares = matches.pivot_table("share", "topic", "group")
    largest = shares.loc[shares.sum(axis=1).nlargest(_MAX_TOPICS).index]
    shown = largest.loc[sorted(largest.index, key=lambda k: (-largest.loc[k].count(), *largest.loc[k].isna()))]
    figure = Figure(figsize=(7.5, 1.8 + _INCHES_PER_ROW * len(shown)))
    axes = figure.subplots()
    for y, (_, row) in enumerate(shown.iterrows()):
        held = row.reset_index(drop=True).dropna()
        colour, kind = (BLUE, "matched across groups") if len(held) > 1 else (RED, "one group's own")
        axes.plot(held.index, [y] * len(held), color=colour, linewidth=0.7)
        axes.scatter(held.index, [y] * len(held), s=10 + 130 * held / matches.share.max(), color=colour, label=kind)
    axes.set_yticks(range(len(shown)), [run["global"][topic] for topic in shown.index], size=8)
    axes.set_xticks(range(shown.shape[1]), [name.replace("-", "-\n").replace(" ", "\n") for name in shown.columns])
    axes.set(xlim=(-0.5, shown.shape[1] - 0.5), ylim=(len(shown), -1))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    legend_below(figure, 2)
    data = (
        f"{corpus}; DM with our defaults. The largest {len(shown)} of {len(shares)} global topics. A dot is a "
        "group's local topic, and grows with its share of that group."
    )
    page.figure("matching_across_groups", figure, "Matching the groups' topics", data)
