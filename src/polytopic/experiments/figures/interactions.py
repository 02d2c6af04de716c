"""The `interactions` target."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from polytopic.experiments.figures import genetics
from polytopic.experiments.figures.marks import legend_below, panels
from polytopic.experiments.figures.page import BLUE, GREY, INK, RED, Page
from polytopic.experiments.tidy import Runs

_KINDS = {"binary": "0 or 1", "boolean": "boolean", "positive": "uniform from 0 to 2", "centred": "standard Gaussian"}
_COLOURS = RED, BLUE, "#009e73", "#e69f00", "#cc79a7", "#56b4e9"
_WEEKDAYS = "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"


def draw(page: Page, runs: Runs) -> None:
    genetics.table(page, runs)
    _retail(page, runs)
    _hypergraph(page, runs)
    _recovery(page, runs)


def recoveries(runs: Runs) -> tuple[pd.DataFrame, str]:
    """For each planted interaction, whether it is among as many of the strongest as were planted; and the data."""
    fits = runs.stacked("planted")
    rows = [
        {"kind": fit["key"], "seed": fit["seed"], "order": len(planted), "recovered": planted in _top(fit)}
        for fit in fits.to_dict("records")
        for planted in fit["planted"]
    ]
    table = runs.settings(f"planted-{fits.key.iloc[0]}")["table"]
    data = (
        f"Simulated: interactions of order {', '.join(map(str, table['orders']))} planted together among "
        f"{table['n_variables']} variables, {table['n_rows']:,} rows"
    )
    return pd.DataFrame(rows), data


def retail(runs: Runs) -> tuple[dict[str, Any], str]:
    """The retail run, and the description of its data."""
    run = next(record for name, record in runs.records.items() if name.startswith("retail-"))
    source = "Simulated sales" if run["simulated"] else "Corporación Favorita (Kaggle)"
    return run, "{}: {rows:,} daily counts of {stores} stores in {cities} cities".format(source, **run["size"])


def as_products(found: list[dict[str, Any]]) -> str:
    return "; ".join(" × ".join(row["variables"]) for row in found) or "no interaction"


def _top(fit: dict) -> list[list[str]]:
    return [row["variables"] for row in fit["found"][: len(fit["planted"])]]


def _retail(page: Page, runs: Runs) -> None:
    run, data = retail(runs)
    figure = Figure(figsize=(10.5, 4.8))
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=[2.3, 1])[0]
    maps, bars = left.subplots(len(run["stores"]), 1, sharex=True, squeeze=False)[:, 0], right.subplots()
    grids = [np.array(store["coefficients"]) - np.mean(store["coefficients"]) for store in run["stores"]]
    limit = max(np.abs(grid).max() for grid in grids)
    for axes, store, grid in zip(maps, run["stores"], grids, strict=True):
        image = axes.pcolormesh(store["weeks"], range(7), grid, cmap="RdBu_r", vmin=-limit, vmax=limit)
        axes.set(title=f"Store {store['store']}, {store['city']}", ylim=(6.5, -0.5))
        axes.set_yticks(range(7), _WEEKDAYS)
    maps[-1].set(xlabel="week of the year")
    left.colorbar(image, ax=maps, label="coefficient, less the store's mean")
    names = [name.replace(", ", ",\n") for name in run["errors"]]
    colours = [RED if name.startswith("MiFM") else GREY for name in names]
    bars.bar_label(bars.barh(names, list(run["errors"].values()), 0.6, color=colours), fmt="%.4f", padding=3)
    bars.set(title="Held-out error", xlabel="RMSE of log(1 + transactions)", xmargin=0.25)
    bars.invert_yaxis()
    origin = "was given this interaction; left free, it" if run["was_given"] else "found this interaction. In all, it"
    note = (
        f"The sampler {origin} found {as_products(run['found'])}. A store determines its city, so "
        "store × weekday × week counts as the same interaction."
    )
    page.figure("retail", figure, "The interaction city × store × weekday × week", f"{data}. {note}")


def _hypergraph(page: Page, runs: Runs) -> None:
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
        label = f"$Z_{number + 1}$: {origin}, inclusion {edge['inclusion']:.2f}, importance {edge['importance']:.3f}"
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


def _recovery(page: Page, runs: Runs) -> None:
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
