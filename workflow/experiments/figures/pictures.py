"""The talk's pictures of the polytope and of the algorithms at work."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle

from experiments.figures.marks import legend_below, panels
from experiments.figures.page import BLUE, GREY, INK, RED, YELLOW, Page
from experiments.figures.plane import (
    dots,
    mark_centre,
    mark_centroids,
    mark_estimate,
    outline,
    shade_cone,
    triangles,
)
from experiments.phrases import in_symbols
from experiments.tidy import Record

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
        mark_centroids(axes, centroids)
        mark_centre(axes, points)
    outline(both[0], centroids)
    mark_estimate(both[1], estimate, size=5)
    for vertex in estimate:
        _arrow(both[1], points.mean(axis=0), vertex, RED)
    legend_below(figure, 4)
    data = f"{_DATA} α = {settings['gdm']['alpha']}, M = {len(points):,} points of the polytope."
    page.figure("gdm_steps", figure, "Geometric Dirichlet Means", data)


def first_cone(page: Page, run: Record, settings: Record) -> None:
    figure, (axes,) = triangles(run, "")
    figure.set_size_inches(4.6, 4.4)
    points, cone, width = np.array(run["cones"]["points"]), run["cones"]["cones"][0], settings["cones"]["width"]
    centre, tip = points.mean(axis=0), points[cone["tip"]]
    shade_cone(axes, centre, cone["direction"], width, RED)
    dots(axes, points[cone["rows"]], RED, r"in the cone $\mathcal{S}_\omega(v_1)$")
    dots(axes, np.delete(points, cone["rows"], axis=0), BLUE, "still active")
    axes.plot(*np.transpose([centre, tip]), color=INK, label="$v_1$, to the farthest document", zorder=4)
    mark_centre(axes, points)
    legend_below(figure, 2)
    data = f"{_DATA} α = {settings['cones']['alpha']}, M = {len(points):,}; ω = {width}."
    page.figure("first_cone", figure, "A cone from the centre holds one topic", data)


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
            shade_cone(axes, centre, cone["direction"], width, RED)
        mark_centre(axes, points)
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
        shade_cone(outliers, centre, cone["direction"], chosen["width"], colour)
        dots(outliers, points[cone["rows"]], colour, label, size=5 if cone["kept"] else 14)
        if cone["kept"]:
            tip = points[cone["tip"]]
            shifted = centre + np.linalg.norm(tip - centre) * np.array(cone["direction"])
            shift.plot(*np.transpose([centre, tip]), "--o", color=BLUE, markevery=[1], label="farthest document")
            shift.plot(*np.transpose([centre, shifted]), color=RED, label="axis after mean shift", zorder=7)
    for axes in (shift, outliers):
        mark_centre(axes, points)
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
        dots(axes, points[active & near], YELLOW, r"still active, but $\|\tilde{p}_m\|_2 < \mathcal{R}$", size=3)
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


def _arrow(axes: Axes, start: np.ndarray, end: np.ndarray, colour: str) -> None:
    axes.annotate("", tuple(end), tuple(start), arrowprops={"arrowstyle": "-|>", "color": colour}, zorder=4)
