"""The `generalized_gdm` target."""

import numpy as np

from experiments.figures.marks import legend_below, log_axis, panels, spread
from experiments.figures.page import BLUE, Page
from experiments.figures.plane import (
    dots,
    mark_centroids,
    mark_estimate,
    triangles,
)
from experiments.generalized.summary import errors
from experiments.tidy import Runs


def draw(page: Page, runs: Runs) -> None:
    _triangles(page, runs)
    _sweep(page, runs)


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
        dots(axes, np.array(case["points"]), BLUE, size=1.5)
        mark_centroids(axes, np.array(case["centroids"]))
        mark_estimate(axes, np.array(case["estimate"]), size=4)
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
        label = f"{page.label(str(key))} ({part.seed.nunique()} seed{'s' * (part.seed.nunique() > 1)})"
        spread(axes, part, "alpha", "distance", label=label, **page.style(str(key)))
    axes.set(xlabel="Dirichlet concentration α", ylabel="distance to the true topics")
    log_axis(axes, "x", rows.alpha)
    log_axis(axes, "y")
    legend_below(figure, 2)
    sweeps = runs.settings("alpha-gibbs")["method"]["variants"][0]["sweeps"]
    note = f"Median and range over seeds. All are told K; Gibbs has the true priors and {sweeps} sweeps."
    page.figure("error_against_alpha", figure, "Error against α on skewed simplices", f"{data}. {note}")
    page.csv("error_against_alpha", rows.assign(method=rows.pop("key").map(page.label), data=data, scale=page.scale))
