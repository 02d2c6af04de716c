"""The talk's retail figure."""

import numpy as np
from matplotlib.figure import Figure

from experiments.figures.page import GREY, RED, Page
from experiments.interactions.summary import as_products, retail
from experiments.tidy import Runs

_WEEKDAYS = "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"


def draw(page: Page, runs: Runs) -> None:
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
