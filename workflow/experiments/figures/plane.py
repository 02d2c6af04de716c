"""Marks for pictures of three topics over three words, which lie in a plane."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Wedge

from experiments.figures.marks import panels
from experiments.figures.page import GREY, INK, RED
from experiments.tidy import Record


def triangles(run: Record, *titles: str) -> tuple[Figure, list[Axes]]:
    """Panels that show the word simplex with the true topics in it."""
    figure, row = panels(len(titles), 3.7 * len(titles), 4.0)
    topics = np.array(run["topics"])
    for axes, title in zip(row, titles, strict=True):
        axes.add_patch(Polygon(run["words"], fill=False, edgecolor=GREY, linewidth=0.8, gid="words"))
        axes.add_patch(Polygon(topics, fill=False, edgecolor=INK, linewidth=1.1, zorder=3))
        axes.plot(*topics.T, "*", color="white", markersize=11, markeredgecolor=INK, label="true topic", zorder=5)
        axes.set(title=title, aspect="equal", xlim=(-0.75, 0.75), ylim=(-0.48, 0.9))
        axes.set_axis_off()
    return figure, row


def dots(axes: Axes, points: np.ndarray, colour: str, label: str | None = None, size: float = 5) -> None:
    axes.scatter(points[:, 0], points[:, 1], s=size, color=colour, alpha=0.75, linewidths=0, label=label, zorder=2)


def mark_centre(axes: Axes, points: np.ndarray) -> None:
    axes.plot(*points.mean(axis=0), "+", color=INK, markersize=9, label="centre", zorder=8)


def shade_cone(axes: Axes, centre: np.ndarray, direction: list[float], width: float, colour: str) -> None:
    heading, half = np.degrees([np.arctan2(direction[1], direction[0]), np.arccos(1 - width)])
    wedge = Wedge(tuple(centre), 1.2, heading - half, heading + half, fc=colour + "18", ec=colour, lw=0.6)
    axes.add_patch(wedge)
    wedge.set_clip_path(next(patch for patch in axes.patches if patch.get_gid() == "words"))


def mark_centroids(axes: Axes, centroids: np.ndarray) -> None:
    axes.plot(*centroids.T, "X", color=INK, markersize=8, markeredgecolor="white", label="centroid", zorder=5)


def outline(axes: Axes, vertices: np.ndarray) -> None:
    axes.add_patch(Polygon(vertices, fill=False, edgecolor=RED, linestyle="--", linewidth=1.3, zorder=4))


def mark_estimate(axes: Axes, topics: np.ndarray, size: float) -> None:
    outline(axes, topics)
    axes.plot(*topics.T, "o", color=RED, markersize=size, label="estimated topic", zorder=6)
