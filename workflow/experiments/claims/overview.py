"""The two methods that the talk names in its research summary, without results."""

from collections.abc import Iterator

import pandas as pd

from experiments.claims.verdict import Claim
from experiments.tidy import Runs

_PUBLISHED = "named, without figures"


def claims(runs: Runs) -> Iterator[Claim]:
    rows, sizes = pd.DataFrame(runs["multilevel-simulation"]["rows"]), runs.settings("multilevel-simulation")["data"]
    indices = rows.pivot_table("ari", "kind", "method")
    ours = indices[["free", "shared"]].to_numpy().ravel()
    yield Claim(
        "Optimal transport clusters grouped data",
        _PUBLISHED,
        f"adjusted Rand index at worst: {ours.min():z.2f}; three-stage k-means {indices.three_stage.min():z.2f}",
        "Simulated: {n_groups:,} groups of {n_points} points in {n_clusters} clusters".format(**sizes),
        "for each kind of data, with free and with shared atoms, the mean index is at least 0.9",
        ours >= 0.9,
    )
    rows, sizes = pd.DataFrame(runs["graph_filters-planted"]["rows"]), runs.settings("graph_filters-planted")["data"]
    means = rows.groupby("kind", sort=False).mean()
    yield Claim(
        "A network's parameters and its graph can be learnt jointly",
        _PUBLISHED,
        "; ".join(
            f"{kind}: edge AUC {row.auc_learnt:.2f}, accuracy {row.accuracy_learnt:.3f} "
            f"({row.accuracy_none:.3f} with no graph)"
            for kind, row in means.iterrows()
        ),
        "Simulated: {n_samples:,} signals on a graph of {n_nodes} nodes and {n_edges} edges".format(**sizes),
        "for each kind of signal, the mean edge AUC is at least 0.9, and the accuracy is above that with no graph",
        (means.auc_learnt >= 0.9) & (means.accuracy_learnt > means.accuracy_none),
    )
