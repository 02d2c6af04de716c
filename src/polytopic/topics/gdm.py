"""Geometric Dirichlet Means."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from polytopic._parameters import Interval, StrOptions
from polytopic._threads import Workers
from polytopic.geometry.cloud import CentredCloud, unit
from polytopic.geometry.clustering import k_means
from polytopic.topics._base import TopicPolytope


class GDM(TopicPolytope):
    """Cluster the documents by weighted k-means, then push each centroid out to its farthest document.

    Yurochkin and Nguyen, "Geometric Dirichlet Means algorithm for topic inference" (2016). It aims at the
    geometric loss Σ N_m · dist²(w̄_m, Conv(β)), and is consistent for an equilateral polytope or as α → 0.

    Parameters
    ----------
    n_components : K, the number of topics.
    reach : how far out a document counts as being. "projection": along its centroid's direction, as in CoSAC.
        "distance": its whole distance from the centre, as in the author's program; that includes its word
        noise, and overshoots. Without word noise both are consistent in the same cases.
    n_init : k-means++ restarts; the one with the least weighted error is kept.
    max_steps : k-means steps for each restart.
    random_state : the seed of the restarts.
    n_jobs : threads; None for all the cores allowed. It does not change the result.

    Attributes
    ----------
    components_ : the topics, K × V; rows sum to 1.
    n_components_ : K.
    centroids_ : the k-means centroids before the push, K × V.
    mean_proportions_ : the average shares of a fixed sample of up to 1,000 training documents.
    """

    _parameter_constraints: ClassVar[dict[str, list]] = TopicPolytope._parameter_constraints | {
        "n_components": [Interval(Integral, 1, None, closed="left")],
        "reach": [StrOptions({"projection", "distance"})],
        "n_init": [Interval(Integral, 1, None, closed="left")],
        "max_steps": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(
        self,
        n_components: int,
        *,
        reach: str = "projection",
        n_init: int = 10,
        max_steps: int = 100,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.reach = reach
        self.n_init = n_init
        self.max_steps = max_steps
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _find_topics(self, counts: sparse.csr_array, workers: Workers) -> np.ndarray:
        cloud = CentredCloud(counts, workers, weighted=True)
        rng = check_random_state(self.random_state)
        clusters = k_means(cloud, self.n_components, rng, restarts=self.n_init, max_steps=self.max_steps)
        self.centroids_ = cloud.centre + clusters.centroids
        if len(clusters.centroids) == 1:  # A lone centroid is the centre, and has no direction to be pushed in.
            reach = np.zeros(cloud.size)
        elif self.reach == "distance":
            reach = cloud.radii
        else:
            reach = cloud.products(unit(clusters.centroids))[np.arange(cloud.size), clusters.labels]
        return cloud.extend(clusters.centroids, clusters.labels, reach)
