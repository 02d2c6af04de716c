"""The `multilevel` target."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from experiments.figures.marks import legend_below, panels
from experiments.figures.page import BLUE, GREY, RED, Page
from experiments.figures.seeds import grouped_bars, mean_and_range
from experiments.figures.targets import against_targets
from experiments.tidy import Runs, machine

_METHODS = {
    "free": ("Wasserstein means, free atoms", RED),
    "shared": ("Wasserstein means, shared atoms", "#e69f00"),
    "three_stage": ("Three-stage k-means", BLUE),
    "means": ("k-means of the groups' means", GREY),
}
_LABELS = {method: label for method, (label, _) in _METHODS.items()}
_KINDS = {"free": "own atoms", "shared": "shared atoms", "shapes": "equal means"}
_SCORES = {"ari": "adjusted Rand index", "local_error": "local W₂", "global_error": "global W₂"}
_COLOURS = BLUE, "#e69f00", "#009e73", RED, "#cc79a7", "#56b4e9", GREY, "#8c564b"
_SIMULATION, _GROWTH, _SPEAKERS = "multilevel-simulation", "multilevel-growth", "multilevel-speakers"


def draw(page: Page, runs: Runs, *, targets: dict[str, Any], corpus: str) -> None:
    _simulation(page, runs, targets)
    _growth(page, runs)
    _speakers(page, runs, corpus)


def _simulation(page: Page, runs: Runs, targets: dict[str, Any]) -> None:
    rows, settings = pd.DataFrame(runs[_SIMULATION]["rows"]), runs.settings(_SIMULATION)
    data = (
        "Simulated: {n_groups:,} groups of {n_points} points in {n_dimensions} dimensions, and {n_clusters} global "
        "measures of {n_global_atoms} atoms."
    ).format(**settings["data"])
    note = (
        f"Mean and range over {len(settings['seeds'])} seed(s). Local W₂ is the mean distance to a group's true "
        "measure; global W₂ is the minimum-matching distance to the true global measures. With equal means, every "
        "group's measure is centred on zero."
    )
    figure, row = panels(3, 11, 3.6)
    for axes, (score, title) in zip(row, _SCORES.items(), strict=True):
        grouped_bars(axes, rows, score, _KINDS, _METHODS)
        axes.set(title=title, xlabel="kind of data")
    legend_below(figure, 4)
    page.figure("multilevel_simulation", figure, "Clustering groups by their distributions", f"{data} {note}")

    named = rows.assign(kind=rows.kind.map(_KINDS), method=rows.method.map(_LABELS))
    page.csv("multilevel_simulation", named.assign(data=data, scale=page.scale, run=_SIMULATION))
    by_method = named.groupby(["kind", "method"], sort=False)
    table = by_method[list(_SCORES)].agg(mean_and_range).rename(columns=_SCORES)
    table["seconds"] = by_method.seconds.agg(mean_and_range, digits=2)
    page.markdown(
        "multilevel_simulation",
        "Multilevel Wasserstein means on simulated groups",
        f"{data} {note}",
        table.reset_index(),
        "## Targets\n\nThe index and the time of one fit are the worst over the seeds.",
        against_targets(_headlines(rows, pd.DataFrame(runs[_GROWTH]["rows"])), targets),
        runs=[_SIMULATION, _GROWTH],
    )


def _headlines(rows: pd.DataFrame, growth: pd.DataFrame) -> list[tuple[str, str, float]]:
    figures = []
    for method in ("free", "shared"):
        own, times = rows[rows.method == method], growth[growth.method == method].set_index("n_groups").seconds
        few, many = times.index.min(), times.index.max()
        figures += [
            (
                "shapes_ari",
                f"{method} atoms: adjusted Rand index with equal means",
                own.ari[own.kind == "shapes"].min(),
            ),
            ("seconds", f"{method} atoms: seconds for one fit", own.seconds.max()),
            (
                "growth",
                f"{method} atoms: time per group at {many:,} groups ÷ that at {few:,}",
                times[many] / many / (times[few] / few),
            ),
        ]
    return figures


def _growth(page: Page, runs: Runs) -> None:
    rows = pd.DataFrame(runs[_GROWTH]["rows"])
    figure, (axes,) = panels(1, 6.4, 4)
    for method, part in rows.groupby("method", sort=False):
        label, colour = _METHODS[str(method)]
        axes.plot(part.n_groups, part.seconds, "o-", color=colour, label=label)
    axes.set(xlabel="groups", ylabel="seconds for one fit", xlim=(0, None), ylim=(0, None))
    legend_below(figure, 2)
    data = "Simulated: groups of {n_points} points in {n_dimensions} dimensions".format(
        **runs.settings(_GROWTH)["data"]
    )
    note = f"One fit at each size, on {machine(runs[_GROWTH])}."
    page.figure("multilevel_time", figure, "Time against the number of groups", f"{data}. {note}")
    page.csv("multilevel_time", rows.assign(method=rows.method.map(_LABELS), data=data, scale=page.scale, run=_GROWTH))


def _speakers(page: Page, runs: Runs, corpus: str) -> None:
    run, shares = runs[_SPEAKERS], np.array(runs[_SPEAKERS]["cluster_shares"])
    speakers, topics = pd.DataFrame(run["speakers"]), np.array([", ".join(words) for words in run["words"]])
    data = (
        f"{corpus}: {len(speakers)} groups of {run['n_passages']:,} passages in all, each passage as its shares of "
        f"TopicModel's {len(topics)} topics. The clusters shown have free atoms, and are the first seed's."
    )
    order = np.lexsort([-shares.max(axis=0), shares.argmax(axis=0)])
    figure, (heat, bars) = panels(2, 10, 1.8 + 0.2 * max(len(topics), 10), width_ratios=[1.2, 1])
    image = heat.imshow(shares.T[order], cmap="Reds", aspect="auto", vmin=0)
    heat.set(title="Each cluster's global measure", xlabel="cluster", xticks=range(len(shares)))
    heat.set_yticks(range(len(topics)), topics[order])
    heat.grid(visible=False)
    figure.colorbar(image, ax=heat, label="mean topic share")
    counts = pd.crosstab(speakers.cluster, speakers.affiliation)
    below = counts.cumsum(axis=1) - counts
    for number, affiliation in enumerate(counts):
        colour = _COLOURS[number % len(_COLOURS)]
        bars.bar(counts.index, counts[affiliation], bottom=below[affiliation], color=colour, label=affiliation)
    bars.set(title="Its members", xlabel="cluster", ylabel="speakers", xticks=range(len(shares)))
    bars.yaxis.set_major_locator(MaxNLocator(integer=True))
    legend_below(figure, 5)
    page.figure("multilevel_speakers", figure, "Speakers clustered by what they speak of", data)

    clusters = pd.DataFrame(
        {
            "cluster": cluster,
            "topics most above the clusters' mean": "; ".join(topics[np.argsort(shares.mean(axis=0) - own)[:2]]),
            "members": ", ".join(speakers.speaker[speakers.cluster == cluster]),
        }
        for cluster, own in enumerate(shares)
    )
    tested = speakers.dropna(subset="held_out_cluster")
    agreement = pd.DataFrame(run["rows"]).groupby("method", sort=False).ari.agg(mean_and_range).rename(_LABELS)
    page.markdown(
        "multilevel_speakers",
        "Speakers clustered by what they speak of",
        data,
        clusters,
        f"From their held-out speeches alone, `predict` puts {(tested.cluster == tested.held_out_cluster).sum()} of "
        f"the {len(tested)} speakers who have any in the same cluster.",
        "No clustering is the true one. For comparison, the agreement with the affiliations "
        f"({', '.join(counts.columns)}), as the mean and range over seeds:",
        agreement.rename("adjusted Rand index").reset_index(),
        runs=[_SPEAKERS],
    )
