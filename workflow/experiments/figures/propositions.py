"""The talk's propositions and theorems against simulation."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from experiments.figures.marks import legend_below, log_axis, panels, spread
from experiments.figures.page import BLUE, GREY, INK, RED, Page
from experiments.phrases import in_symbols, over_seeds
from experiments.tidy import Record

_BOUNDS = {
    "covering": r"$\omega_1$",
    "separating": r"$\omega_2$",
    "separating_on_slide": "slide's $\\omega_2$",
    "with_sphere": r"$\omega_3$",
    "for_share": r"$\omega_\lambda$",
}


def coverage(page: Page, run: Record, settings: Record) -> None:
    figure, (uncovered, needed, smallest) = panels(3, 10.5, 3.6)
    curves = pd.DataFrame(run["curves"]).set_index("width")

    def mark(axes: Axes, bound: str, side: str = "left") -> None:
        axes.axvline(run["bounds"][bound], color=INK, linewidth=0.8, linestyle=":")
        place, offset = (run["bounds"][bound], 1), (-4 if side == "left" else 4, 3)
        axes.annotate(_BOUNDS[bound], place, offset, ("data", "axes fraction"), "offset points", ha=side)

    for axes, column in ((uncovered, "uncovered"), (needed, "cones")):
        axes.plot(curves[column], color=BLUE, label="cones alone")
        axes.plot(curves[f"{column}_with_sphere"], color=RED, label="cones and sphere")
        mark(axes, "with_sphere")
        mark(axes, "covering")
    uncovered.set(title="Left uncovered by the vertex cones", xlim=(0, 0.8), ylim=(-0.02, 1))
    needed.set(title="Cones that the scan uses (K = 3)", xlim=(0, 1.95), ylim=(0, 10))
    needed.yaxis.set_major_locator(MaxNLocator(integer=True))
    mark(needed, "separating", "right")
    mark(needed, "separating_on_slide")
    smallest.plot(curves.smallest_cone, color=BLUE)
    smallest.axhline(settings["min_share"], color=GREY, linestyle="--", label=f"λ = {settings['min_share']}")
    smallest.set(title="Held by the smallest vertex cone", xlim=(0, 0.4), ylim=(0, 0.35))
    mark(smallest, "for_share")
    for axes in (uncovered, smallest):
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set(ylabel="share of documents")
    for axes in figure.axes:
        axes.set(xlabel="cone width ω")
        axes.set_title(axes.get_title(), pad=18)
    legend_below(figure, 3)
    data = (
        f"Simulated: {settings['size']:,} points of a skewed triangle, mean α = {settings['alpha']}, centred on "
        "the incentre; R midway between the inradius and the nearest vertex. ω₂ takes the least angle between "
        "two vertices, and the slide's takes the greatest."
    )
    page.figure("coverage", figure, "Coverage against the width of the cones", data)


def subspace(page: Page, run: Record, settings: Record) -> None:
    rows = pd.DataFrame(run["rows"])
    figure, row = panels(len(settings["alphas"]), 7.5, 3.5, sharey=True)
    for axes, (alpha, part) in zip(row, rows.groupby("alpha"), strict=True):
        spread(axes, part, "n_documents", "k_means_angle", color=RED, marker="o", label="to the k-means centroids")
        spread(axes, part, "n_documents", "truth_angle", color=GREY, marker="s", label="to the true topics")
        axes.set(title=f"α = {alpha}", xlabel="documents M")
        log_axis(axes, "x", rows.n_documents)
    row[0].set(ylabel="largest principal angle (degrees)")
    log_axis(row[0], "y")
    legend_below(figure, 2)
    lengths = ", ".join(f"{length:,}" for length in settings["lengths"])
    data = f"Simulated: {in_symbols(settings)}, N in {{{lengths}}}. {over_seeds(len(settings['seeds']))}"
    page.figure("subspace", figure, "The angle from the weighted low-rank subspace", data)


def consistency(page: Page, run: Record, settings: Record) -> None:
    rows = pd.DataFrame(run["rows"])
    figure, (gdm, cosac, found) = panels(3, 10.5, 4.0)
    gdm.sharey(cosac)
    for number, (label, part) in enumerate(rows.groupby("label", sort=False)):
        is_gdm = part.estimator.iloc[0] == "gdm"
        style = {
            "color": f"C{number}",
            "marker": "osD^vP"[number % 6],
            "ls": "-" if part.covered.all() else "--",
        }
        name = f"{'GDM' if is_gdm else 'CoSAC'}, {label}"
        spread(gdm if is_gdm else cosac, part, "n_documents", "error", label=name, **style)
        if not is_gdm:
            spread(found, part.assign(excess=part.found - part.n_topics), "n_documents", "excess", **style)
    gdm.set(title="GDM's error", ylabel="distance ÷ shortest edge")
    cosac.set(title="CoSAC's error")
    found.set(title="CoSAC's count", ylabel="K found − true K")
    found.yaxis.set_major_locator(MaxNLocator(integer=True))
    log_axis(gdm, "y")
    for axes in figure.axes:
        axes.set(xlabel="documents M")
        log_axis(axes, "x")
    legend_below(figure, 2)
    data = (
        "Simulated: points of the true polytope, without word noise; triangles unless K is given. No theorem "
        f"covers the dashed cases. {over_seeds(len(settings['seeds']))}"
    )
    page.figure("consistency", figure, "Error as the corpus grows", data)
