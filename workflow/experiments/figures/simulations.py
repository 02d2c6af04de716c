"""The `simulations` target."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from experiments.figures.marks import legend_below, log_axis, panels, spread
from experiments.figures.page import INK, Page
from experiments.phrases import fixed_settings, over_seeds, timing_note
from experiments.tidy import SWEEPS, Runs

_SETTINGS = ["study", "method", "told_k", "sweeps", "seed", "alpha", "eta", "n_words", "n_topics", "n_documents"]
_RESULTS = ["found", "distance", "perplexity", "loss", "seconds", "loading_seconds", "warm_up_seconds", "run"]
_DISTANCE = "minimum-matching distance"


def draw(page: Page, runs: Runs) -> None:
    names = dict.fromkeys(name.partition("-")[0] for name, run in runs.records.items() if "score" in run["steps"])
    studies = {name: _with_sweeps(runs.scores(name)) for name in names}
    for name, (varied, label) in SWEEPS.items():
        # As in the talk, HDP appears only where time is the subject.
        _sweep(page, name, studies[name].query("method != 'hdp'"), varied, label)
    _run_time(page, *(_with_sweeps(runs.timed(name)) for name in ("corpus_size", "time_and_error")))
    table = pd.concat(studies.values())
    table["told_k"] = [page.methods[method]["told_k"] for method in table.method]
    page.csv("simulations", table[[*_SETTINGS, "length", *_RESULTS]].assign(data="simulated LDA", scale=page.scale))


def _with_sweeps(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.assign(sweeps=[settings.get("sweeps", float("nan")) for settings in scores.settings])


def _style(page: Page, method: str) -> dict[str, Any]:
    shown = page.methods[method]
    return page.style(method) | {
        "label": shown["label"] + (" (told K)" if shown["told_k"] else ""),
        "linestyle": "--" if shown["told_k"] else "-",
        "zorder": 3 if shown["told_k"] else 4,
    }


def _sweep(page: Page, name: str, scores: pd.DataFrame, varied: str, label: str) -> None:
    figure, (distance, perplexity, relative, found) = panels(4, 13, 3.9)
    # Seeds differ in their true topics, and so in perplexity, by more than the good methods differ.
    best = scores.groupby([varied, "seed"]).perplexity.transform("min")
    scores = scores.assign(excess=100 * (scores.perplexity / best - 1))
    for method, rows in scores.groupby("method", sort=False):
        style = _style(page, str(method))
        spread(distance, rows, varied, "distance", **style)
        spread(perplexity, rows, varied, "perplexity", **style)
        spread(relative, rows, varied, "excess", **style)
        if not page.methods[str(method)]["told_k"]:
            spread(found, rows, varied, "found", **style)
    truth = scores.groupby(varied).n_topics.first()
    found.plot(truth, color=INK, linewidth=1, linestyle=":", label="true K", zorder=5)
    distance.set(title="Distance to the true topics", ylabel=_DISTANCE)
    perplexity.set(title="Held-out perplexity")
    relative.set(title="Perplexity above the best method's", ylabel="% (linear below 1)")
    relative.set_yscale("symlog", linthresh=1, linscale=0.7)
    relative.set_ylim(bottom=-0.05)
    relative.yaxis.set_major_formatter("{x:g}")
    found.set(title="Topics found", ylim=(0, 1.15 * max(truth.max(), scores.found.max())))
    found.yaxis.set_major_locator(MaxNLocator(integer=True))
    log_axis(distance, "y")
    for axes in figure.axes:
        axes.set(xlabel=label, xticks=truth.index)
        if varied != "n_topics":
            log_axis(axes, "x", truth.index)
        axes.tick_params(axis="x", labelsize=8)
    legend_below(figure, 4)
    data = f"Simulated LDA: {fixed_settings(scores)}. {over_seeds(scores.seed.nunique())} {_budgets(page, scores)}"
    page.figure(name, figure, f"Simulations: {name.replace('_', ' ')}", data)


def _run_time(page: Page, by_size: pd.DataFrame, by_error: pd.DataFrame) -> None:
    figure, (size, error) = panels(2, 10.5, 4.6)
    for method, rows in by_size.groupby("method", sort=False):
        spread(size, rows, "n_documents", "seconds", **_style(page, str(method)))
    for method, rows in by_error.groupby("method", sort=False):
        _time_against_error(error, rows, _style(page, str(method)))
    size.set(title="Time against corpus size", xlabel="documents M", ylabel="seconds")
    error.set(title=f"Error against time, M = {by_error.n_documents.iloc[0]:,}", xlabel="seconds", ylabel=_DISTANCE)
    log_axis(size, "x", by_size.n_documents)
    for axes, which in ((size, "y"), (error, "x"), (error, "y")):
        log_axis(axes, which)
    legend_below(figure, 4)
    data = (
        f"Simulated LDA: {fixed_settings(by_size)}. {timing_note(by_size)} Left: {_budgets(page, by_size)} Right: "
        f"numbers are sweeps, and the error is the median and range over {by_error.seed.nunique()} seed(s)."
    )
    page.figure("run_time", figure, "Simulations: run time", data)


def _time_against_error(axes: Axes, rows: pd.DataFrame, style: dict[str, Any]) -> None:
    budgets = rows.groupby("sweeps", dropna=False)
    seconds, distance = budgets.seconds.median(), budgets.distance.median()
    axes.plot(seconds, distance, markersize=6, **style)
    axes.vlines(seconds, budgets.distance.min(), budgets.distance.max(), color=style["color"], alpha=0.4)
    for sweeps in seconds.index.dropna():
        place = seconds[sweeps], distance[sweeps]
        axes.annotate(f"{sweeps:.0f}", place, (4, 4), textcoords="offset points", color=style["color"], size=8)


def _budgets(page: Page, scores: pd.DataFrame) -> str:
    sweeps = scores.groupby("method").sweeps.first().dropna()
    return " ".join(f"{page.label(str(method))}: {count:.0f} sweeps." for method, count in sweeps.items())
