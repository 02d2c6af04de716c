"""Scale, widen and stack rows of counts or of topics. A vocabulary grows only at its end."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

_ENTRIES_IN_CACHE = 250_000


def proportions(rows: ArrayLike) -> np.ndarray:
    """Rows without negative values, scaled to add up to 1. A row of zeros stays as it is."""
    totals = np.sum(rows, axis=-1, keepdims=True)
    return rows / np.where(totals > 0, totals, 1)


def padded(array: np.ndarray, size: int) -> np.ndarray:
    """`array` with zeros for the words (its last axis) that came later."""
    lacking = size - array.shape[-1]
    return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, lacking)]) if lacking else array


def with_width(counts: sparse.csr_array, n_words: int) -> sparse.csr_array:
    """The counts of the first `n_words` words, with empty columns for those that came later."""
    if n_words < counts.shape[1]:
        return counts[:, :n_words]
    return sparse.csr_array((counts.data, counts.indices, counts.indptr), shape=(counts.shape[0], n_words))


def stacked(parts: Iterable[sparse.csr_array]) -> sparse.csr_array:
    """One below the other, as wide as the widest."""
    first, *others = parts = list(parts)
    width = max(part.shape[1] for part in parts)
    return sparse.vstack([with_width(part, width) for part in parts], format="csr") if others else first


def viewed(counts: sparse.csr_array, start: int, stop: int) -> sparse.csr_array:
    """Consecutive rows that share the matrix's memory. SciPy's own slices, and its constructor, would copy them."""
    ends = counts.indptr[start : stop + 1]
    view = sparse.csr_array((len(ends) - 1, counts.shape[1]), dtype=counts.dtype)
    view.data, view.indices = counts.data[ends[0] : ends[-1]], counts.indices[ends[0] : ends[-1]]
    view.indptr = ends - ends[0]
    return view


def in_parts(counts: sparse.csr_array) -> list[sparse.csr_array]:
    """Views of the rows, each so small that SciPy can convert its values without leaving the processor's cache."""
    step = 1 + counts.shape[0] * _ENTRIES_IN_CACHE // max(1, counts.nnz)
    return [viewed(counts, start, start + step) for start in range(0, max(1, counts.shape[0]), step)]
