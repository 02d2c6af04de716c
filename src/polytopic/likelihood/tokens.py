"""Counts in the form that the kernels read."""

import numpy as np
from scipy import sparse

from polytopic._counts import is_whole
from polytopic.likelihood._kernels import Rows

_RANGE = 1e-6, 1e12  # Of an entry, in tokens: its square must fit single precision.
_GREATEST_COUNT = 1000
_MARKS, _MIN_DISTINCT = 12, 50


def token_size(counts: sparse.csr_array) -> float:
    """What one token weighs: 1 for counts. For weights, or counts past any text's, the median entry stands in."""
    whole = is_whole(counts)
    if whole and counts.data.max() <= _GREATEST_COUNT:
        return 1.0
    median = float(np.quantile(counts.data, 0.5, method="lower"))
    return 1.0 if whole and median <= _GREATEST_COUNT else median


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


def without_copies(rows: Rows, documents: np.ndarray) -> np.ndarray:
    """The first of each set of `documents` that agree in their number of entries, and at 12 of them spread evenly.

    Shorter documents, which agree by chance, all stay. So do all, if hardly any are distinct.
    """
    indptr, columns, values = rows
    starts, sizes = indptr[documents].astype(np.int64), np.diff(indptr)[documents].astype(np.int64)
    marks = starts[:, np.newaxis] + sizes[:, np.newaxis] * np.arange(_MARKS) // _MARKS
    fields = np.column_stack([sizes.astype(np.uint32), columns[marks], values.view(np.uint32)[marks]])
    keys = fields @ np.random.default_rng(0).integers(1 << 64, size=fields.shape[1], dtype=np.uint64)
    kept = sizes < _MARKS
    kept[np.unique(keys, return_index=True)[1]] = True
    return documents[kept] if kept.sum() >= _MIN_DISTINCT else documents
