"""What mean shift and the outlier rule each do for CoSAC on noisy documents."""

from typing import Any

import numpy as np

from polytopic.geometry.cloud import CentredCloud, unit
from polytopic.geometry.cones import scan
from polytopic.simulate import simulate_lda
from polytopic.topics.cosac import CoSAC


def measure(*, simulation: dict[str, Any], seeds: list[int]) -> dict[str, Any]:
    """For each seed: the mean angle from the first K axes to the true directions, and the K found."""
    rows = []
    for seed in seeds:
        corpus, model = simulate_lda(**simulation, random_state=seed), CoSAC()
        cloud = CentredCloud(corpus.counts)
        cones = list(scan(cloud, model.cone_width, float(np.median(cloud.radii)), model.max_shifts))
        truth = unit(corpus.topics - cloud.centre)
        axes = {
            "tip_angle": [unit(cloud.point(cone.tip)) for cone in cones[: len(truth)]],
            "shifted_angle": [cone.direction for cone in cones[: len(truth)]],
        }
        angles = {name: np.degrees(np.arccos((axis @ truth.T).max(axis=1))).mean() for name, axis in axes.items()}
        found = {"cones": len(cones), "found": model.fit(corpus.counts).n_components_}
        rows.append({"seed": seed, "n_topics": len(truth)} | angles | found)
    return {"rows": rows}
