"""Weighted and spherical k-means on a centred cloud.

scikit-learn's k-means has no spherical form, cannot centre sparse rows, and gives other bits at another
thread count.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from polytopic.geometry._kernels import PANEL_WIDTH
from polytopic.geometry.cloud import CentredCloud, unit

_SEED_CANDIDATES = PANEL_WIDTH  # A full panel costs hardly more than one.
_SAME_POINT = 1e-5  # A squared distance that is mere rounding, relative to the point's squared norm.


@dataclass(frozen=True)
class Clustering:
    """Centroids (K × V, centred), and each point's cluster with its score there. No cluster is empty."""

    centroids: np.ndarray
    labels: np.ndarray
    scores: np.ndarray


def spherical_k_means(cloud: CentredCloud, directions: np.ndarray, max_steps: int) -> Clustering:
    """Cluster by angle from `directions`; a point's score is its projection on its unit centroid."""
    return _lloyd(cloud, directions, max_steps, lambda centroids: (unit(centroids), np.zeros(len(centroids))))


def k_means(
    cloud: CentredCloud, n_clusters: int, rng: np.random.RandomState, *, restarts: int, max_steps: int
) -> Clustering:
    """Minimise Σ weight · ‖point − centroid‖², keeping the best of several k-means++ starts."""

    def closeness(centroids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # The score is (‖point‖² − ‖point − centroid‖²) / 2.
        return centroids.copy(), -0.5 * np.einsum("kv,kv->k", centroids, centroids)

    runs = (_lloyd(cloud, _seeds(cloud, n_clusters, rng), max_steps, closeness) for _ in range(restarts))
    return max(runs, key=lambda run: run.scores @ cloud.weights)


def _lloyd(
    cloud: CentredCloud,
    centroids: np.ndarray,
    max_steps: int,
    scorer: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
) -> Clustering:
    """Alternate means and assignments; `scorer` turns centroids into the vectors and biases that score a point.

    Only the points that move are summed again.
    """
    centroids, totals = centroids.copy(), np.zeros_like(centroids)
    assignment = _Assignment(cloud, *scorer(centroids))
    labels = assignment.labels
    cloud.add_to_totals(totals, np.arange(cloud.size), cloud.weights, labels)
    for _ in range(max_steps):
        masses = np.bincount(labels, cloud.weights, minlength=len(centroids))[:, np.newaxis]
        np.divide(totals, masses, out=centroids, where=masses > 0)
        previous = labels.copy()
        assignment.update(*scorer(centroids))
        moved = np.flatnonzero(labels != previous)
        if len(moved) == 0:
            break
        weights = np.concatenate([cloud.weights[moved], -cloud.weights[moved]])
        cloud.add_to_totals(totals, np.tile(moved, 2), weights, np.concatenate([labels[moved], previous[moved]]))
    scores = assignment.scores()
    occupied, labels = np.unique(labels, return_inverse=True)
    return Clustering(centroids[occupied], labels, scores)


class _Assignment:
    """Each point's best vector, kept up to date as the vectors move.

    A score changes by at most the point's radius times its vector's move, plus the change of bias. Bounds
    loosened by that much spare most products once the centroids settle (as in Yinyang k-means).
    """

    def __init__(self, cloud: CentredCloud, vectors: np.ndarray, bias: np.ndarray) -> None:
        self._cloud, self._vectors, self._bias = cloud, vectors, bias
        self._panel_starts = np.arange(0, len(vectors), PANEL_WIDTH)
        self.labels = np.zeros(cloud.size, dtype=np.intp)
        self._floors = np.full(cloud.size, -np.inf)
        self._ceilings = np.full((cloud.size, len(self._panel_starts)), np.inf)
        self._settle()

    def update(self, vectors: np.ndarray, bias: np.ndarray) -> None:
        moves, rises = np.linalg.norm(vectors - self._vectors, axis=1), bias - self._bias
        self._vectors, self._bias = vectors, bias
        self._floors += rises[self.labels] - self._cloud.radii * moves[self.labels]
        self._ceilings += np.outer(self._cloud.radii, np.maximum.reduceat(moves, self._panel_starts))
        self._ceilings += np.maximum.reduceat(rises, self._panel_starts)
        self._settle()

    def scores(self) -> np.ndarray:
        """Each point's exact score for its label."""
        own = np.arange(self._cloud.size), self.labels // PANEL_WIDTH
        self._ceilings[own] = np.inf
        self._settle()
        return self._floors

    def _settle(self) -> None:
        self._cloud.reassign(self._vectors, self._bias, self.labels, self._floors, self._ceilings)


def _seeds(cloud: CentredCloud, n_clusters: int, rng: np.random.RandomState) -> np.ndarray:
    """Greedy k-means++: of several points drawn by weight × squared distance, take the one that helps most."""
    squared_radii = (cloud.radii**2).astype(np.float32)
    rounding = _SAME_POINT * (squared_radii + cloud.centre @ cloud.centre)
    seeds: list[np.ndarray] = []
    nearest, odds = np.full(cloud.size, np.inf), cloud.weights
    while len(seeds) < n_clusters:
        if not odds.any():
            raise ValueError(
                f"{n_clusters} topics need as many distinct documents, but X has only {len(seeds)}: the rest "
                "have the same word frequencies as one of those."
            )
        drawn = rng.choice(cloud.size, _SEED_CANDIDATES if seeds else 1, p=odds / odds.sum())
        points = np.array([cloud.point(row) for row in drawn])
        distances = squared_radii[:, np.newaxis] - 2 * cloud.products(points) + squared_radii[drawn]
        np.minimum(distances, nearest[:, np.newaxis], out=distances, casting="same_kind")
        choice = np.argmin(cloud.weights @ distances)
        seeds.append(points[choice])
        nearest = np.where(distances[:, choice] > rounding, distances[:, choice], 0)
        odds = cloud.weights * nearest
    return np.array(seeds)
