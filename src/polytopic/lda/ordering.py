"""Put rows in an order that looks random, but that only their counts decide. So the input's order cannot matter."""

import numpy as np
from scipy import sparse

from polytopic.geometry.rows import in_parts

_STRETCH = 2.0**20
_GOLDEN = (5**0.5 - 1) / 2


def row_marks(counts: sparse.csr_array, used: np.ndarray | None = None) -> np.ndarray:
    """For each row: a hash of its word frequencies, between 0 and 1, and its length.

    Given which words are `used`, the columns of the others do not count.
    """
    codes = np.random.default_rng(0).random(counts.shape[1])
    codes = codes if used is None else codes[np.cumsum(used) - 1]
    parts, ones = in_parts(counts), np.ones(len(codes))
    sums, lengths = (np.concatenate([part @ weights for part in parts]) for weights in (codes, ones))
    return np.column_stack([sums / np.where(lengths > 0, lengths, 1) * _STRETCH % 1, lengths])


def tickets(marks: np.ndarray) -> np.ndarray:
    """A number between 0 and 1 for each row. Equal rows get different ones, or a sample would take all or none."""
    order, drawn = np.lexsort(marks.T[::-1]), np.empty(len(marks))
    hashes = marks[order, 0]
    drawn[order] = (hashes + _GOLDEN * (np.arange(len(hashes)) - np.searchsorted(hashes, hashes))) % 1
    return drawn
