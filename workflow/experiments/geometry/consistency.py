"""The consistency theorems: error against M, on samples from the true polytope."""

from itertools import product
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from experiments.geometry.samples import draw_points, noiseless
from polytopic.metrics import minimum_matching_distance
from polytopic.topics.cosac import CoSAC
from polytopic.topics.gdm import GDM

_ESTIMATORS = {
    "gdm": lambda n_topics, seed: GDM(n_topics, random_state=seed),
    "scan": lambda n_topics, seed: CoSAC(max_shifts=0, max_refinements=0, min_share=0, min_size=1),
    "cosac": lambda n_topics, seed: CoSAC(),
}


def measure(*, cases: list[dict[str, Any]], sizes: list[int], seeds: list[int]) -> dict[str, Any]:
    """The minimum-matching distance as a share of the polytope's shortest edge, and the K found.

    A case's `topics` are its vertices, or the settings to draw them with.
    """
    rows = []
    for case, size, seed in product(cases, sizes, seeds):
        rng, topics = np.random.default_rng(seed), case["topics"]
        if isinstance(topics, dict):
            topics = rng.dirichlet(np.full(topics["n_words"], topics["eta"]), topics["n_topics"])
        topics = np.array(topics)
        model = _ESTIMATORS[case["estimator"]](len(topics), seed)
        model.fit(noiseless(draw_points(topics, case["alpha"], size, rng)))
        error = minimum_matching_distance(model.components_, topics) / pdist(topics).min()
        labels = {key: case[key] for key in ("label", "estimator", "covered")}
        outcome = {"n_topics": len(topics), "found": model.n_components_, "error": error}
        rows.append(labels | {"n_documents": size, "seed": seed} | outcome)
    return {"rows": rows}
