"""Where CoSAC's error on a simulated sweep comes from: its cones, or how far out it puts each topic."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.corpora import Corpus, read_corpora
from polytopic.geometry.cloud import CentredCloud, unit
from polytopic.metrics import minimum_matching_distance
from polytopic.topics.cosac import CoSAC


def measure(inputs: list[Path], threads: int, *, method: dict[str, Any]) -> dict[str, Any]:
    """The inputs are the sweep's corpora, a file for each seed, and `method` is CoSAC as the sweep runs it."""
    model = CoSAC(n_jobs=threads, **method["variants"][0])
    return {
        "rows": [
            {"point": point} | diagnose(model.fit(corpus.train).components_, corpus, model.cone_width)
            for path in inputs
            for point, corpus in enumerate(read_corpora(path))
        ]
    }


def diagnose(topics: np.ndarray, corpus: Corpus, width: float) -> dict[str, float]:
    """Compare the topics with the true ones, as seen from the centre of the documents.

    `in_cones` is the share of the documents that cones about the true topics would hold. `reach` is how far out
    a typical topic lies, as a share of how far it should. `placed_distance` is the error that is left once each
    topic has been moved that far along its own direction.
    """
    cloud = CentredCloud(corpus.train)
    offsets, true_offsets = topics - cloud.centre, np.asarray(corpus.topics) - cloud.centre
    cosines = cloud.products(unit(true_offsets)).max(axis=1) / cloud.radii
    placed = cloud.extend(offsets, np.arange(len(topics)), reach := (unit(offsets) @ true_offsets.T).max(axis=1))
    return {
        "in_cones": float(np.mean(cosines > 1 - width)),
        "reach": float(np.median(np.linalg.norm(offsets, axis=1) / reach)) if len(topics) > 1 else 0.0,
        "placed_distance": minimum_matching_distance(placed, corpus.topics),
    }
