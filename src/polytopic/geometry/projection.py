"""The nearest point of a polytope, exactly, by Wolfe's (1976) active-set method on the Gram matrix."""

import numpy as np
from numba import njit
from scipy import sparse

from polytopic._runtime.threads import Workers

_ROWS_PER_BLOCK = 512
_TOLERANCE = 1e-13  # Relative to the mean squared norm of the vertices.


def project(
    counts: sparse.csr_array, vertices: np.ndarray, workers: Workers | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Project each row, scaled to sum to 1, onto the convex hull of `vertices` (K × V).

    Returns the barycentric coordinates (M × K) and the squared distances (M). An empty row is projected as
    the origin. Each row's result depends on that row alone.
    """
    gram, by_word = vertices @ vertices.T, np.ascontiguousarray(vertices.T)
    proportions, squared = np.zeros((counts.shape[0], len(vertices))), np.empty(counts.shape[0])

    def project_block(start: int) -> None:
        rows = slice(start, start + _ROWS_PER_BLOCK)
        block = counts[rows].astype(np.float64, copy=False)
        block.data = block.data / np.repeat(block.sum(axis=1), np.diff(block.indptr))
        _solve_all(gram, block @ by_word, proportions[rows], squared[rows])
        block.data **= 2
        squared[rows] += block.sum(axis=1)

    (workers or Workers()).map(project_block, range(0, counts.shape[0], _ROWS_PER_BLOCK))
    return proportions, np.maximum(squared, 0)


def project_points(points: np.ndarray | sparse.csr_array, vertices: np.ndarray, workers: Workers) -> np.ndarray:
    """The barycentric coordinates of the hull's nearest point to each row, taken as it is."""
    centre = vertices.mean(axis=0)  # A simplex far from the origin would have an ill-conditioned Gram matrix.
    centred = vertices - centre
    gram, products = centred @ centred.T, np.ascontiguousarray(points @ centred.T - centred @ centre)
    proportions, values = np.zeros_like(products), np.empty(len(products))
    workers.split(lambda a, b: _solve_all(gram, products[a:b], proportions[a:b], values[a:b]), len(products))
    return proportions


def project_near(gram: np.ndarray, products: np.ndarray, locality: float) -> np.ndarray:
    """As `project_points`, from the points' products with the vertices, and with a cost on far vertices.

    It adds `locality` times the mean squared distance to the vertices used. That keeps noise out of the coordinates,
    and settles them where the vertices outnumber the dimensions.
    """
    products = (1 + locality) * products - locality * np.diag(gram) / 2
    proportions = np.zeros_like(products)
    _solve_all(gram, products, proportions, np.empty(len(products)))
    return proportions


@njit(nogil=True, cache=True)
def _solve_all(gram: np.ndarray, products: np.ndarray, proportions: np.ndarray, values: np.ndarray) -> None:
    """For each row b of `products`, minimise θᵀGθ − 2bᵀθ over the simplex; `proportions` starts as zeros."""
    size = len(gram)
    scale = np.trace(gram) / size + 1e-300
    factor, support, slope = np.empty((size, size)), np.empty(size, dtype=np.intp), np.empty(size)
    for row in range(len(products)):
        b, theta = products[row], proportions[row]
        support[0] = np.argmin(np.diag(gram) - 2 * b)
        theta[support[0]], count = 1.0, 1
        _factorise(gram, scale, support, 0, 1, factor)
        values[row] = np.inf
        while True:
            for k in range(size):
                slope[k] = -b[k]
            for j in support[:count]:
                for k in range(size):
                    slope[k] += theta[j] * gram[j, k]
            level = value = 0.0
            for j in support[:count]:
                level += theta[j] * slope[j]
                value += theta[j] * (slope[j] - b[j])
            stalled, values[row] = not value < values[row], value
            steepest = np.argmin(slope)
            if stalled or count == size or slope[steepest] >= level - _TOLERANCE * scale:
                break
            support[count] = steepest
            if not _factorise(gram, scale, support, count, count + 1, factor):
                break  # The vertex lies in the face's affine hull, up to rounding.
            count = _descend(gram, scale, b, support, count + 1, factor, theta)


@njit(nogil=True, cache=True, forceinline=True)
def _descend(
    gram: np.ndarray,
    scale: float,
    b: np.ndarray,
    support: np.ndarray,
    count: int,
    factor: np.ndarray,
    theta: np.ndarray,
) -> int:
    """Move θ to the nearest point of its face, dropping each vertex that blocks the way; give the count left."""
    while True:
        target = _affine_minimum(b, support, count, factor)
        step, blocking = 1.0, -1
        for i in range(count):
            if target[i] < 0:
                reach = theta[support[i]] / (theta[support[i]] - target[i])
                if reach <= step:
                    step, blocking = reach, i
        for i in range(count):
            theta[support[i]] = max(0.0, theta[support[i]] + step * (target[i] - theta[support[i]]))
        if blocking < 0:
            return count
        theta[support[blocking]] = 0.0
        count -= 1
        for i in range(blocking, count):
            support[i] = support[i + 1]
        _factorise(gram, scale, support, blocking, count, factor)


@njit(nogil=True, cache=True, fastmath=True, forceinline=True)
def _factorise(gram: np.ndarray, scale: float, support: np.ndarray, start: int, stop: int, factor: np.ndarray) -> bool:
    """Fill rows `start` to `stop` of the Cholesky factor of G + scale · 11ᵀ on the support.

    The added term is constant on the simplex, and makes the matrix definite just when the vertices are
    affinely independent. Returns whether they are.
    """
    independent = True
    for i in range(start, stop):
        for j in range(i + 1):
            entry = gram[support[i], support[j]] + scale
            for k in range(j):
                entry -= factor[i, k] * factor[j, k]
            if j < i:
                factor[i, j] = entry / factor[j, j]
            else:
                independent &= entry > _TOLERANCE * scale
                factor[i, i] = np.sqrt(max(entry, _TOLERANCE * scale))
    return independent


@njit(nogil=True, cache=True, fastmath=True, forceinline=True)
def _affine_minimum(b: np.ndarray, support: np.ndarray, count: int, factor: np.ndarray) -> np.ndarray:
    """The minimum over the support's affine hull: H⁻¹(b + μ1), with μ such that it sums to 1."""
    free, ones = np.empty(count), np.empty(count)
    cross = norm = 0.0
    for i in range(count):
        first, second = b[support[i]], 1.0
        for k in range(i):
            first -= factor[i, k] * free[k]
            second -= factor[i, k] * ones[k]
        free[i], ones[i] = first / factor[i, i], second / factor[i, i]
        cross += free[i] * ones[i]
        norm += ones[i] * ones[i]
    for i in range(count):
        free[i] += (1.0 - cross) / norm * ones[i]
    for i in range(count - 1, -1, -1):
        free[i] /= factor[i, i]
        solved = free[i]
        for k in range(i):
            free[k] -= factor[i, k] * solved
    return free
