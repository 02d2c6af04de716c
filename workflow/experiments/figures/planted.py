"""Planted interactions: the hypergraph that MiFM finds, and how often it finds it."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from experiments.figures.marks import legend_below, panels
from experiments.figures.page import BLUE, INK, RED, Page
from experiments.interactions.summary import recoveries
from experiments.tidy import Runs

_KINDS = {"binary": "0 or 1", "boolean": "boolean", "positive": "uniform from 0 to 2", "centred": "standard Gaussian"}
_COLOURS = RED, BLUE, "#009e73", "#e69f00", "#cc79a7", "#56b4e9"


def hypergraph(page: Page, runs: Runs) -> None:
    fit, data = runs.stacked("planted").iloc[0], recoveries(runs)[1]
    edges = [row for row in fit.found if row["inclusion"] >= 0.5]
    names = list(dict.fromkeys(name for edge in edges for name in edge["variables"]))
    angles = np.linspace(0, 2 * np.pi, len(names), endpoint=False)
    places = dict(zip(names, np.column_stack([np.cos(angles), np.sin(angles)]), strict=True))
    figure, (graph, matrix) = panels(2, 7.5, 4.4, width_ratios=[2.2, 1])
    for number, (edge, colour) in enumerate(zip(edges, _COLOURS, strict=False)):
        corners = np.array([places[name] for name in edge["variables"]])
        hub = 0.62 * corners.mean(axis=0)
        origin = "planted" if edge["variables"] in fit.planted else "not planted"
        label = f"$Z_{number + 1}$: {origin}, inclusion {edge['inclusion']:.2f}, gain {edge['gain']:.3f}"
        for corner in corners:
            graph.plot(*np.transpose([hub, corner]), color=colour, linewidth=2.5)
        box = {"boxstyle": "square", "fc": colour, "ec": colour}
        graph.text(hub[0], hub[1], f"$Z_{number + 1}$", ha="center", va="center", color="white", bbox=box)
        rows = [names.index(name) for name in edge["variables"]]
        matrix.plot([number] * len(rows), rows, "s", color=colour, markersize=9, label=label)
    for name, (x, y) in places.items():
        graph.text(x, y, name, ha="center", va="center", bbox={"boxstyle": "circle", "fc": "white", "ec": INK})
    graph.set(aspect="equal", xlim=(-1.3, 1.3), ylim=(-1.3, 1.3))
    graph.set_axis_off()
    matrix.set(title="Incidence matrix Z", xlim=(-0.6, len(edges) - 0.4), ylim=(len(names) - 0.4, -0.6))
    matrix.set_xticks(range(len(edges)), [f"$Z_{number + 1}$" for number in range(len(edges))])
    matrix.set_yticks(range(len(names)), names)
    legend_below(figure, 2)
    note = f"Variables are {_KINDS[fit.key]}. Shown: the first seed's interactions with inclusion of at least 0.5."
    page.figure("hypergraph", figure, "The hypergraph that MiFM found", f"{data}. {note}")


def recovery(page: Page, runs: Runs) -> None:
    rows, data = recoveries(runs)
    counts = rows.pivot_table("recovered", "order", "kind", "sum", sort=False).rename("order {}".format)
    counts.loc["all at once"] = rows.groupby(["kind", "seed"]).recovered.all().groupby("kind").sum()
    figure, (axes,) = panels(1, 6.4, 3.8)
    width = 0.8 / counts.shape[1]
    for number, (kind, colour) in enumerate(zip(counts.columns, _COLOURS, strict=False)):
        places = np.arange(len(counts)) - 0.4 + (number + 0.5) * width
        axes.bar_label(axes.bar(places, counts[kind], width, color=colour, label=f"variables {_KINDS[kind]}"))
    axes.set_xticks(range(len(counts)), counts.index)
    axes.set(ylabel=f"runs of {rows.seed.nunique()}", ylim=(0, rows.seed.nunique() * 1.1))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    legend_below(figure, 3)
    note = "Recovered: the exact set is among as many of the strongest in interactions_ as were planted."
    page.figure("planted_interactions", figure, "Recovery of planted interactions", f"{data}. {note}")
    page.csv("planted_interactions", rows.assign(data=data, scale=page.scale))
