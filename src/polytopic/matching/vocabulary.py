"""Line a batch's columns up with the model's, as the vocabulary grows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polytopic._counts import as_counts


def aligned_counts(X: Any, known: np.ndarray | None) -> tuple[sparse.csr_array, np.ndarray | None]:
    """The counts, and their words if `X` is a frame that names them: the `known` ones first, then the new.

    Columns without names are taken to be in the model's order.
    """
    counts = as_counts(X)
    if not (isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)):
        return counts, None
    if X.columns.has_duplicates:
        raise ValueError(f"X has two columns for the word {X.columns[X.columns.duplicated()][0]!r}.")
    words = pd.Index([] if known is None else known, dtype=object).append(X.columns.astype(object)).unique()
    columns = words.get_indexer(X.columns).astype(counts.indices.dtype)[counts.indices]
    moved = sparse.csr_array((counts.data, columns, counts.indptr), shape=(counts.shape[0], len(words)))
    return moved.sorted_indices(), words.to_numpy()


def padded(array: np.ndarray, size: int) -> np.ndarray:
    """`array` with zeros for the words (its last axis) that came later."""
    lacking = size - array.shape[-1]
    return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, lacking)]) if lacking else array
