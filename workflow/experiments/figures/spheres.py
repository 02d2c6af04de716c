"""Polytopes that move, and their topics on the sphere."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon
from matplotlib.ticker import MaxNLocator

from experiments.figures.marks import legend_below, panels
from experiments.figures.page import BLUE, GREY, INK, RED, Page
from experiments.tidy import Record
from polytopic.geometry.cloud import unit

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c564b", "#555555")


def polytopes(page: Page, run: Record, corpus: str) -> None:
    figure, row = panels(2, 10, 4.8, sharex=True, sharey=True)
    earlier, later = run["polytopes"]
    for axes, picture, colour in zip(row, (earlier, later), (BLUE, RED), strict=True):
        topics, documents = np.array(picture["topics"]), np.reshape(picture["documents"], (-1, 2))
        axes.scatter(documents[:, 0], documents[:, 1], s=9, color=GREY, linewidths=0, label="passage")
        axes.add_patch(Polygon(topics, fc=colour + "14", ec=colour, label=f"local topics of {picture['period']}"))
        axes.plot(*topics.T, "o", color=colour)
        for name, vertex in zip(run["names"], topics, strict=True):
            box = {"fc": "white", "ec": "none", "alpha": 0.85, "pad": 1.5}
            _label_outward(axes, name.replace(" ", "\n"), vertex, 30, bbox=box)
        axes.set(title=str(picture["period"]), aspect="equal")
        axes.margins(0.12)
        axes.set_axis_off()
    row[1].add_patch(Polygon(earlier["topics"], fill=False, edgecolor=BLUE, linestyle="--"))
    legend_below(figure, 3)
    data = (
        f"{corpus}. One face of each period's CoSAC polytope, in the plane that fits both best, with the passages "
        "that are mostly about its three topics."
    )
    page.figure("polytopes_over_time", figure, "The topic polytope moves", data)


def drift(page: Page, run: Record, corpus: str) -> None:
    figure = Figure(figsize=(9.5, 6))
    axes = figure.subplot_mosaic("012;ccc", height_ratios=(1.5, 1))
    for key, name, topic, colour in zip("012", run["names"], run["drift"], _COLOURS, strict=False):
        path = np.array(topic["path"])
        path = path @ _globe(axes[key], path.mean(axis=0))
        _path(axes[key], path, colour)
        for end in (0, -1):
            _label_outward(axes[key], topic["periods"][end], path[end, :2], 17)
        axes[key].set_title(name, color=colour)
        axes["c"].plot(topic["periods"], topic["cosines"], marker=".", color=colour)
    axes["c"].set(title="Likeness to the topic's first position", xlabel="period", ylabel="cosine in all dimensions")
    axes["c"].xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    data = (
        f"{corpus}; SDM with our defaults. Each sphere shows a topic's direction from the centre, in the three "
        "dimensions that hold the most of its path."
    )
    page.figure("drift_on_sphere", figure, "Topics drift on the sphere", data)


def beta_process(page: Page, run: Record, settings: Record) -> None:
    figure, (sticks, held, sphere) = panels(3, 11, 4.2, width_ratios=(0.7, 1, 1.2))
    directions, holds = np.array(run["directions"]), np.array(run["held"])
    view = _globe(sphere, directions[:, :2].mean(axis=(0, 1)))
    for topic, popularity in enumerate(run["popularity"]):
        colour, periods = _COLOURS[topic % len(_COLOURS)], np.flatnonzero(holds[:, topic]) + 1
        sticks.barh(topic + 1, popularity, height=0.35, color=colour)
        held.scatter(periods, [topic + 1] * len(periods), color=colour, marker="x")
        path = directions[:, topic] @ view
        alpha = 1.0 if path[:, 2].mean() > 0 else 0.35
        _path(sphere, path, colour, alpha)
        local = [each["directions"][each["topics"].index(topic)] for each in run["local"] if topic in each["topics"]]
        sphere.plot(*(local @ view).T[:2], "x", color=colour, alpha=alpha)
    for axes in (sticks, held):
        axes.set(yticks=range(1, holds.shape[1] + 1), ylim=(holds.shape[1] + 0.6, 0.4))
    sticks.set(title="Global: popularity $q_i$", ylabel="topic $i$", xlim=(0, 1))
    held.set(title=r"Local: held with chance $q_i$", xlabel="period $t$", xticks=range(1, len(holds) + 1))
    sphere.set(title=r"Global paths $\theta_i^{(t)}$, and local topics $v$ (×)")
    data = (
        f"Simulated: γ₀ = {settings['gamma0']:g}, τ₀ = {settings['tau0']:g}, τ₁ = {settings['tau1']:g}, in three "
        "dimensions. Topics that no period holds are left out, and those on the far side are faint."
    )
    page.figure("beta_process", figure, "The dynamic Beta process", data)


def _label_outward(axes: Axes, text: str, place: np.ndarray, points: float, **style: Any) -> None:
    offset = tuple(points * unit(place))
    axes.annotate(text, tuple(place), offset, textcoords="offset points", ha="center", va="center", size=8, **style)


def _path(axes: Axes, path: np.ndarray, colour: str, alpha: float = 1.0) -> None:
    axes.plot(*path.T[:2], color=colour, linewidth=1.1, alpha=alpha)
    axes.plot(*path[0, :2], "o", color=colour, markerfacecolor="white", markersize=6, alpha=alpha)
    axes.plot(*path[-1, :2], "o", color=colour, markersize=6, alpha=alpha)


def _globe(axes: Axes, toward: np.ndarray) -> np.ndarray:
    """Draw a unit sphere seen from `toward`, and give the 3 × 3 map to (right, up, toward the eye)."""
    axes.add_patch(Circle((0, 0), 1, fc="#f6f7f9", ec=INK, lw=0.8))
    turn, tilt = np.linspace(0, 2 * np.pi, 200), 0.35
    circles = [np.broadcast_arrays(turn, fixed) for fixed in np.radians(range(-60, 90, 30))]
    circles += [np.broadcast_arrays(fixed, turn) for fixed in np.radians(range(15, 180, 30))]
    for longitude, latitude in circles:
        x, y, z = np.cos(latitude) * np.sin(longitude), np.sin(latitude), np.cos(latitude) * np.cos(longitude)
        up, near = y * np.cos(tilt) - z * np.sin(tilt), y * np.sin(tilt) + z * np.cos(tilt)
        axes.plot(x, np.where(near > 0, up, np.nan), color="#d5d8dd", linewidth=0.6, zorder=1)
    axes.set(aspect="equal", xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
    axes.set_axis_off()
    across = np.linalg.svd(toward[np.newaxis])[2][1:]
    return np.vstack([across, unit(toward)]).T
