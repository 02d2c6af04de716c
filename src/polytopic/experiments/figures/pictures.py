"""The talk's pictures of the polytope and of the algorithms at work."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon, Wedge

from polytopic.experiments.figures.marks import legend_below, panels
from polytopic.experiments.figures.page import BLUE, GREY, INK, RED, YELLOW, Page
from polytopic.experiments.tidy import in_symbols

Record = dict[str, Any]

_CLUSTERS = ("#56b4e9", "#009e73", "#cc79a7")
_DATA = "Simulated: 3 topics over 3 words,"


def polytope(page: Page, run: Record, settings: Record) -> None:
    figure, (exact, observed, projected) = triangles(
        run, "Word probabilities $p_m$", r"Normalised documents $\bar{w}_m$", "Projection onto the polytope"
    )
    picture = _arrays(run["polytope"])
    documents, projections = picture["documents"], picture["projections"]
    outside = np.linalg.norm(documents - projections, axis=1) > 1e-3
    dots(exact, picture["probabilities"], BLUE, "document")
    dots(observed, documents, BLUE)
    dots(projected, documents[~outside], GREY, "inside: no loss")
    dots(projected, documents[outside], RED, "outside: the loss is its squared distance")
    segments = np.stack([documents[outside], projections[outside]], axis=1)
    projected.add_collection(LineCollection(list(segments), colors=RED, linewidths=0.6))
    for number, (x, y) in enumerate(np.array(run["words"]) * 1.02, 1):
        exact.text(x * 0.9, y, f"word {number}", ha="center", va="bottom" if y > 0 else "top", color=GREY)
    legend_below(figure, 4)
    sizes = settings["polytope"]
    data = f"{_DATA} {in_symbols(sizes | {'n_documents': sizes['size']})}."
    page.figure("polytope", figure, "Documents lie about the topic polytope", data)


def gdm_steps(page: Page, run: Record, settings: Record) -> None:
    figure, both = triangles(run, "Step 1: weighted k-means", "Step 2: geometric correction")
    picture = _arrays(run["gdm"])
    points, centroids, estimate = picture["points"], picture["centroids"], picture["estimate"]
    for axes in both:
        for label, colour in enumerate(_CLUSTERS):
            dots(axes, points[picture["labels"] == label], colour)
        axes.plot(*centroids.T, "X", color=INK, markersize=8, markeredgecolor="white", label="centroid", zorder=5)
        _centre(axes, points)
    both[0].add_patch(Polygon(centroids, fill=False, edgecolor=RED, linestyle="--", linewidth=1.3, zorder=4))
    both[1].add_patch(Polygon(estimate, fill=False, edgecolor=RED, linestyle="--", linewidth=1.3, zorder=4))
    both[1].plot(*estimate.T, "o", color=RED, markersize=5, label="estimated topic", zorder=6)
    for vertex in estimate:
        _arrow(both[1], points.mean(axis=0), vertex, RED)
    legend_below(figure, 4)
    data = f"{_DATA} α = {settings['gdm']['alpha']}, M = {len(points):,} points of the polytope."
    page.figure("gdm_steps", figure, "Geometric Dirichlet Means", data)


def cones_and_sphere(page: Page, run: Record, settings: Record) -> None:
    picture, width = run["cones"], settings["cones"]["width"]
    figure, (alone, with_sphere) = triangles(
        run,
        f"Cones alone: the scan needs {picture['needed_alone']}",
        f"Cones and sphere: it needs {picture['needed_with_sphere']}",
    )
    points = np.array(picture["points"])
    centre = points.mean(axis=0)
    covered = np.isin(np.arange(len(points)), np.concatenate([cone["rows"] for cone in picture["cones"]]))
    near = np.linalg.norm(points - centre, axis=1) <= picture["radius"]
    for axes in (alone, with_sphere):
        dots(axes, points[covered], RED, "in one of the first three cones")
        for cone in picture["cones"]:
            _wedge(axes, centre, cone["direction"], width, RED)
        _centre(axes, points)
    dots(alone, points[~covered], BLUE, "not covered")
    dots(with_sphere, points[~covered & ~near], BLUE)
    dots(with_sphere, points[~covered & near], YELLOW, "in the sphere")
    with_sphere.add_patch(Circle(tuple(centre), picture["radius"], facecolor=YELLOW + "22", edgecolor="#b08d00"))
    legend_below(figure, 3)
    data = f"{_DATA} α = {settings['cones']['alpha']}, M = {len(points):,}; ω = {width}, R the median distance."
    page.figure("cones_and_sphere", figure, "Covering the polytope", data)


def shift_and_outliers(page: Page, run: Record, settings: Record) -> None:
    figure, (shift, outliers) = triangles(run, "Mean shift steadies each axis", "Small cones are discarded")
    points, chosen = np.array(run["outliers"]["points"]), settings["outliers"]
    centre = points.mean(axis=0)
    dots(shift, points, GREY)
    dots(outliers, points, GREY)
    for cone in run["outliers"]["cones"]:
        colour, label = (RED, "cone kept") if cone["kept"] else (BLUE, "cone discarded")
        _wedge(outliers, centre, cone["direction"], chosen["width"], colour)
        dots(outliers, points[cone["rows"]], colour, label, size=5 if cone["kept"] else 14)
        if cone["kept"]:
            tip = points[cone["tip"]]
            shifted = centre + np.linalg.norm(tip - centre) * np.array(cone["direction"])
            shift.plot(*np.transpose([centre, tip]), "--o", color=BLUE, markevery=[1], label="farthest document")
            shift.plot(*np.transpose([centre, shifted]), color=RED, label="axis after mean shift", zorder=7)
    for axes in (shift, outliers):
        _centre(axes, points)
    legend_below(figure, 3)
    data = (
        f"{_DATA} {in_symbols(chosen | {'n_documents': chosen['size']})}, and {len(chosen['strays'])} stray "
        f"documents; ω = {chosen['width']}, λ = {chosen['min_share']}."
    )
    page.figure("mean_shift_and_outliers", figure, "CoSAC on noisy documents", data)


def iterations(page: Page, run: Record, settings: Record) -> None:
    figure, row = panels(len(run["distances"]), 10, 3.5, sharex=True, sharey=True)
    radii, covered_at = np.array(run["radii"]), np.array(run["covered_at"])
    for axes, (iteration, distances) in zip(row, run["distances"].items(), strict=True):
        points, step = np.column_stack([distances, radii]), int(iteration)
        active, near = (covered_at == 0) | (covered_at > step), radii < run["radius"]
        dots(
            axes,
            points[active & near],
            YELLOW,
            r"still active, but $\|\tilde{p}_m\|_2 < \mathcal{R}$",
            size=3,
        )
        dots(axes, points[active & ~near], BLUE, "active set $A_{k+1}$", size=3)
        dots(axes, points[covered_at == step], RED, r"in the cone $\mathcal{S}_\omega(v_k)$", size=3)
        axes.axvline(settings["width"], color=INK, linewidth=0.8, linestyle="--", label="ω")
        axes.axhline(run["radius"], color=INK, linewidth=0.8, linestyle=":", label=r"$\mathcal{R}$")
        axes.set(title=f"Iteration {step}", xlabel=r"cosine distance from $v_k$")
    row[0].set(ylabel=r"distance from the centre, $\|\tilde{p}_m\|_2$")
    legend_below(figure, 5)
    data = f"Simulated: {in_symbols(settings)}, without word noise. The scan ends after {run['iterations']} cones."
    page.figure("cosac_iterations", figure, "Conic Scan-and-Cover at work", data)


def _arrays(picture: Record) -> dict[str, np.ndarray]:
    return {name: np.array(value) for name, value in picture.items()}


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


def _centre(axes: Axes, points: np.ndarray) -> None:
    axes.plot(*points.mean(axis=0), "+", color=INK, markersize=9, label="centre", zorder=8)


def _arrow(axes: Axes, start: np.ndarray, end: np.ndarray, colour: str) -> None:
    axes.annotate("", tuple(end), tuple(start), arrowprops={"arrowstyle": "-|>", "color": colour}, zorder=4)


def _wedge(axes: Axes, centre: np.ndarray, direction: list[float], width: float, colour: str) -> None:
    heading, half = np.degrees([np.arctan2(direction[1], direction[0]), np.arccos(1 - width)])
    wedge = Wedge(tuple(centre), 1.2, heading - half, heading + half, fc=colour + "18", ec=colour, lw=0.6)
    axes.add_patch(wedge)
    wedge.set_clip_path(next(patch for patch in axes.patches if patch.get_gid() == "words"))
