"""The polytope's vertices, from the documents' leading directions.

Along those directions, scaled to equal spread, any simplex is regular, and its vertices lie along orthogonal axes.
"""

import numpy as np
from scipy.linalg import polar

from polytopic.geometry.balancing import BalancedCounts
from polytopic.geometry.cloud import unit
from polytopic.geometry.spectrum import Spectrum

_MIN_POINTS, _POINTS_FOR_AN_AXIS = 8000, 50
_TURNS = 20
_COMMON_WORDS, _ABSENT_SHARE, _MAX_PUSH = 400, 0.3, 0.95


def find_vertices(matrix: BalancedCounts, spectrum: Spectrum, count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` vertices (rows that sum to 1) over all the words; fewer if the documents span fewer directions."""
    values, directions = spectrum.leading(count)
    points = matrix.times(directions / values[:, np.newaxis], max(_MIN_POINTS, _POINTS_FOR_AN_AXIS * len(values)))
    inner = (skewed_axes(unit(points), rng).T * values) @ directions / matrix.scales
    vertices = np.zeros((len(values), len(matrix.frequencies)))
    vertices[:, matrix.words] = push_out(inner.astype(np.float64), matrix.frequencies[matrix.words])
    return vertices


def skewed_axes(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Orthogonal axes (columns) with a locally greatest Σ max(point · axis, 0)³.

    Each axis is the centre of a soft cone, and moves to the weighted mean of its points, as in mean shift. Keeping
    the axes orthogonal stops two from taking one vertex.
    """
    axes = polar(rng.standard_normal((points.shape[1],) * 2))[0]
    for _ in range(_TURNS):
        weights = np.maximum(points @ axes.astype(np.float32), 0)
        axes = polar(unit((np.square(weights, out=weights).T @ points).astype(np.float64)).T)[0]
    return axes


def push_out(inner: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Move each row away from the centre until 30% of the commonest words have reached 0; clip and renormalise."""
    centre, common = centre / centre.sum(), np.argsort(-centre, kind="stable")[:_COMMON_WORDS]
    sums = np.abs(inner.sum(axis=1, keepdims=True))
    pushes = np.clip(
        np.quantile(inner[:, common] / centre[common], _ABSENT_SHARE, axis=1)[:, None], 0, _MAX_PUSH * sums
    )
    outer = np.maximum(inner - pushes * centre, 0)
    outer[~outer.any(axis=1)] = centre
    return outer / outer.sum(axis=1, keepdims=True)
