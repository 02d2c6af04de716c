"""`TopicModel` against Gibbs sampling on real text: perplexity against time, and the topics themselves."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from experiments.figures.marks import legend_below, log_axis, panels
from experiments.figures.page import GREY, Page
from experiments.tidy import Record, machine

_OURS = "topic_model"
_SHOWN_WORDS = 12


def draw(page: Page, duels: dict[str, Record]) -> None:
    """`duels` holds the run of each corpus, by its label."""
    figure, all_axes = panels(len(duels), max(3.3 * len(duels), 7.5), 4.2)
    for axes, (corpus, run) in zip(all_axes, duels.items(), strict=True):
        rows = pd.DataFrame(run["rows"]).query("seed == seed.iloc[0]")
        _curves(page, axes, rows)
        name = corpus.partition(",")[0].removesuffix(" of the last 40 years")
        axes.set_title(f"{name}\nK = {rows.found.iloc[0]}")
    all_axes[0].set(ylabel="held-out perplexity")
    legend_below(figure, 2 if len(duels) < 3 else 4)
    machines = " and ".join(sorted({machine(run) for run in duels.values()}))
    data = (
        "One seed. Numbers are sweeps, or the most passes allowed. The sampler learns α. Times are of the fit alone, "
        f"without loading or compilation, on {machines}."
    )
    page.figure("perplexity_against_time", figure, "Perplexity against time", data)

    blocks: list[str | pd.DataFrame] = []
    for corpus, run in duels.items():
        words = pd.DataFrame({"words": [", ".join(words[:_SHOWN_WORDS]) for words in run["top_words"]]})
        found = ", ".join(map(str, run["found"]))
        blocks += [f"## {corpus}\n\nK over the seeds: {found}.", words.reset_index(names="topic")]
    page.markdown("topic_model_topics", "TopicModel's topics", "The defaults and one seed; largest first.", *blocks)


def _curves(page: Page, axes: Axes, rows: pd.DataFrame) -> None:
    ours, gibbs = page.methods[_OURS], page.methods["gibbs"]
    sampled, budgeted = rows.dropna(subset="sweeps"), rows.dropna(subset="max_passes")
    best = sampled.best.astype(bool)
    other = sampled[~best]
    axes.plot(other.seconds, other.perplexity, ":", color=GREY, label=f"{gibbs['label']}, the other η")
    for curve, numbered, count, style, label in (
        (sampled[best], sampled[best], "sweeps", gibbs, f"{gibbs['label']}, the better η"),
        (budgeted, budgeted.iloc[[0, -1]], "max_passes", ours, f"{ours['label']}, told K"),
    ):
        axes.plot(curve.seconds, curve.perplexity, color=style["colour"], marker=style["marker"], label=label)
        for place in numbered.itertuples():
            text, point = f"{getattr(place, count):,.0f}", (place.seconds, place.perplexity)
            axes.annotate(text, point, (3, 6), textcoords="offset points", color=style["colour"], size=7)
    default = rows.iloc[0]
    ring: Any = {"marker": "o", "markersize": 11, "fillstyle": "none", "linestyle": "none", "color": ours["colour"]}
    axes.plot(default.seconds, default.perplexity, label=f"{ours['label']}, the defaults", **ring)
    axes.set(xlabel="seconds")
    axes.margins(x=0.1)
    log_axis(axes, "x")
    low, high = axes.get_xlim()
    axes.set_xticks([10.0**power for power in range(-3, 5) if low <= 10.0**power <= high])
