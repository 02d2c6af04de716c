"""The coverage propositions by simulation: one triangle in detail, then many random simplices."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from experiments.geometry.samples import draw_points, noiseless
from polytopic.geometry.bounds import Simplex
from polytopic.geometry.cloud import CentredCloud
from polytopic.geometry.cones import scan

_MARGIN = 1e-3  # How far inside its open interval each bound is tried.


class _Sample:
    """Points of a simplex, with proportions whose mean is the incentre: the propositions' centre."""

    def __init__(self, vertices: np.ndarray, alpha: float, size: int, rng: np.random.Generator) -> None:
        self.simplex = Simplex(vertices)
        self.alpha = alpha * len(vertices) * self.simplex.incentre_proportions
        self.points = draw_points(vertices, self.alpha, size, rng)
        centred = self.points - self.simplex.incentre
        self._radii = np.linalg.norm(centred, axis=1)
        self._distances = cdist(centred, self.simplex.spokes, "cosine")
        self.sphere = (self.simplex.edge_distance() + self.simplex.radii.min()) / 2

    def uncovered(self, width: float, radius: float = 0) -> float:
        """The share of points outside the sphere and all the cones about the vertices."""
        return float(np.mean((self._distances.min(axis=1) >= width) & (self._radii > radius)))

    def smallest_cone(self, width: float) -> float:
        return float(np.mean(self._distances < width, axis=0).min())

    def separates(self, width: float) -> bool:
        """Whether each cone holds exactly one vertex."""
        spokes = self.simplex.spokes
        return bool(np.all(np.sum(cdist(spokes, spokes, "cosine") < width, axis=1) == 1))


def measure(
    *, topics: list, alpha: float, size: int, min_share: float, dimensions: list[int], trials: int, seed: int
) -> dict[str, Any]:
    """Curves against ω for `topics`, and each proposition tried on `trials` simplices for each K."""
    rng = np.random.default_rng(seed)
    sample = _Sample(np.array(topics), alpha, size, rng)
    cloud, simplex = CentredCloud(noiseless(sample.points)), sample.simplex
    curves = [
        {
            "width": width,
            "uncovered": sample.uncovered(width),
            "uncovered_with_sphere": sample.uncovered(width, sample.sphere),
            "smallest_cone": sample.smallest_cone(width),
            "cones": len(list(scan(cloud, width))),
            "cones_with_sphere": len(list(scan(cloud, width, sample.sphere))),
        }
        for width in np.round(np.arange(0.005, 1.9, 0.005), 3)
    ]
    bounds = {
        "covering": simplex.covering_width(),
        "separating": simplex.separating_width(),
        "separating_on_slide": simplex.separating_width_on_slide(),
        "with_sphere": simplex.width_with_sphere(sample.sphere),
        "for_share": simplex.width_for_share(sample.alpha, min_share),
    }
    samples = (_Sample(_skewed(k, rng), alpha, size, rng) for k in dimensions for _ in range(trials))
    rows = [_try_propositions(sample, min_share) for sample in samples]
    return {"bounds": bounds, "curves": curves, "trials": rows, "closing_sphere": _closing_sphere(dimensions)}


def _skewed(n_topics: int, rng: np.random.Generator) -> np.ndarray:
    """A regular simplex with its vertices drawn in toward the centre by U(0.7, 1)."""
    return 1 / n_topics + rng.uniform(0.7, 1, (n_topics, 1)) * (np.eye(n_topics) - 1 / n_topics)


def _try_propositions(sample: _Sample, min_share: float) -> dict[str, Any]:
    simplex = sample.simplex
    covering, separating = simplex.covering_width(), simplex.separating_width()
    row = {
        "n_topics": len(simplex.spokes),
        "covering": covering,
        "separating": separating,
        "uncovered": sample.uncovered(covering + _MARGIN),
        "separates": sample.separates(separating - _MARGIN),
        "separates_on_slide": sample.separates(simplex.separating_width_on_slide() - _MARGIN),
        "smallest_cone": sample.smallest_cone(simplex.width_for_share(sample.alpha, min_share) + _MARGIN),
    }
    if simplex.edge_distance() < simplex.radii.min():
        width = simplex.width_with_sphere(sample.sphere)
        row |= {
            "with_sphere": width,
            "uncovered_with_sphere": sample.uncovered(width + _MARGIN, sample.sphere),
        }
    return row


def _closing_sphere(dimensions: list[int]) -> list[float]:
    """ω₃ of a regular simplex for each K, with the sphere at 99% of the vertices' distance."""
    regular = (Simplex(np.eye(k)) for k in dimensions)
    return [simplex.width_with_sphere(0.99 * simplex.radii.min()) for simplex in regular]
