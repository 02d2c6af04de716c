"""Find the unit that a label belongs to: a party belongs to a speaker, and not to each of his speeches."""

from collections.abc import Mapping
from functools import cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from polytopic.analysis.inference.cells import FEWEST_UNITS, combinations, totals, units_in
from polytopic.batches import Corpus
from polytopic.io.dates import UNDATED

_SAMPLED_SHARES, _SAMPLED = 4_000_000, 200_000
_RECURRING = 0.1  # Of the documents, those that must share their value with another.
_NESTED, _RELATED = 0.6, 0.2  # The agreement of a label within a unit, from 0 by chance to 1.
_HARM = 0.25  # A column that is only related to the label must add this part to a difference's variance.
# The variance between a column's values must be some times what chance would give. Few may be mere categories.
_FEW, _MANY = 8, 20
_ALIKE, _CLEARLY_ALIKE = 1.25, 3
_MUCH_LONGER = 4  # Runs in time beat a column that has this many values in each, such as the speech of a passage.


class Unit(NamedTuple):
    """Each document's unit as a number from 0, or None if they are independent. Without a `column` they are runs."""

    codes: np.ndarray | None = None
    column: str | None = None

    def describe(self, rows: np.ndarray) -> str:
        """A sentence, on the documents in some `rows`."""
        if self.codes is None:
            return "Intervals and tests take the documents as independent."
        count = np.count_nonzero(np.bincount(self.codes[rows]))
        what = f"by “{self.column}”" if self.column else "the runs in time of one group"
        return f"Intervals and tests count {count:,} independent units, {what}, and not each document."


def unit_of(column: str, hashes: np.ndarray) -> Unit:
    """A document with the value 0, which is a gap, is a unit of its own."""
    firsts, codes = combinations(np.where(hashes == 0, 2**32 + np.arange(len(hashes)), hashes.astype(np.int64)))
    return Unit(codes, column) if len(firsts) < len(codes) else Unit()


