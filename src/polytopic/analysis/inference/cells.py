"""Sums of shares over documents that a test cannot tell apart, so that no test needs the documents themselves."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from polytopic.batches import Corpus

FEWEST_UNITS = 3  # A set of documents with fewer gets no test.

_MOST_SUMS = 8_000_000  # Cells × topics. Beyond it, units are joined at random, which leaves them independent.
_FEWEST_JOINED = 60


class Cells(NamedTuple):
    """For each cell: one of its `documents`, their number, and the sums of their shares and of those shares' squares.

    A cell lies within one of the `units`. If those are None, each document is a unit of its own. A topic that was not
    measured in one of a cell's documents has NaN there.
    """

    documents: np.ndarray
    sizes: np.ndarray
    sums: np.ndarray
    squares: np.ndarray
    units: np.ndarray | None

    @classmethod
    def of(cls, corpus: Corpus, rows: np.ndarray, units: np.ndarray | None, *keys: np.ndarray) -> Self:
        """The documents in some `rows`, by their units and `keys`. Those have a number from 0 for every document."""
        n_topics, own_keys = corpus.batches[0].shares.shape[1], [key[rows] for key in keys]
        units = None if units is None else units[rows]
        firsts, places = combinations(units, *own_keys)
        while units is not None and len(firsts) * n_topics > _MOST_SUMS and units.max() >= 2 * _FEWEST_JOINED:
            units = units % max(_FEWEST_JOINED, int(units.max()) // 8)
            firsts, places = combinations(units, *own_keys)
        sums, squares = np.zeros((2, len(firsts), n_topics))
        for own, batch in corpus.slices():
            if len(held := rows[part := slice(*np.searchsorted(rows, [own.start, own.stop]))]):
                used, members = np.unique(places[part], return_inverse=True)
                values = batch.shares[held - own.start].astype(np.float64)
                sums[used] += totals(members, values)
                squares[used] += totals(members, np.square(values, out=values))
        units = None if units is None else combinations(units[firsts])[1]
        return cls(rows[firsts], np.bincount(places).astype(float), sums, squares, units)

    def merged(self, *keys: np.ndarray) -> Self:
        """With the cells joined that agree in their unit and in the `keys`, which have a number for each cell."""
        firsts, places = combinations(self.units, *keys)
        sizes, sums, squares = map(_summing(places).__matmul__, (self.sizes, self.sums, self.squares))
        units = None if self.units is None else self.units[firsts]
        return self._replace(documents=self.documents[firsts], sizes=sizes, sums=sums, squares=squares, units=units)


def combinations(*keys: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """A row of each distinct combination of some whole numbers from 0, and each row's combination."""
    first, *others = (key.astype(np.int64) for key in keys if key is not None)
    for key in others:
        if int(first.max()) * (n_values := int(key.max()) + 1) >= 2**62:
            first = combinations(first)[1]
        first = first * n_values + key
    if first.max() > 4 * len(first):
        return np.unique(first, return_index=True, return_inverse=True)[1:]
    rows = np.full(first.max() + 1, -1)  # This spares the sorting.
    rows[first] = np.arange(len(first))
    return rows[rows >= 0], (np.cumsum(rows >= 0) - 1)[first]


def totals(places: np.ndarray, values: np.ndarray, size: int = 0, weights: np.ndarray | None = None) -> np.ndarray:
    """The sum of the rows of `values` at each place from 0, of which there are at least `size`."""
    return _summing(places, size, weights) @ values


def _summing(places: np.ndarray, size: int = 0, weights: np.ndarray | None = None) -> sparse.csc_array:
    entries = np.ones(len(places)) if weights is None else weights, places, np.arange(len(places) + 1)
    return sparse.csc_array(entries, shape=(max(size, places.max() + 1), len(places)))


def units_in(sets: np.ndarray, units: np.ndarray | None) -> np.ndarray:
    """The number of units in each set, from each document's set and unit."""
    return np.bincount(sets if units is None else sets[combinations(sets, units)[0]])
