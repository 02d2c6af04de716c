"""How sure a period's or a group's average share is."""

from typing import NamedTuple

import numpy as np
import scipy

from polytopic.analysis.inference.cells import Cells, totals
from polytopic.batches import Corpus

_FEWEST_DEGREES = 5  # With fewer degrees of freedom within the sets, the spread is that about the overall mean.


class Averages(NamedTuple):
    """The number of documents in each set; and its average shares, with the ends of their 95% intervals (sets × K)."""

    sizes: np.ndarray
    shares: np.ndarray
    lows: np.ndarray
    highs: np.ndarray


def averages(corpus: Corpus, sets: np.ndarray, n_sets: int, units: np.ndarray | None) -> Averages:
    """`sets` has each document's set, or −1. What was not measured is NaN.

    The variance is CR2, or that of units that vary alike if this is greater: a small set may lack a topic by chance.
    Shares vary less near 0 and 1, so the interval is Wilson's, which lets the variance change with the mean.
    """
    cells = Cells.of(corpus, np.flatnonzero(corpus.column("has_words") & (sets >= 0)), units, sets)
    places = sets[cells.documents]
    with np.errstate(invalid="ignore", divide="ignore"):
        means, own, loads, freedom = _spreads(cells, places, n_sets)
        pool = (means, own, loads, freedom) if freedom.sum() >= _FEWEST_DEGREES else _spreads(cells, 0 * places, 1)
        usual = np.nansum(pool[3] * pool[1] / pool[2], axis=0) / np.nansum(pool[3] * pool[0] * (1 - pool[0]), axis=0)
        # This is the variance as a part of that of one coin's toss, times the square of t.
        reach = np.fmax(own / (means * (1 - means)), np.where(np.isfinite(usual), usual, 1) * loads)
        reach = np.minimum(reach, 1) * scipy.special.stdtrit(max(pool[3].sum(), 1), 0.975) ** 2
        middle, margin = means + reach / 2, np.sqrt(reach * means * (1 - means) + reach**2 / 4)
    lows, highs = (np.clip((middle + side * margin) / (1 + reach), 0, 1) for side in (-1, 1))
    return Averages(totals(places, cells.sizes, n_sets).astype(int), means, lows, highs)


def _spreads(cells: Cells, places: np.ndarray, n_sets: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each set's means; their CR2 variances; what those would be if a document's were 1; and its units less one."""
    counts = cells.sizes[:, np.newaxis]
    sizes = totals(places, counts, n_sets)
    means = np.clip(totals(places, cells.sums, n_sets) / sizes, 0, 1)
    if cells.units is None:
        scatter = np.maximum(totals(places, cells.squares, n_sets) - sizes * means**2, 0)
        return means, np.where(sizes > 1, scatter / sizes / (sizes - 1), 0), 1 / sizes, np.maximum(sizes - 1, 0)
    rest = 1 - counts / sizes[places]
    scores = np.where(rest > 0, (cells.sums - counts * means[places]) ** 2 / rest, 0)
    loads = (1 + _likeness(cells) * (totals(places, counts**2, n_sets) / sizes - 1)) / sizes
    freedom = np.maximum(np.bincount(places, minlength=n_sets) - 1, 0)[:, np.newaxis]
    return means, totals(places, scores, n_sets) / sizes**2, loads, freedom


def _likeness(cells: Cells) -> np.ndarray:
    """For each topic, the correlation between the shares of two documents in the same cell."""
    size, mean = cells.sizes.sum(), cells.sums.sum(axis=0) / cells.sizes.sum()
    scatter = cells.squares.sum(axis=0) - size * mean**2
    products = np.sum((cells.sums - np.outer(cells.sizes, mean)) ** 2, axis=0) - scatter
    return np.nan_to_num(products / (cells.sizes @ (cells.sizes - 1)) / (scatter / size), nan=1).clip(0, 1)
