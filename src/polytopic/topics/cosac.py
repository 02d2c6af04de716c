"""Conic Scan-and-Cover."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from polytopic._parameters import Interval
from polytopic._threads import Workers
from polytopic.geometry.cloud import CentredCloud
from polytopic.geometry.clustering import spherical_k_means
from polytopic.geometry.cones import scan_and_cover
from polytopic.topics._base import TopicPolytope


class CoSAC(TopicPolytope):
    """Find the topics, and how many there are, by covering the documents with cones about their centre.

    Yurochkin, Guha and Nguyen, "Conic Scan-and-Cover algorithms for nonparametric topic modeling" (2017).
    `CoSAC(max_shifts=0, max_refinements=0, min_share=0, min_size=1)` is the noiseless scan of the slides.

    Parameters
    ----------
    cone_width : ω, the cosine distance from a cone's axis to its surface.
    sphere_quantile : the scan ends when all documents beyond this quantile of the distances from the centre
        (the radius R) are covered. None: no sphere.
    min_share, min_size : a cone is a topic if it holds more than `min_share` (λ) of the documents, and at
        least `min_size` of them. Any other cone is discarded as outliers.
    max_discards : the scan also ends after this many discarded cones.
    max_shifts : mean-shift steps for each cone.
    max_refinements : steps of spherical k-means on all documents.
    random_state : accepted for a uniform interface; CoSAC draws nothing.
    n_jobs : threads; None for all the cores allowed. It does not change the result.

    Attributes
    ----------
    components_ : the topics, K × V; rows sum to 1.
    n_components_ : the K found.
    mean_proportions_ : the average shares of a fixed sample of up to 1,000 training documents.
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
