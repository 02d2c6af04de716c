"""Conic Scan-and-Cover."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from polytopic._checks.parameters import Interval
from polytopic._runtime.threads import Workers
from polytopic.geometry.cloud import CentredCloud
from polytopic.geometry.clustering import spherical_k_means
from polytopic.geometry.cones import scan_and_cover
from polytopic.topics._base import TopicPolytope


class CoSAC(TopicPolytope):
    """Conic Scan-and-Cover, which finds the topics and their number by covering the documents with cones.

    Every cone has its tip at the mean document, and points towards one topic. The method is from Yurochkin, Guha and
    Nguyen, "Conic Scan-and-Cover algorithms for nonparametric topic modeling" (2017). The slides' version for noiseless
    documents is `CoSAC(max_shifts=0, max_refinements=0, min_share=0, min_size=1)`.

    Parameters
    ----------
    cone_width : float, default=0.6
        The cosine distance from a cone's axis to its surface (ω in the talk).
    sphere_quantile : float or None, default=0.5
        The scan ends when it has covered all the documents beyond this quantile of the distances from the mean (the
        radius R in the talk). With None, it covers every document.
    min_share : float, default=0.001
        A cone is discarded as outliers unless it holds more than this fraction of the documents (λ in the talk).
    min_size : int, default=10
        A cone is also discarded if it holds fewer documents than this.
    max_discards : int, default=100
        The scan ends early after discarding this many cones.
    max_shifts : int, default=50
        The maximum number of mean-shift steps for each cone.
    max_refinements : int, default=30
        The maximum number of steps of spherical k-means after the scan.
    random_state : int or RandomState, optional
        Unused, because CoSAC is deterministic. It is accepted so that the estimators are interchangeable.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Attributes
    ----------
    components_ : ndarray of shape (n_topics, n_words)
        Each topic's word probabilities.
    n_components_ : int
        The number of topics.
    mean_proportions_ : ndarray of shape (n_topics,)
        The average shares of a fixed sample of up to 1,000 training documents.

    Examples
    --------
    >>> from polytopic.simulate import simulate_lda
    >>> counts = simulate_lda(600, n_words=200, n_topics=3, length=200, random_state=0).counts
    >>> CoSAC().fit(counts).n_components_
    3
    """

    _parameter_constraints: ClassVar[dict[str, list]] = TopicPolytope._parameter_constraints | {
        "cone_width": [Interval(Real, 0, 2, closed="neither")],
        "sphere_quantile": [Interval(Real, 0, 1, closed="left"), None],
        "min_share": [Interval(Real, 0, 1, closed="left")],
        "min_size": [Interval(Integral, 1, None, closed="left")],
        "max_discards": [Interval(Integral, 1, None, closed="left")],
        "max_shifts": [Interval(Integral, 0, None, closed="left")],
        "max_refinements": [Interval(Integral, 0, None, closed="left")],
    }

    def __init__(
        self,
        *,
        cone_width: float = 0.6,
        sphere_quantile: float | None = 0.5,
        min_share: float = 0.001,
        min_size: int = 10,
        max_discards: int = 100,
        max_shifts: int = 50,
        max_refinements: int = 30,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.cone_width = cone_width
        self.sphere_quantile = sphere_quantile
        self.min_share = min_share
        self.min_size = min_size
        self.max_discards = max_discards
        self.max_shifts = max_shifts
        self.max_refinements = max_refinements
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _find_topics(self, counts: sparse.csr_array, workers: Workers) -> np.ndarray:
        cloud = CentredCloud(counts, workers)
        cones = scan_and_cover(
            cloud,
            self.cone_width,
            radius=0.0 if self.sphere_quantile is None else np.quantile(cloud.radii, self.sphere_quantile),
            max_shifts=self.max_shifts,
            min_size=max(self.min_size, int(self.min_share * cloud.size) + 1),
            max_discards=self.max_discards,
        )
        if len(cones) < 2:  # A polytope with one vertex is its own centre.
            return cloud.centre[np.newaxis] / cloud.centre.sum()
        clusters = spherical_k_means(cloud, np.array([cone.direction for cone in cones]), self.max_refinements)
        return cloud.extend(clusters.centroids, clusters.labels, reach=clusters.scores)
