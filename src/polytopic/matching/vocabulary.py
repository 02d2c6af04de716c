"""Line a batch's columns up with the model's, as the vocabulary grows."""

from typing import Any

import numpy as np
from scipy import sparse

from polytopic._checks.counts import as_counts
from polytopic._runtime.lazy import pd


def names_words(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns)


def aligned_counts(X: Any, known: np.ndarray | None) -> tuple[sparse.csr_array, np.ndarray | None]:
    """The counts, and their words if `X` is a frame that names them: the `known` ones first, then the new.

    Columns without names are taken to be in the model's order.
    """
    counts = as_counts(X)
    if not names_words(X):
        return counts, None
    names = pd.Index([str(name) for name in X.columns], dtype=object)
    if names.has_duplicates:
        raise ValueError(f"X has two columns for the word {names[names.duplicated()][0]!r}.")
    words = pd.Index([] if known is None else known, dtype=object).append(names).unique()
    columns = words.get_indexer(names).astype(counts.indices.dtype)[counts.indices]
    moved = sparse.csr_array((counts.data, columns, counts.indptr), shape=(counts.shape[0], len(words)))
    return moved.sorted_indices(), words.to_numpy()
