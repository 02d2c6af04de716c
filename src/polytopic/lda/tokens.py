"""Counts in the form that the kernels read."""

import numpy as np
from scipy import sparse

from polytopic._checks.counts import is_whole
from polytopic.lda._kernels import Rows

_RANGE = 1e-6, 1e12  # Of an entry, in tokens: its square must fit single precision.
_GREATEST_COUNT = 1000
_MARKS, _MIN_DISTINCT = 12, 50
_USUAL, _LONGEST, _GREATEST_PART = 0.9, 3, 1 / 200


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


def as_matrix(rows: Rows, n_words: int) -> sparse.csr_array:
    """The rows as SciPy holds them, with the same values."""
    indptr, columns, values = rows
    return sparse.csr_array((values, columns.view(np.int32), indptr.astype(np.int64)), (len(indptr) - 1, n_words))


def lengths_of(rows: Rows) -> np.ndarray:
    """The number of tokens in each row that is not empty."""
    return np.add.reduceat(rows[2], _starts(rows))


def shrink_giants(rows: Rows) -> tuple[Rows, np.ndarray]:
    """The rows, with any that would outweigh the corpus scaled down; and which of them lost over half their weight.

    With L the length that nine documents in ten stay within, no word counts more than L in a document, and no
    document more than 3L or, in a large corpus, L for every 200 documents.
    """
    indptr, columns, values = rows
    lengths, sizes = lengths_of(rows), np.diff(indptr).astype(np.int64)
    usual, scales = np.quantile(lengths, _USUAL, method="lower"), np.ones(len(sizes), dtype=np.float32)
    limits = usual * max(_LONGEST, _GREATEST_PART * len(lengths)) / lengths
    if values.max() > usual:
        limits = np.minimum(limits, usual / np.maximum.reduceat(values, _starts(rows)))
    scales[sizes > 0] = np.minimum(1, limits)
    if scales.min() < 1:
        values = np.maximum(values * np.repeat(scales, sizes), _RANGE[0], dtype=np.float32)
    return (indptr, columns, values), scales < 0.5


def halves(counts: sparse.csr_array, rng: np.random.Generator) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Two matrices that add up to `counts`: a coin sends each token, or fraction of one, to either."""
    fractions, whole = np.modf(counts.data.astype(np.float64))
    first = rng.binomial(whole.astype(np.int64), 0.5) + fractions * rng.integers(2, size=counts.nnz)
    half = sparse.csr_array((first, counts.indices, counts.indptr), counts.shape, copy=True)
    half.eliminate_zeros()
    return half, counts - half


def _starts(rows: Rows) -> np.ndarray:
    return rows[0][:-1][np.diff(rows[0]) > 0].astype(np.int64)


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
