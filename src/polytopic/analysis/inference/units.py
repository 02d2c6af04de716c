"""Find the unit that a label belongs to: a party belongs to a speaker, and not to each of his speeches."""

from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from polytopic.analysis.inference.cells import combinations, totals, units_in
from polytopic.batches import Corpus
from polytopic.io.dates import UNDATED

_SAMPLED_SHARES, _SAMPLED = 4_000_000, 200_000
_RECURRING = 0.1  # Of the documents, those that must share their value with another.
_NESTED = 0.6  # The least agreement of a label within a unit, from 0 by chance to 1.
_MANY = 8  # Values. A column with fewer may be a mere category, so its documents must clearly be alike.
_ALIKE = 3  # Clearly alike: the variance between values is this many times what chance would give.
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
        what = f"values of “{self.column}”" if self.column else "runs in time of one group"
        return f"Intervals and tests take the {count:,} {what} as their units, and not the documents."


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
    divides: bool = True,
) -> Unit:
    """The column whose values recur and lie almost wholly within one label; or else runs of a label in the `periods`.

    `labels` are numbers from 0, or −1. A column needs the `fewest` values, and if it `divides`, several in a label. Of
    several columns, that one is taken whose neglect would understate the variance most.
    """
    rows = sample = np.flatnonzero(corpus.column("has_words") & (labels >= 0))
    if not len(rows) or np.ptp(labels[rows]) == 0:
        return Unit()
    if len(rows) > (most := min(_SAMPLED, _SAMPLED_SHARES // corpus.batches[0].shares.shape[1])):
        sample = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    own, nested = combinations(labels[sample])[1], {}
    for name, hashes in columns.items():
        if (codes := unit_of(name, hashes[sample]).codes) is not None and codes.max() + 1 >= fewest:
            recurs = np.mean(np.bincount(codes)[codes] > 1) >= _RECURRING * len(sample) / len(rows)
            is_finer = np.mean(units_in(own, codes)[own] > 1) > 0.5 if divides else codes.max() + 1 >= _MANY
            if recurs and is_finer and agreement(codes, own) >= _NESTED:
                nested[name] = codes
    shares = corpus.cells(attrgetter("shares"), sample) if nested else np.empty(0)
    ranks = {name: rank for name, codes in nested.items() if (rank := _rank(codes, own, shares))}
    unit = unit_of(best := max(ranks, key=ranks.__getitem__), columns[best]) if ranks else Unit()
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


def _rank(codes: np.ndarray, labels: np.ndarray, shares: np.ndarray) -> tuple[bool, float] | None:
    """Whether a column has many values, and then about the factor by which it raises a variance. None for no unit."""
    residuals = np.nan_to_num(shares - (totals(labels, shares) / np.bincount(labels)[:, np.newaxis])[labels])
    sizes, scatter = np.bincount(codes), np.sum(residuals**2, axis=0) + 1e-12
    squares = totals(codes, residuals) ** 2 / scatter
    ratio = np.mean(1 / sizes @ squares) * len(codes) / max(len(sizes) - labels.max() - 1, 1)
    if len(sizes) < _MANY and ratio < _ALIKE:
        return None
    return len(sizes) >= _MANY, round(float(squares.sum(axis=0).mean()), 6)
