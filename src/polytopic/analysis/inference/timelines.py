"""The points of a trend, and its peak. The report, the tables and the figures all take them from here."""

from typing import NamedTuple, Self

import numpy as np

from polytopic.analysis.inference.cells import Cells
from polytopic.analysis.inference.intervals import Averages, averages
from polytopic.batches import Corpus
from polytopic.io.dates import UNDATED

_ENOUGH = 10  # Documents.


class Peak(NamedTuple):
    """The `first` and `last` periods of a trend's highest point, and the highest `period` among them."""

    first: int
    last: int
    period: int


class Timeline(NamedTuple):
    """Points that each pool the periods from one of the `firsts` to one of the `lasts`. Those are `width` apart.

    `codes` has each document's point, or −1.
    """

    width: int
    firsts: np.ndarray
    lasts: np.ndarray
    codes: np.ndarray
    averages: Averages

    @classmethod
    def of(cls, corpus: Corpus, periods: np.ndarray, width: int, step: int, units: np.ndarray | None) -> Self:
        first, last = periods[periods != UNDATED].min(), periods.max()
        starts = np.arange(first // width, last // width + 1) * width
        codes = np.where(periods == UNDATED, -1, periods // width - first // width)
        ends = np.maximum(starts, first), np.minimum(starts + width - step, last)
        return cls(width, *ends, codes, averages(corpus, codes, len(starts), units))

    @property
    def is_thin(self) -> np.ndarray:
        return _is_thin(self.averages.sizes)

    @property
    def highest(self) -> list[int | None]:
        """Each topic's highest point that is not thin, or None if it was measured in none."""
        shares = np.where(self.is_thin[:, np.newaxis], -1, np.nan_to_num(self.averages.shares, nan=-1))
        return [int(own.argmax()) if own.max() >= 0 else None for own in shares.T]

    def peaks(self, corpus: Corpus, periods: np.ndarray) -> list[Peak | None]:
        rows, places = np.flatnonzero(self.codes >= 0), np.zeros(len(periods), int)
        distinct, places[rows] = np.unique(periods[rows], return_inverse=True)
        cells = Cells.of(corpus, rows, None, places)
        ranks = np.nan_to_num(cells.sums / cells.sizes[:, np.newaxis]) + ~_is_thin(cells.sizes)[:, np.newaxis]

        def peak(point: int, own: np.ndarray) -> Peak:
            period = distinct[np.where(self.codes[cells.documents] == point, own, -1).argmax()]
            return Peak(int(self.firsts[point]), int(self.lasts[point]), int(period))

        return [None if point is None else peak(point, own) for point, own in zip(self.highest, ranks.T, strict=True)]


def _is_thin(sizes: np.ndarray) -> np.ndarray:
    """Whether each has so few documents, beside the others, that it may set neither the peak nor the scale."""
    used = np.sort(sizes[sizes > 0])
    return (sizes < _ENOUGH) & (sizes <= used[len(used) // 2] / 2)
