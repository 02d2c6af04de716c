"""The noiseless scan on a large simulation, seen from each cone's axis."""

from typing import Any

import numpy as np

from experiments.geometry.samples import draw_points, noiseless
from polytopic.geometry.cloud import CentredCloud
from polytopic.geometry.cones import scan


def measure(
    *,
    n_documents: int,
    n_words: int,
    n_topics: int,
    alpha: float,
    eta: float,
    width: float,
    shown: list[int],
    seed: int,
) -> dict[str, Any]:
    """Each document's radius, the iteration that covered it (0: none), and its distance from the shown axes."""
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet(np.full(n_words, eta), n_topics)
    cloud = CentredCloud(noiseless(draw_points(topics, alpha, n_documents, rng)))
    radius = float(np.median(cloud.radii))
    covered_at, distances, iteration = np.zeros(cloud.size, dtype=int), {}, 0
    for iteration, cone in enumerate(scan(cloud, width, radius), 1):
        covered_at[cone.rows] = iteration
        if iteration in shown:
            distances[iteration] = np.round(1 - cloud.cosines(cone.direction, np.arange(cloud.size)), 3)
    return {
        "iterations": iteration,
        "radius": radius,
        "radii": np.round(cloud.radii, 5),
        "covered_at": covered_at,
        "distances": distances,
    }
