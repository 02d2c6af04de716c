"""The `generalized_gdm` target."""

import numpy as np
import pandas as pd
from matplotlib.patches import Polygon

from polytopic.experiments.figures.marks import legend_below, log_axis, panels, spread
from polytopic.experiments.figures.page import BLUE, INK, RED, Page
from polytopic.experiments.figures.pictures import dots, triangles
from polytopic.experiments.tidy import Runs


def draw(page: Page, runs: Runs) -> None:
    _triangles(page, runs)
    _sweep(page, runs)


def errors(runs: Runs) -> tuple[pd.DataFrame, str]:
    """The rows of the sweep over α, and a description of its data."""
    rows, simplex = runs.stacked("alpha"), runs.settings("alpha-gdm")["simplex"]
    data = "V = {n_dimensions:,}, K = {n_vertices}, M = {n_points:,}, N = {length:,}".format(**simplex)
    return rows, f"Simulated: {data}, vertices shrunk toward their centre by U(0.5, 1)"


def _triangles(page: Page, runs: Runs) -> None:
    run, settings = runs["generalized-triangles"], runs.settings("generalized-triangles")
    titles = [
        f"{'Generalized ' * case['generalized']}GDM, α = {case['alpha']:g}\nerror {case['error']:.0%}"
        for case in run["rows"]
    ]
    figure, row = triangles(run, *titles)
    figure.set_size_inches(3.1 * len(row), 2.9)
    corners = np.concatenate([run["topics"], *(case["estimate"] for case in run["rows"])])
    low, high = corners.min(axis=0) - 0.04, corners.max(axis=0) + 0.04
    for axes, case in zip(row, run["rows"], strict=True):
        centroids, estimate = np.array(case["centroids"]), np.array(case["estimate"])
        dots(axes, np.array(case["points"]), BLUE, size=1.5)
        axes.plot(*centroids.T, "X", color=INK, markersize=8, markeredgecolor="white", label="centroid", zorder=5)
        axes.add_patch(Polygon(estimate, fill=False, edgecolor=RED, linestyle="--", linewidth=1.3, zorder=4))
        axes.plot(*estimate.T, "o", color=RED, markersize=4, label="estimated topic", zorder=6)
        axes.patches[0].remove()  # The word simplex, which would leave the triangle small.
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    legend_below(figure, 3)
    data = (
        f"Simulated: {settings['size']:,} points of a skewed triangle ({settings['shown']:,} shown), without word "
        "noise. Generalized GDM is told α. The error is the distance to the true topics over the shortest edge."
    )
    page.figure("generalized_triangles", figure, "Any α and any simplex", data)


def _sweep(page: Page, runs: Runs) -> None:
    rows, data = errors(runs)
    figure, (axes,) = panels(1, 6.4, 4.2)
    for key, part in rows.groupby("key", sort=False):
        style = page.methods[str(key)]
        label = f"{style['label']} ({part.seed.nunique()} seed{'s' * (part.seed.nunique() > 1)})"
        spread(axes, part, "alpha", "distance", label=label, color=style["colour"], marker=style["marker"])
    axes.set(xlabel="Dirichlet concentration α", ylabel="distance to the true topics")
    log_axis(axes, "x", rows.alpha)
    log_axis(axes, "y")
    legend_below(figure, 2)
    sweeps = runs.settings("alpha-gibbs")["method"]["variants"][0]["sweeps"]
    note = f"Median and range over seeds. All are told K; Gibbs has the true priors and {sweeps} sweeps."
    page.figure("error_against_alpha", figure, "Error against α on skewed simplices", f"{data}. {note}")
    page.csv("error_against_alpha", rows.assign(method=rows.pop("key").map(page.label), data=data, scale=page.scale))
