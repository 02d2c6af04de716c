"""Geometric Dirichlet Means."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from polytopic._checks.parameters import Interval, StrOptions
from polytopic._runtime.threads import Workers
from polytopic.geometry.cloud import CentredCloud, unit
from polytopic.geometry.clustering import k_means
from polytopic.topics._base import TopicPolytope


class GDM(TopicPolytope):
    """Geometric Dirichlet Means, which clusters the documents and extends each centroid to a topic.

    Each centroid of weighted k-means is moved away from the mean document, as far as its farthest document. This
    approximately minimises `metrics.geometric_loss`. It is consistent if the topics form an equilateral polytope, or
    as α → 0. See Yurochkin and Nguyen, "Geometric Dirichlet Means algorithm for topic inference" (2016).

    Parameters
    ----------
    n_components : int
        The number of topics.
    reach : {"projection", "distance"}, default="projection"
        How to measure a document's distance from the mean. "projection" measures it along the centroid's direction, as
        CoSAC does. "distance" takes the full distance, as the author's program does, which includes noise and so
        overshoots. Without noise, both are consistent in the same cases.
    n_init : int, default=10
        The number of k-means++ restarts. The one with the lowest weighted error is kept.
    max_steps : int, default=100
        The maximum number of k-means steps in each restart.
    random_state : int or RandomState, optional
        The seed of the restarts.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Attributes
    ----------
    components_ : ndarray of shape (n_topics, n_words)
        Each topic's word probabilities.
    n_components_ : int
        The number of topics.
    centroids_ : ndarray of shape (n_topics, n_words)
        The k-means centroids, before they were extended.
    mean_proportions_ : ndarray of shape (n_topics,)
        The average shares of a fixed sample of up to 1,000 training documents.

    Examples
    --------
    >>> from polytopic.simulate import simulate_lda
    >>> counts = simulate_lda(600, n_words=200, n_topics=3, length=200, random_state=0).counts
    >>> GDM(3, random_state=0).fit_transform(counts).shape
    (600, 3)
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
