"""How the amount of data moves the talk's two tables of streaming and distributed matching."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from experiments.figures.page import BLUE, GREY, INK, RED, Page
from experiments.figures.streaming_tables import method_label
from experiments.phrases import listed, rounded
from experiments.streaming.summary import by_size, overlapped
from experiments.tidy import Runs

_COLOURS = {"sdm": BLUE, "dm": "#e69f00", "sddm": RED, "sdm_topic_model": "#6a1b9a", "dtm": INK}
_PLAIN = FuncFormatter(lambda value, _: rounded(value))


def against_dtm(page: Page, runs: Runs, label: str) -> None:
    """A line joins the sizes that have the same vocabulary. Any other size is a point by itself."""
    rows, figure = by_size(runs), Figure(figsize=(10, 4.2))
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, rival, name in zip(panels, ("dtm", "gibbs"), ("DTM", "pooled Gibbs"), strict=True):
        shown = rows[rows.method.isin(set(_COLOURS) - {rival})].dropna(subset=f"to_{rival}")
        axes.axhline(1, color=GREY, linewidth=1)
        for _, alike in shown.groupby("n_words"):
            _lines(page, axes, alike, "n_documents", f"to_{rival}")
        axes.set(title=f"Against {name}", xlabel="training passages", ylabel=f"perplexity ÷ that of {name}")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    _legend(figure)
    sizes = "; ".join(
        f"{listed(own.n_documents.unique())} passages with {n_words:,} words"
        + "".join(f", where Gibbs is told K = {count:.0f}" for count in own.gibbs_topics.dropna().unique())
        for n_words, own in rows.groupby("n_words")
    )
    page.figure("sdm_against_size", figure, "SDM against the size of the corpus", f"{label}: {sizes}. Lower is better.")


def across_shards(page: Page, runs: Runs, label: str) -> None:
    rows, figure = overlapped(runs.rows("causes-shards").query("every == 1")), Figure(figsize=(11, 3.8))
    columns = {
        "perplexity": "perplexity",
        "found": "topics found",
        "seconds": f"projected time on {runs.settings('causes-shards')['n_workers']} workers (s)",
    }
    panels = figure.subplots(1, 3)
    for axes, (column, name) in zip(panels, columns.items(), strict=True):
        _lines(page, axes, rows, "shard_size", column)
        axes.set(xlabel="passages in one of SDDM's shards", ylabel=name)
        axes.set_xticks(rows.shard_size.unique())
    panels[1].set_ylim(0)
    panels[2].set_yscale("log")
    panels[2].yaxis.set(major_locator=LogLocator(subs=(1, 3)), major_formatter=_PLAIN, minor_formatter=NullFormatter())
    _legend(figure)
    foot = (
        f"All the {label}, with their periods joined into {listed(rows.n_periods.unique())}. The time is projected "
        "from CPU times on one core: the longer of the matching and the shards' fits, spread over the workers, or for "
        "DM their sum. One run of each."
    )
    page.figure("shard_size", figure, "SDM, DM and SDDM against the size of a shard", foot)


def _lines(page: Page, axes: Axes, rows: pd.DataFrame, x: str, y: str) -> None:
    for (method, published), own in rows.groupby(["method", "published"]):
        style: dict[str, Any] = {"linestyle": "--", "markerfacecolor": "white"} if published else {}
        name = method_label(page, str(method), bool(published))
        axes.plot(own[x], own[y], marker="o", color=_COLOURS[str(method)], label=name, **style)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(_PLAIN)
    axes.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)


def _legend(figure: Figure) -> None:
    lines = {line.get_label(): line for axes in figure.axes for line in axes.get_legend_handles_labels()[0]}
    figure.legend(handles=list(lines.values()), loc="lower center", ncols=3)
