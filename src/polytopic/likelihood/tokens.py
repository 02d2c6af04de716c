"""Counts in the form that the kernels read."""

import numpy as np
from scipy import sparse

from polytopic._counts import is_whole
from polytopic.likelihood._kernels import Rows

_RANGE = 1e-6, 1e12  # Of an entry, in tokens: its square must fit single precision.
_GREATEST_MEAN = 1000


def token_size(counts: sparse.csr_array) -> float:
    """What one token weighs: 1 for counts. For weights, or counts past any text's, the mean entry stands in."""
    peak = counts.data.max()
    if peak <= _GREATEST_MEAN and is_whole(counts):
        return 1.0
    mean = float(peak * np.mean(counts.data / peak))
    return 1.0 if mean <= _GREATEST_MEAN and is_whole(counts) else mean


def as_rows(counts: sparse.csr_array, token: float = 1.0) -> Rows:
    """Canonical counts in units of `token`. The columns are shared where they can be."""
    if counts.dtype == np.int32 and token == 1:
        values = counts.data.astype(np.float32)
    else:
        values = np.empty(counts.nnz, dtype=np.float32)
        with np.errstate(over="ignore", under="ignore"):
            np.divide(counts.data, token, out=values, dtype=np.float64, casting="same_kind")
        np.clip(values, *_RANGE, out=values)
    return counts.indptr.astype(np.uint64), np.require(counts.indices, np.int32, ["C", "W"]).view(np.uint32), values


def shuffled_documents(rows: Rows, rng: np.random.Generator) -> np.ndarray:
    """The rows that are not empty, in random order."""
    return rng.permutation(np.flatnonzero(np.diff(rows[0])))
