"""Documents as points about their centre, without ever forming the dense differences."""

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry import _kernels
from polytopic.geometry._shifting import dot_rows

_ROUNDING = 1e-11  # A squared distance below this fraction of the centre's squared norm is rounding error.


class CentredCloud:
    """The points w̄_m − C, for rows w̄_m scaled to sum to 1 and their mean C.

    Every product with a point is expanded into a sparse product and a constant. `counts` must be canonical
    CSR without stored zeros; its empty rows are left out, and `documents` gives the row of each point.
    With `weighted`, a point counts in every mean in proportion to its length N_m.
    """

    def __init__(self, counts: sparse.csr_array, workers: Workers | None = None, *, weighted: bool = False) -> None:
        self.workers = workers or Workers()
        self.documents = np.flatnonzero(np.diff(counts.indptr))
        self.size, self.n_words = len(self.documents), counts.shape[1]
        indptr = np.append(counts.indptr[self.documents], counts.nnz).astype(np.uint64)
        # A scan is bound by memory traffic, which narrow indices cut by a quarter.
        columns = counts.indices.astype(np.uint16 if self.n_words <= 1 << 16 else np.uint32)
        values, lengths = np.empty(counts.nnz, dtype=np.float32), np.empty(self.size)
        self.workers.split(_kernels.normalise, self.size, indptr, counts.data, values, lengths)
        self.rows = indptr, columns, values

        self.weights = lengths if weighted else np.ones(self.size)
        self.centre = self._uncentred_sum(np.arange(self.size), self.weights) / self.weights.sum()
        squared, offset = np.empty(self.size), self.centre @ self.centre
        self.workers.split(_kernels.squared_distances, self.size, self.rows, self.centre, squared)
        squared += offset
        self.radii = np.sqrt(np.where(squared > _ROUNDING * offset, squared, 0))

    def point(self, row: int) -> np.ndarray:
        """One point as a dense vector."""
        return self.total(np.array([row]), np.ones(1))

    def total(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of some points."""
        return self._uncentred_sum(rows, weights) - weights.sum() * self.centre

    def add_to_totals(self, totals: np.ndarray, rows: np.ndarray, weights: np.ndarray, labels: np.ndarray) -> None:
        """Add each weighted point to the row of `totals` that its label names."""
        _kernels.add_rows(self.rows, rows, weights, labels, totals)
        totals -= np.outer(np.bincount(labels, weights, minlength=len(totals)), self.centre)

    def cosines(self, direction: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The cosine between a unit vector and each of some points; 0 for a point at the centre."""
        products = np.empty(len(rows))
        self.workers.split(dot_rows, len(rows), self.rows, rows, direction.astype(np.float32), products)
        radii = self.radii[rows]
        return np.clip((products - direction @ self.centre) / np.where(radii > 0, radii, np.inf), -1, 1)

    def products(self, vectors: np.ndarray) -> np.ndarray:
        """The dot product of every point (rows) with every vector (columns), in single precision."""
        panels = _kernels.as_panels(vectors)
        out = np.empty((self.size, len(panels) * _kernels.PANEL_WIDTH), dtype=np.float32)
        self.workers.split(_kernels.multiply, self.size, self.rows, panels, out)
        out = out[:, : len(vectors)]
        out -= (vectors @ self.centre).astype(np.float32)
        return out

    def reassign(
        self,
        vectors: np.ndarray,
        bias: np.ndarray,
        labels: np.ndarray,
        floors: np.ndarray,
        ceilings: np.ndarray,
    ) -> None:
        """Label each point with the vector of the greatest dot product plus `bias`; see `_kernels.reassign`."""
        panels, bias = _kernels.as_panels(vectors), bias - vectors @ self.centre
        self.workers.split(_kernels.reassign, self.size, self.rows, panels, bias, labels, floors, ceilings)

    def extend(self, directions: np.ndarray, labels: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """Topics: go along each direction as far as the greatest `reach` of its cluster; clip; renormalise."""
        distances = np.zeros(len(directions))
        np.maximum.at(distances, labels, reach)
        topics = np.maximum(self.centre + distances[:, np.newaxis] * unit(directions), 0)
        return topics / topics.sum(axis=1, keepdims=True)

    def _uncentred_sum(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        sums = np.zeros((1, self.n_words))
        _kernels.add_rows(self.rows, rows, weights, np.zeros(len(rows), dtype=np.intp), sums)
        return sums[0]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors (along the last axis) scaled to length 1; a zero vector stays zero."""
    norms = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., np.newaxis]
    return vectors / np.where(norms > 0, norms, 1)
