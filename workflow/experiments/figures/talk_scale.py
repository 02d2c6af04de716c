"""The `talk_scale` target: each claim's gap against the size of the corpus, and the planted theme."""

import textwrap
from collections import defaultdict
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, NullFormatter

from experiments.claims import news, streaming
from experiments.claims.scales import Sweep
from experiments.claims.verdict import SETTINGS
from experiments.figures import stories
from experiments.figures.page import BLUE, GREY, INK, RED, Page
from experiments.figures.streaming_tables import method_label
from experiments.phrases import duration, rounded
from experiments.talk_scale.semi_synthetic import DRAWN, REAL, TRUTH
from experiments.tidy import Runs

_COLOURS = {REAL: INK, DRAWN: BLUE}
_PUBLISHED: dict[str, Any] = {"linestyle": "--", "markerfacecolor": "white"}
_BOUND: dict[str, Any] = {"color": GREY, "linewidth": 1}
_TALK: dict[str, Any] = {"color": RED, "linewidth": 1, "linestyle": ":"}
_TITLES = {"news": "News", "years": "Over the years", "groups": "Across groups"}
_COLUMNS = 4


def draw(page: Page, runs: Runs, *, corpora: dict[str, str]) -> None:
    sweeps = [news.sweep(runs), *streaming.sweeps(runs)]
    _gaps(page, sweeps, corpora)
    _tables(page, runs, sweeps, corpora)
    sdm = sweeps[1].largest(DRAWN).query("method == 'sdm'").sort_values("published").iloc[0]
    share = runs.settings("talk_scale-years")["theme"]["document_share"]
    data = (
        f"Semi-synthetic: {sdm.n_documents:,} documents modelled on {corpora['years']}; our defaults. A theme is "
        f"planted in {share:.0%} of them: its lasting words stay, and its waves come and go in their numbers' order"
    )
    stories.draw(page, "planted_theme", page.label("sdm"), sdm.story, data)


def _gaps(page: Page, sweeps: list[Sweep], corpora: dict[str, str]) -> None:
    """A claim's two kinds of settings share a panel."""
    panels = defaultdict(list)
    for sweep in sweeps:
        for statement in sweep.judged:
            panels[sweep, statement.partition(": ")[0]].append(statement)
    n_rows = -(-len(panels) // _COLUMNS)
    figure = Figure(figsize=(12, 2.9 * n_rows))
    for number, ((sweep, _), statements) in enumerate(panels.items(), 1):
        _panel(figure.add_subplot(n_rows, _COLUMNS, number), sweep, statements)
    keys = [
        *(Line2D([], [], marker="o", color=colour, label=f"{text} text") for text, colour in _COLOURS.items()),
        Line2D([], [], marker="o", color=GREY, label=SETTINGS[True], **_PUBLISHED),
        Line2D([], [], label="where the verdict changes", **_BOUND),
        Line2D([], [], label="the talk's size", **_TALK),
    ]
    figure.legend(handles=keys, loc="lower center", ncols=len(keys))
    sources = "; ".join(f"{_TITLES[name].lower()}, {label}" for name, label in corpora.items())
    foot = (
        f"The semi-synthetic text is drawn from a Gibbs sampler's fit to the real ({sources}). One run of each. "
        "A cross marks a result that cannot speak for the real text, because the two disagree at the real size."
    )
    page.figure("gaps_against_size", figure, "Each claim's gap against the size of the corpus", foot)


def _panel(axes: Axes, sweep: Sweep, statements: list[str]) -> None:
    for statement in statements:
        for text, by_size in sweep.judged[statement].items():
            sizes, gaps = list(by_size), [claim.gap for claim in by_size.values() if claim.gap]
            style = _PUBLISHED if statement.endswith(SETTINGS[True]) else {}
            axes.plot(sizes, [gap.value for gap in gaps], marker="o", color=_COLOURS[text], **style)
            if text == DRAWN and not sweep.speaks(statement):
                axes.plot(sizes[-1], gaps[-1].value, marker="x", markersize=11, color=INK)
    axes.axhline(gaps[0].bound, **_BOUND)
    axes.axvline(sweep.talks_size, **_TALK)
    axes.set(
        title=textwrap.fill(f"{_TITLES[sweep.name]}: {gaps[0].name}", 36), xlabel="training documents", xscale="log"
    )
    axes.xaxis.set(
        major_locator=LogLocator(subs=(1, 3)), major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter()
    )
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.4g}"))


def _tables(page: Page, runs: Runs, sweeps: list[Sweep], corpora: dict[str, str]) -> None:
    blocks: list[str | pd.DataFrame] = []
    frames = []
    for sweep in sweeps:
        rows, name = sweep.rows.drop(columns="story", errors="ignore"), f"talk_scale-{sweep.name}"
        labels = [
            "The true topics" if method == TRUTH else method_label(page, method, published).removesuffix(", pooled")
            for method, published in zip(rows.method, rows.published, strict=True)
        ]
        frames.append(rows.assign(method=labels, corpus=corpora[sweep.name], run=name))
        workers = runs.settings(name).get("n_workers")
        shown = {
            "Text": rows.text,
            "Documents": rows.n_documents.map(rounded),
            "Method": labels,
            "Topics": rows.found,
            "Perplexity": rows.perplexity.map(rounded),
            **({"Coherence": rows.coherence.map(rounded)} if "coherence" in rows else {}),
            **({"By the talk's scoring": rows.talks_perplexity.map(rounded)} if "talks_perplexity" in rows else {}),
            f"Time, projected for {workers} workers" if workers else "Time": rows.seconds.dropna().map(duration),
        }
        sampler = runs[name]["steps"]["template"]["settings"]
        source = (
            f"The real text is: {corpora[sweep.name]}. The semi-synthetic text is drawn from {sampler['n_topics']} "
            f"topics that {sampler['sweeps']} sweeps of Gibbs found in it. Compare perplexities within one text only."
        )
        blocks += [f"## {_TITLES[sweep.name]}", source, pd.DataFrame(shown)]
    page.csv(
        "talk_scale", pd.concat(frames).rename(columns={"published": "published_settings"}).assign(scale=page.scale)
    )
    page.markdown("talk_scale", "Real and semi-synthetic text, up to the talk's sizes", *blocks)
