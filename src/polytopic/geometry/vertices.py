"""The polytope's vertices, from the documents' leading directions.

Along those directions, scaled to equal spread, any simplex is regular, and its vertices lie along orthogonal axes.
"""

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.geometry.balancing import BalancedCounts
from polytopic.geometry.cloud import unit
from polytopic.geometry.spectrum import Spectrum

_MIN_POINTS, _POINTS_FOR_AN_AXIS = 8000, 50
_TURNS, _STILL = 20, 0.9999  # A cosine.
_PARTS = 4  # Of the points.
_COMMON_WORDS, _ABSENT_SHARE, _MAX_PUSH = 400, 0.3, 0.95
_POINTS_FOR_THE_LIMIT, _OUTSIDE_SHARE = 1000, 0.1


def find_vertices(matrix: BalancedCounts, spectrum: Spectrum, count: int, workers: Workers) -> np.ndarray:
    """Up to `count` vertices (rows that sum to 1) over all the words; fewer if the documents span fewer directions."""
    values, directions = spectrum.leading(count)
    points = matrix.times(directions / values[:, np.newaxis], max(_MIN_POINTS, _POINTS_FOR_AN_AXIS * len(values)))
    axes = skewed_axes(unit(points), workers)
    inner = ((axes.T * values) @ directions / matrix.scales).astype(np.float64)
    limit = greatest_push(points[:_POINTS_FOR_THE_LIMIT] @ axes * inner.sum(axis=1))
    vertices = np.zeros((len(values), len(matrix.frequencies)))
    vertices[:, matrix.words] = push_out(inner, matrix.frequencies[matrix.words], limit)
    return vertices


def skewed_axes(points: np.ndarray, workers: Workers) -> np.ndarray:
    """Orthogonal axes (columns) with a locally greatest Σ max(point · axis, 0)³.

    Each axis is the centre of a soft cone, and moves to the weighted mean of its points, as in mean shift. Keeping
    the axes orthogonal stops two from taking one vertex. They start from the first points.
    """
    axes, parts = _orthogonal(points[: points.shape[1]].T.astype(np.float64)), np.array_split(points, _PARTS)

    def weighted_sums(part: np.ndarray) -> np.ndarray:
        weights = np.maximum(part @ axes.astype(np.float32), 0)
        return np.square(weights, out=weights).T @ part

    for _ in range(_TURNS):
        sums = workers.map(weighted_sums, parts)
        before, axes = axes, _orthogonal(unit(np.array(sums, dtype=np.float64).sum(axis=0)).T)
        if np.sum(before * axes, axis=0).min() > _STILL:
            break
    return axes


def _orthogonal(square: np.ndarray) -> np.ndarray:
    """The orthogonal matrix that is nearest to `square`."""
    left, _, right = np.linalg.svd(square)
    return left @ right


def greatest_push(weights: np.ndarray) -> float:
    """The push that leaves a tenth of the documents outside a typical facet, from their weights on the inner vertices.

    Noise scatters documents outwards, so this errs on the far side. It binds where topics lack no common word.
    """
    weights = weights[weights.sum(axis=1) > 0]
    if len(weights) == 0:
        return _MAX_PUSH
    shares = weights / weights.sum(axis=1, keepdims=True)
    beyond = np.median(np.maximum(-np.quantile(shares, _OUTSIDE_SHARE, axis=0), 0) / np.maximum(shares.mean(0), 1e-9))
    return min(float(beyond / (1 + beyond)), _MAX_PUSH)


def push_out(inner: np.ndarray, centre: np.ndarray, limit: float) -> np.ndarray:
    """Take up to `limit` of the centre out of each row, until 30% of the commonest words are at 0; renormalise."""
    centre, common = centre / centre.sum(), np.argsort(-centre, kind="stable")[:_COMMON_WORDS]
    sums = np.abs(inner.sum(axis=1, keepdims=True))
    pushes = np.clip(np.quantile(inner[:, common] / centre[common], _ABSENT_SHARE, axis=1)[:, None], 0, limit * sums)
    outer = np.maximum(inner - pushes * centre, 0)
    outer[~outer.any(axis=1)] = centre
    return outer / outer.sum(axis=1, keepdims=True)
