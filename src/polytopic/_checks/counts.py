"""Check a matrix of word counts, and bring it into the one form that the kernels read."""

from typing import Any

import numpy as np
from scipy import sparse

_KEPT_TYPES = [np.float64, np.float32, np.int64, np.int32]


def as_counts(X: Any) -> sparse.csr_array:
    """`X` as CSR with sorted, distinct columns and no stored zeros. `X` is never changed, and rarely copied."""
    if not (isinstance(X, sparse.csr_array) and X.ndim == 2 and all(X.shape) and X.dtype in _KEPT_TYPES):
        X = _checked(X, accept_sparse="csr", dtype=_KEPT_TYPES, ensure_all_finite=False)
    counts = sparse.csr_array(X)
    if counts.nnz == 0:
        return counts
    # The kernels trust the indices. Read as unsigned, a negative one is out of range too.
    if counts.indices.view(f"u{counts.indices.itemsize}").max() >= counts.shape[1]:
        raise ValueError(f"X is a malformed sparse matrix: a column index lies outside its {counts.shape[1]}.")
    least = counts.data.min()
    if not least >= 0 or (counts.dtype.kind == "f" and counts.data.max() == np.inf):
        raise ValueError(_describe_bad_value(counts))
    if not counts.has_canonical_format:
        counts = counts.astype(np.float64) if counts.dtype.kind == "i" else counts.copy()
        counts.sum_duplicates()
    if least == 0:
        counts = counts.copy()
        counts.eliminate_zeros()
    return counts


def _checked(array: Any, **rules: Any) -> Any:
    from sklearn.utils import check_array  # It takes a second to import, and the command's own counts never need it.

    return check_array(array, **rules)


def _describe_bad_value(counts: sparse.csr_array) -> str:
    first = int(np.argmax(~np.isfinite(counts.data) | (counts.data < 0)))
    row, value = np.searchsorted(counts.indptr, first, side="right") - 1, counts.data[first]
    cause = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"a negative count ({value:g})"
    prefix = "Negative values in data: " if np.isfinite(value) else ""  # scikit-learn's wording.
    return (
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


def only_words(counts: sparse.csr_array, kept: np.ndarray) -> sparse.csr_array:
    """The columns that the mask `kept` marks; `counts` itself if it marks them all."""
    return counts if kept.all() else counts[:, np.flatnonzero(kept)]


def as_topics(topics: Any, n_words: int | None = None) -> np.ndarray:
    """`topics` as a finite K × V array."""
    topics = _checked(topics, dtype=np.float64, order="C", input_name="topics")
    if n_words is not None and topics.shape[1] != n_words:
        raise ValueError(f"The topics have {topics.shape[1]} words, but {n_words} are expected.")
    return topics
