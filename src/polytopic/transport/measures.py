"""Discrete measures, and exact transport between them by POT's network simplex."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

_MAX_PIVOTS = 10**9  # POT's own limit would stop a large problem short of its optimum.


class Measure(NamedTuple):
    """Atoms, one to a row, and their positive weights, which sum to 1."""

    atoms: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class Measures:
    """Many measures: weights (measures × k) on atoms (measures × k × d, or 1 × k × d if all share them).

    A measure with fewer than k atoms gives the others no weight.
    """

    atoms: np.ndarray
    weights: np.ndarray

    @classmethod
    def stack(cls, measures: list[Measure]) -> "Measures":
        size = max(len(measure.weights) for measure in measures)
        atoms = np.array([np.resize(measure.atoms, (size, measure.atoms.shape[1])) for measure in measures])
        weights = np.zeros((len(measures), size))
        for row, measure in zip(weights, measures, strict=True):
            row[: len(measure.weights)] = measure.weights
        return cls(atoms, weights)

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, index: int) -> Measure:
        held = self.weights[index] > 0
        return Measure(self.atoms_of(index)[held], self.weights[index, held])

    def __iter__(self) -> Iterator[Measure]:
        return (self[index] for index in range(len(self)))

    def atoms_of(self, index: int) -> np.ndarray:
        """The k atoms that a measure may use."""
        return self.atoms[index if len(self.atoms) > 1 else 0]

    def take(self, rows: np.ndarray) -> "Measures":
        return Measures(self.atoms[rows] if len(self.atoms) > 1 else self.atoms, self.weights[rows])

    def pooled(self) -> Measure:
        """Their mixture."""
        weights = (self.weights if len(self.atoms) > 1 else self.weights.sum(axis=0)).ravel() / len(self)
        return Measure(self.atoms.reshape(len(weights), -1)[weights > 0], weights[weights > 0])

    def costs_to(self, atoms: np.ndarray) -> np.ndarray:
        """Squared distances: measures × k × the given atoms."""
        costs = squared_distances(self.atoms.reshape(-1, atoms.shape[1]), atoms).reshape(*self.atoms.shape[:2], -1)
        return np.broadcast_to(costs, (*self.weights.shape, len(atoms)))


def empirical(points: np.ndarray) -> Measure:
    """The distinct points in sorted order, so that the order of the rows changes no result."""
    points = points[np.lexsort(points.T)]
    firsts = np.flatnonzero(np.r_[True, (points[1:] != points[:-1]).any(axis=1)])
    return Measure(points[firsts], np.diff(firsts, append=len(points)) / len(points))


def squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return cdist(points, others, "sqeuclidean")


def squared_wasserstein(one: Measure, other: Measure) -> float:
    """W₂²."""
    costs = squared_distances(one.atoms, other.atoms)
    return float(np.vdot(transport(one.weights, other.weights, costs)[0], costs))


def transport(sources: np.ndarray, targets: np.ndarray, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cheapest plan between two vectors of positive weights, and the cost's gradient in the targets' weights."""
    unit = costs.max() or 1.0  # The solver's tolerance is absolute.
    plan, log = solver()(sources, targets, costs / unit, _MAX_PIVOTS, True, center_dual=False, check_marginals=False)
    return plan, log["v"] * unit


@cache
def solver() -> Callable[..., Any]:
    """`ot.emd`, imported on first use so that the rest of the library works without POT."""
    try:
        from ot import emd
    except ImportError as error:
        raise ImportError(
            "MultilevelWassersteinMeans needs POT, which comes with the extra `transport`: "
            "pip install 'polytopic[transport]'"
        ) from error
    return emd
