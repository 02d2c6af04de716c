"""Each method's error and time on groups whose measures are known."""

from itertools import product
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from experiments.multilevel.methods import Clustering, timed_clustering
from polytopic.simulate import SimulatedGroups, simulate_groups
from polytopic.transport.measures import squared_wasserstein


def measure(
    threads: int, *, data: dict[str, Any], model: dict[str, Any], kinds: list[str], methods: list[str], seeds: list[int]
) -> dict[str, Any]:
    """One row for each kind of data, seed and method."""
    rows = []
    for kind, seed in product(kinds, seeds):
        truth = simulate_groups(**data, kind=kind, random_state=seed)
        for method in methods:
            found, seconds = timed_clustering(method, truth.points, truth.groups, model, seed, threads)
            scores = {"ari": adjusted_rand_score(truth.labels, found.labels)} | _errors(found, truth)
            rows.append({"kind": kind, "seed": seed, "method": method, "seconds": seconds} | scores)
    return {"rows": rows}


def _errors(found: Clustering, truth: SimulatedGroups) -> dict[str, float]:
    """The mean W₂ between a group's two measures, and the minimum-matching W₂ between the sets of global ones."""
    if found.local_measures is None or found.global_measures is None:
        return {}
    local = [squared_wasserstein(*pair) for pair in zip(found.local_measures, truth.local_measures, strict=True)]
    gaps = np.sqrt(
        [[squared_wasserstein(ours, true) for true in truth.global_measures] for ours in found.global_measures]
    )
    return {"local_error": np.sqrt(local).mean(), "global_error": max(gaps.min(axis=0).max(), gaps.min(axis=1).max())}
