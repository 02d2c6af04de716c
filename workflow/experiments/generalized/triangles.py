"""The talk's four triangles."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from experiments.geometry.pictures import _flat
from experiments.geometry.samples import draw_points, noiseless
from polytopic.metrics import minimum_matching_distance
from polytopic.topics.gdm import GDM
from polytopic.topics.generalized_gdm import GeneralizedGDM


def measure(*, topics: list, size: int, shown: int, cases: list[dict[str, Any]], seed: int) -> dict[str, Any]:
    """Each case's estimate in the plane, and its error as a share of the shortest edge. Equal α, equal points."""
    vertices, rows = np.array(topics), []
    for case in cases:
        points = draw_points(vertices, case["alpha"], size, np.random.default_rng(seed))
        model = GeneralizedGDM(3, case["alpha"]) if case["generalized"] else GDM(3)
        model.set_params(random_state=seed).fit(noiseless(points))
        error = minimum_matching_distance(model.components_, vertices) / pdist(vertices).min()
        drawn = {"points": points[:shown], "centroids": model.centroids_, "estimate": model.components_}
        rows.append(case | {"error": error} | {name: _flat(value) for name, value in drawn.items()})
    return {"words": _flat(np.eye(3)), "topics": _flat(vertices), "rows": rows}
