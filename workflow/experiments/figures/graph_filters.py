"""The `graph_filters` target."""

from math import isqrt
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.spatial.distance import squareform

from experiments.figures.marks import legend_below, panels
from experiments.figures.page import BLUE, GREY, INK, RED, Page
from experiments.figures.seeds import grouped_bars, mean_and_range
from experiments.figures.targets import against_targets
from experiments.tidy import Runs

_GRAPHS = {
    "learnt": ("learnt graph", RED),
    "true": ("true graph", INK),
    "random": ("random graph", BLUE),
    "none": ("no graph", GREY),
    "correlation": ("absolute correlation", "#e69f00"),
}
_KINDS = {"diffusion": "diffusion", "agreement": "agreement"}
_CLASSIFIERS = {"ups": "UPSClassifier", "logistic": "Logistic regression", "mlp": "MLP, 100 hidden units"}
_PLANTED, _DIGITS = "graph_filters-planted", "graph_filters-digits"


def draw(page: Page, runs: Runs, *, targets: dict[str, Any]) -> None:
    rows, digits = pd.DataFrame(runs[_PLANTED]["rows"]), pd.DataFrame(runs[_DIGITS]["rows"])
    planted_data, digits_data = _planted_data(runs), _digits_data(runs)
    _graphs(page, runs, planted_data)
    _scores(page, rows, planted_data)
    _pixels(page, runs, digits_data)
    page.csv("planted_graph_scores", rows.assign(data=planted_data, scale=page.scale, run=_PLANTED))
    named = digits.assign(method=digits.method.map(_CLASSIFIERS))
    page.csv("digits", named.assign(data=digits_data, scale=page.scale, run=_DIGITS))

    headings = {f"auc_{name}": f"edge AUC, {_GRAPHS[name][0]}" for name in ("learnt", "correlation")}
    headings |= {"kept": "share of edges kept"}
    headings |= {f"accuracy_{name}": f"accuracy, {_GRAPHS[name][0]}" for name in ("learnt", "true", "random", "none")}
    planted = rows.groupby("kind", sort=False)[list(headings)].agg(mean_and_range).rename(columns=headings)
    classifiers = named.groupby("method", sort=False)[["accuracy", "kept", "seconds"]].agg(mean_and_range)
    ups = digits[digits.method == "ups"]
    figures = [
        *(("auc", f"{kind}: edge AUC", part.auc_learnt.min()) for kind, part in rows.groupby("kind", sort=False)),
        ("accuracy", "digits: accuracy", ups.accuracy.min()),
        ("kept", "digits: share of edges kept", ups.kept.max()),
        ("seconds", "digits: seconds for one fit", ups.seconds.max()),
    ]
    page.markdown(
        "graph_filters",
        "Graph filters with a learnt graph",
        f"## A planted graph\n\n{planted_data} Cells are the mean and range over seeds.",
        planted.T.rename_axis("figure").reset_index(),
        f"## Digits\n\n{digits_data} The rivals are scikit-learn's, on standardised pixels.",
        classifiers.rename(columns=headings).reset_index(),
        "## Targets\n\nEach figure is the worst over the seeds.",
        against_targets(figures, targets),
    )


def _planted_data(runs: Runs) -> str:
    settings = runs.settings(_PLANTED)
    size = "{n_samples:,} training signals on a random graph of {n_nodes} nodes and {n_edges} edges"
    return (
        f"Simulated: {size.format(**settings['data'])}; {settings['n_test']:,} more to test. In diffusion, the class "
        "is how far noise has spread along the graph. In agreement, the signals are white noise and the class is "
        f"whether neighbours agree. {_how(settings)}"
    )


def _digits_data(runs: Runs) -> str:
    settings = runs.settings(_DIGITS)
    held_out = f"{settings['test_share']:.0%} held out"
    return f"scikit-learn's {runs[_DIGITS]['size']:,} digits of 8 × 8 pixels, {held_out}. {_how(settings)}"


def _how(settings: dict[str, Any]) -> str:
    changes = ", ".join(f"{name}={value}" for name, value in settings["model"].items())
    return f"UPSClassifier({changes}), {len(settings['seeds'])} seed(s)."


def _graphs(page: Page, runs: Runs, data: str) -> None:
    kinds = runs[_PLANTED]["graphs"]
    figure = Figure(figsize=(8.4, 0.4 + 2.7 * len(kinds)))
    for row, (kind, graphs) in zip(figure.subplots(len(kinds), 3, squeeze=False), kinds.items(), strict=True):
        for axes, (name, edges) in zip(row, graphs.items(), strict=True):
            axes.imshow(squareform(edges), cmap="Greys", vmin=0)
            axes.set(title=_GRAPHS[name][0], xticks=[], yticks=[])
            axes.spines[:].set_visible(True)
        row[0].set_ylabel(_KINDS[kind], fontsize=10)
    note = "Shown: the first seed's adjacency matrices, each shaded from zero to its own largest entry."
    page.figure("planted_graph", figure, "Recovery of a planted graph", f"{data} {note}")


def _scores(page: Page, rows: pd.DataFrame, data: str) -> None:
    scores = pd.wide_to_long(
        rows, ["auc", "accuracy"], ["kind", "seed"], "method", sep="_", suffix=r"\w+"
    ).reset_index()
    figure, (accuracy, recovery) = panels(2, 8.4, 3.6, width_ratios=[1.7, 1])
    for axes, score, title in ((accuracy, "accuracy", "Test accuracy"), (recovery, "auc", "Edge recovery (AUC)")):
        grouped_bars(axes, scores, score, _KINDS, _GRAPHS)
        axes.set(title=title, ylim=(0, 1.08))
        axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1, zorder=0.8)
    legend_below(figure, 5)
    note = "Mean and range over seeds; the dotted line is chance."
    page.figure("planted_graph_scores", figure, "One network on four graphs", f"{data} {note}")


def _pixels(page: Page, runs: Runs, data: str) -> None:
    edges, image = np.array(runs[_DIGITS]["graph"]), np.array(runs[_DIGITS]["mean_image"])
    side, kept = isqrt(len(image)), edges > 0
    places = np.column_stack(np.divmod(np.arange(len(image)), side)[::-1])
    ends = places[np.column_stack(np.triu_indices(len(image), 1))[kept]]
    strengths, steps = edges[kept] / edges.max(), np.abs(ends[:, 0] - ends[:, 1]).max(axis=1)
    figure, (axes,) = panels(1, 5.6, 5.6)
    axes.imshow(image.reshape(side, side), cmap="Greys", vmax=2.5 * image.max())
    # A long edge is bowed, or it would hide the short ones along its row or column.
    along = np.linspace(0, 1, 20)[:, None]
    for chosen, bow, colour, name in (
        (steps > 1, 0.5, BLUE, "longer"),
        (steps == 1, 0, RED, "between touching pixels"),
    ):
        lines = [a + along * (b - a) + bow * along * (1 - along) * (b - a)[::-1] * [1, -1] for a, b in ends[chosen]]
        axes.add_collection(LineCollection(lines, colors=colour, linewidths=5 * strengths[chosen], alpha=0.8))
        label = f"{name}: {chosen.sum()} edges, {strengths[chosen].sum() / strengths.sum():.0%} of the weight"
        axes.plot([], [], color=colour, label=label)
    axes.plot(*places.T, "o", color=INK, markersize=3)
    axes.set_axis_off()
    legend_below(figure, 1)
    note = (
        "Shown: the first seed's edges, as wide as their weights, over the mean image. The model never sees the grid."
    )
    page.figure("digits_graph", figure, "The graph learnt from digits", f"{data} {note}")