def found_unit(
    corpus: Corpus,
    columns: Mapping[str, np.ndarray],
    labels: np.ndarray,
    periods: np.ndarray | None = None,
    fewest: int = 0,
    numbers: np.ndarray | None = None,
) -> Unit:
    """The column whose values recur and lie mostly within one label; or else runs of a label in the `periods`.

    `labels` count from 0, or are −1. If they stand for `numbers`, such as ages, a column need only tell the high ones
    from the low. It needs the `fewest` values. Of several, that one is taken whose neglect would do most harm.
    """
    rows = sample = np.flatnonzero(corpus.column("has_words") & (labels >= 0))
    if not len(rows) or np.ptp(labels[rows]) == 0:
        return Unit()
    if len(rows) > (most := min(_SAMPLED, _SAMPLED_SHARES // corpus.batches[0].shares.shape[1])):
        sample = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    own = combinations(labels[sample])[1] if numbers is None else _halves(numbers[sample])
    shares, ranks = cache(lambda: corpus.cells(attrgetter("shares"), sample)), {}
    for name, hashes in columns.items():
        if (known := hashes[sample] != 0).any():
            codes, sides = combinations(hashes[sample][known])[1], combinations(own[known])[1]
            recurs = np.sum(np.bincount(codes)[codes] > 1) >= _RECURRING * len(sample) ** 2 / len(rows)
            is_finer = np.mean(units_in(sides, codes)[sides] > 1) > 0.5
            if recurs and is_finer and codes.max() + 1 >= fewest and (nested := agreement(codes, sides)) >= _RELATED:
                ranks[name] = _rank(codes, sides, nested, shares()[known])
    best = max(ranks, key=ranks.__getitem__, default="")
    unit = unit_of(best, columns[best]) if ranks and ranks[best].is_unit else Unit()
    runs = None if periods is None else _runs(labels, periods, rows[periods[rows] != UNDATED])
    if runs is not None and (unit.codes is None or unit.codes.max() > _MUCH_LONGER * runs.max()):
        return Unit(runs)
    return unit


def agreement(codes: np.ndarray, labels: np.ndarray) -> float:
    """How far documents with the same code have the same label: 0 as by chance, and 1 if always."""
    mates, pairs = np.bincount(codes)[codes] - 1, combinations(codes, labels)[1]
    if not mates.any() or not (chance := 1 - np.sum((np.bincount(labels) / len(labels)) ** 2)):
        return 1.0
    differing = 1 - (np.bincount(pairs)[pairs] - 1)[mates > 0] / mates[mates > 0]
    return float(1 - differing.mean() / chance)


def lie_within(codes: np.ndarray, labels: np.ndarray) -> bool:
    return agreement(codes, labels) >= _NESTED


def is_same_as(hashes: np.ndarray, labels: np.ndarray) -> bool:
    """Whether a column only writes the labels in another way."""
    return len(combinations(labels)[0]) == len(combinations(hashes)[0]) == len(combinations(labels, hashes)[0])


def take_turns(labels: np.ndarray, periods: np.ndarray) -> bool:
    """Whether the labels follow each other in time, as governments do, rather than go on side by side."""
    places = np.unique(periods, return_inverse=True)[1]
    leaders = _leaders(labels, places)
    if np.ptp(leaders) == 0 or np.mean(leaders[places] == labels) < 0.9:
        return False
    chance = 1 - np.sum((np.bincount(leaders) / len(leaders)) ** 2)
    is_lasting = np.mean(np.diff(leaders) != 0) < chance / 2
    return bool(is_lasting or (len(labels) > 2 * len(leaders) and lie_within(places, labels)))


def _leaders(labels: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The commonest label at each place."""
    firsts, pairs = combinations(places, labels)
    leaders, order = np.zeros(places.max() + 1, int), firsts[np.argsort(np.bincount(pairs), kind="stable")]
    leaders[places[order]] = labels[order]
    return leaders


def _runs(labels: np.ndarray, periods: np.ndarray, rows: np.ndarray) -> np.ndarray | None:
    """Each document's run of periods under one label, if labels take turns. Those outside the `rows` form one more."""
    if not len(rows) or not take_turns(labels[rows], periods[rows]):
        return None
    places = np.unique(periods[rows], return_inverse=True)[1]
    turns = np.append(0, np.cumsum(np.diff(_leaders(labels[rows], places)) != 0))
    runs = np.full(len(labels), turns[-1] + 1)
    runs[rows] = turns[places]
    return runs


def _halves(numbers: np.ndarray) -> np.ndarray:
    is_high = numbers > (middle := np.median(numbers))
    return (is_high if is_high.any() else numbers >= middle).astype(int)


class _Rank(NamedTuple):
    is_unit: bool
    is_no_category: bool
    harm: float  # About the part that it adds to the variance of a difference.


def _rank(codes: np.ndarray, labels: np.ndarray, nested: float, shares: np.ndarray) -> _Rank:
    """The fewer units a column leaves, the more clearly its documents must be alike. `nested` is their `agreement`."""
    residuals = np.nan_to_num(shares - (totals(labels, shares) / np.bincount(labels)[:, np.newaxis])[labels])
    sizes, scatter = np.bincount(codes), np.sum(residuals**2, axis=0) + 1e-12
    squares = totals(codes, residuals) ** 2 / scatter
    ratio = np.mean(1 / sizes @ squares) * len(codes) / max(len(sizes) - labels.max() - 1, 1)
    harm = round(nested * (float(squares.sum(axis=0).mean()) - 1), 6)
    fewest = units_in(labels, codes)[np.argsort(-np.bincount(labels))[:2]].min()  # In the two largest labels.
    needed = _CLEARLY_ALIKE if len(sizes) < _FEW or fewest < FEWEST_UNITS else _ALIKE * (len(sizes) < _MANY)
    matters = nested >= _NESTED or (len(sizes) >= _FEW and harm >= _HARM)
    return _Rank(bool(ratio >= needed and matters), len(sizes) >= _FEW, harm)
