"""The differences between groups, and those between stretches of time. Each kind is judged as one family of tests."""

from itertools import combinations as pairs_of
from typing import NamedTuple

import numpy as np

from polytopic.analysis.inference.cells import FEWEST_UNITS, Cells, combinations, units_in
from polytopic.analysis.inference.controls import Control
from polytopic.analysis.inference.regression import FALSE_DISCOVERIES, Estimates, q_values, regress
from polytopic.batches import Corpus

OTHERS = -1  # In a pair, all the other sets.

_PAIRED, _WITH_A_LEVEL = 10, 40  # The sets that are compared in pairs, and those that the pairs' design tells apart.
_MOST_TESTED, _MOST_TESTS = 256, 50_000  # Sets against all the others, and those times the topics.
_MOST_WORK, _UNIT_WORK = 400_000_000, 300  # Sets × cells × topics, to which CR2 adds as much as so many topics.


class Comparisons(NamedTuple):
    """The `pairs` of sets that were tested, with the first less the second for each topic (pairs × K).

    `has_few` marks the sets with too few units.
    """

    pairs: list[tuple[int, int]]
    values: np.ndarray
    margins: np.ndarray
    is_clear: np.ndarray
    has_few: np.ndarray


def compared(
    corpus: Corpus, sets: np.ndarray, units: np.ndarray | None, control: Control, singly: bool = False
) -> Comparisons:
    """The first sets in pairs; and if `singly`, each against all the others. `sets` has each document's, or −1."""
    rows, n_topics = np.flatnonzero(corpus.column("has_words") & (sets >= 0)), corpus.batches[0].shares.shape[1]
    has_few = units_in(sets[rows], None if units is None or not len(rows) else units[rows]) < FEWEST_UNITS
    n_paired = min(len(has_few), _PAIRED)
    n_singled = min(len(has_few), _affordable(sets, rows, units, control, n_topics)) if singly and len(rows) else 0
    pairs, found = list[tuple[int, int]](), [np.empty((3, 0, n_topics))]
    if len(has_few) > 1 and not has_few.all():
        cells = Cells.of(corpus, rows, units, np.minimum(sets, max(n_singled, n_paired)), control.codes)
        own = np.minimum(sets[cells.documents], max(n_singled, n_paired))
        pairs = list(pairs_of(np.flatnonzero(~has_few[:n_paired]).tolist(), 2))
        if pairs:
            found.append(np.array(_between(cells, np.minimum(own, _WITH_A_LEVEL), control, pairs)))
        for one in np.flatnonzero(~has_few[:n_singled]).tolist():
            if _units_among(cells, own != one) >= FEWEST_UNITS:
                pairs.append((one, OTHERS))
                found.append(np.array(_between(cells, (own != one).astype(int), control, [(0, 1)])))
    tested = ~np.isnan((stacked := np.concatenate(found, axis=1))[1]).all(axis=1)
    estimates, pairs = Estimates(*stacked[:, tested]), [pairs[place] for place in np.flatnonzero(tested)]
    is_clear = q_values(estimates.p) < FALSE_DISCOVERIES
    return Comparisons(pairs, estimates.values, estimates.margins, is_clear, has_few)


def _between(cells: Cells, sets: np.ndarray, control: Control, pairs: list[tuple[int, int]]) -> Estimates:
    """Here `sets` has each cell's."""
    keys = sets, control.codes[cells.documents]
    levels, cells, sets = np.eye(sets.max() + 1), cells.merged(*keys), sets[combinations(cells.units, *keys)[0]]
    design = np.column_stack([levels[sets], control.design(cells)])
    contrasts = np.zeros((len(pairs), design.shape[1]))
    contrasts[:, : len(levels)] = [levels[first] - levels[second] for first, second in pairs]
    return regress(cells, design, contrasts)


def _units_among(cells: Cells, chosen: np.ndarray) -> int:
    return int(cells.sizes[chosen].sum()) if cells.units is None else len(np.unique(cells.units[chosen]))


def _affordable(sets: np.ndarray, rows: np.ndarray, units: np.ndarray | None, control: Control, n_topics: int) -> int:
    """How many sets can each be tested against all the others in about a second, and shown in a small page."""
    count, work = min(_MOST_TESTED, _MOST_TESTS // n_topics), n_topics + _UNIT_WORK * (units is not None)
    while count > _PAIRED:
        keys = None if units is None else units[rows], np.minimum(sets[rows], count), control.codes[rows]
        if min(count, sets.max() + 1) * len(combinations(*keys)[0]) * work <= _MOST_WORK:
            return count
        count = min(count, int(sets.max()) + 1) // 2
    return _PAIRED
