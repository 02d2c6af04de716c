"""Check a matrix of word counts, and bring it into the one form that the kernels read."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

_KEPT_TYPES = [np.float64, np.float32, np.int64, np.int32]


def as_counts(X: Any) -> sparse.csr_array:
    """`X` as CSR with sorted, distinct columns in each row. The input is never changed, and rarely copied."""
    X = check_array(X, accept_sparse="csr", dtype=_KEPT_TYPES, ensure_all_finite=False)
    counts = sparse.csr_array(X)
    counts.check_format()  # The kernels trust the indices.
    _refuse_bad_values(counts)
    if not counts.has_canonical_format:
        counts = counts.astype(np.float64, copy=True)
        counts.sum_duplicates()
    return counts


def _refuse_bad_values(counts: sparse.csr_array) -> None:
    data = counts.data
    if data.size == 0 or (data.min() >= 0 and (data.dtype.kind == "i" or data.max() < np.inf)):
        return
    first = int(np.argmax(~np.isfinite(data) | (data < 0)))
    row, value = np.searchsorted(counts.indptr, first, side="right") - 1, data[first]
    cause = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"a negative count ({value:g})"
    prefix = "Negative values in data: " if np.isfinite(value) else ""
    raise ValueError(
        f"{prefix}X holds {cause} in row {row}, column {counts.indices[first]} (counting from 0). "
        "Word counts must be finite and not negative."
    )


def is_whole(counts: sparse.csr_array) -> bool:
    """Whether every count is a whole number."""
    if counts.dtype.kind == "i":
        return True
    step = 1 << 16  # Slices that stay in cache, and no copy of the whole.
    parts = (counts.data[start : start + step] for start in range(0, counts.nnz, step))
    return all(np.array_equal(part, np.rint(part)) for part in parts)


def as_topics(topics: Any, n_words: int | None = None) -> np.ndarray:
    """`topics` as a finite K × V array."""
    topics = check_array(topics, dtype=np.float64, order="C", input_name="topics")
    if n_words is not None and topics.shape[1] != n_words:
        raise ValueError(f"The topics have {topics.shape[1]} words, but {n_words} are expected.")
    return topics
