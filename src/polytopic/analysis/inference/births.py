"""When a topic sets in after being all but absent, if permutations show that to be no chance."""

from functools import lru_cache
from itertools import count
from operator import attrgetter

import numpy as np
import scipy

from polytopic.analysis.inference.cells import combinations, totals
from polytopic.analysis.inference.regression import FALSE_DISCOVERIES, q_values
from polytopic.analysis.summaries.trends import runs_of_periods
from polytopic.batches import Corpus
from polytopic.io.dates import UNDATED

# A birth rests on a hundredth of the documents, within these bounds, or on a quarter if that is fewer.
_ENOUGH, _AMPLE = 10, 100
_SHUFFLES, _TRIALS = 200, 5
_SHUFFLED_SHARES = 8_000_000  # Beyond so many, births are found in an even sample of the documents.
_FEW_TO_KEEP = 200_000  # Documents.
_FLOOR = 0.1  # A quantile. The prior gives every document about this share of a topic that it lacks.
_ABSENT, _SETTING_IN, _PRESENT = 0.05, 0.1, 0.25  # Of a topic's usual share where it occurs.


class History:
    """Documents' periods, and runs of neighbouring periods that hold enough documents to speak for themselves."""

    def __init__(self, periods: np.ndarray) -> None:
        self.periods, self.places, self.sizes = np.unique(periods, return_inverse=True, return_counts=True)
        runs = runs_of_periods(periods, max(1, min(np.clip(len(periods) // 100, _ENOUGH, _AMPLE), len(periods) // 4)))
        self.starts = np.searchsorted(self.periods, np.unique(runs))
        self.run_sizes = np.add.reduceat(self.sizes, self.starts)[:, np.newaxis]
        self.runs = np.searchsorted(self.starts, np.arange(len(self.periods)), side="right")[:, np.newaxis] - 1


class _Shuffles:
    """Each document's period, by its place, in a fixed series of shuffles within the `strata`."""

    def __init__(self, places: np.ndarray, strata: np.ndarray) -> None:
        self._strata, self._ordered = strata, places[np.argsort(strata, kind="stable")]
        self._known: dict[int, np.ndarray] = {}

    def __getitem__(self, turn: int) -> np.ndarray:
        if (places := self._known.get(turn)) is None:
            rng = np.random.Generator(np.random.PCG64(0).advance(turn * len(self._strata)))
            places = np.empty(len(self._ordered), np.min_scalar_type(self._ordered.max()))
            places[np.argsort(self._strata + rng.random(len(places)))] = self._ordered
            if len(places) <= _FEW_TO_KEEP:
                self._known[turn] = places
        return places.astype(np.intp)


@lru_cache(maxsize=1)
def _shuffles(places: bytes, strata: bytes) -> _Shuffles:
    """They take longer than the test itself, and are the same after an edit of the topics."""
    return _Shuffles(np.frombuffer(places, np.intp), np.frombuffer(strata, np.intp))


def births(corpus: Corpus, sources: np.ndarray | None = None, units: np.ndarray | None = None) -> list[int | None]:
    """Each topic's birth as a period, or None. It must be stronger than any topic's in many shuffles of the dates.

    Dates are shuffled within the `sources`, so that one which joins late gives birth to nothing. If `units` follow each
    other in time, their order must also be more than chance. A topic that some documents lack has no birth.
    """
    periods, n_topics = corpus.column("periods"), corpus.batches[0].shares.shape[1]
    if not len(rows := np.flatnonzero(corpus.column("has_words") & (periods != UNDATED))):
        return [None] * n_topics
    rows = rows[:: 1 + len(rows) * n_topics // _SHUFFLED_SHARES]
    history, values = History(periods[rows]), corpus.cells(attrgetter("shares"), rows)
    values = np.nan_to_num(np.maximum(values - np.quantile(values, _FLOOR, axis=0), 0))
    spread, turns = values.std(axis=0) + 1e-9, count()
    strata = np.zeros(len(rows), int) if sources is None else sources[rows]
    shuffles = _shuffles(*(np.asarray(own, np.intp).tobytes() for own in (history.places, strata)))

    def shuffled() -> np.ndarray:
        return _onsets(history, shuffles[next(turns)], values, spread)[1]

    onsets, strengths = _onsets(history, history.places, values, spread)
    if strengths.any():
        # A topic that its sources make late in any shuffle is no yardstick for the others.
        is_free = ~np.all([shuffled() > 0 for _ in range(_TRIALS)], axis=0)
        for _ in range(_SHUFFLES):
            strengths[strengths <= np.maximum(chance := shuffled(), chance[is_free].max(initial=0))] = 0
            if not strengths.any():
                break
    if units is not None and strengths.any():
        chances = np.where(strengths > 0, _order_chances(combinations(units[rows])[1], history, values, onsets), 1)
        strengths[q_values(chances) >= FALSE_DISCOVERIES] = 0
    return [int(history.periods[onset]) if own else None for onset, own in zip(onsets, strengths, strict=True)]


def _onsets(
    history: History, places: np.ndarray, values: np.ndarray, spread: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The place of the period in which each topic sets in, and how strongly; 0 unless it was absent until then."""
    sums = totals(places, values, weights=np.ones(len(places), np.float32)).astype(np.float64)
    topics, sizes, total = np.arange(sums.shape[1]), history.sizes[:, np.newaxis], sums.sum(axis=0) + 1e-12
    by_run = np.add.reduceat(sums, history.starts)
    means = by_run / history.run_sizes
    usual = np.sum(means * by_run, axis=0) / total
    first_run = np.argmax(means >= _PRESENT * usual, axis=0)
    earlier, n_earlier = sums.cumsum(axis=0) - sums, sizes.cumsum(axis=0) - sizes
    # Up to that run, the topic sets in where it has fallen farthest behind the share that counts as absent.
    onsets = np.argmin(np.where(history.runs <= first_run, earlier - _SETTING_IN * usual * n_earlier, np.inf), axis=0)
    before, n_before = earlier[onsets, topics], n_earlier[onsets, 0]
    # The strength is the z-score of the rise, over whichever stretch from the onset makes it greatest.
    n_since = np.maximum(n_earlier + sizes - n_before, 0)
    rise = (earlier + sums - before) / np.maximum(n_since, 1) - before / np.maximum(n_before, 1)
    scores = rise * np.sqrt(n_since * n_before / (n_earlier + sizes)) / spread
    absent = (n_before >= history.run_sizes.min().clip(max=_ENOUGH)) & (before <= _ABSENT * usual * n_before)
    return onsets, np.where(absent, scores.max(axis=0), 0)


def _order_chances(units: np.ndarray, history: History, values: np.ndarray, onsets: np.ndarray) -> np.ndarray:
    """The chance that, of the units in a random order, as few that have a topic would end before its onset."""
    sums, lasts = totals(units, values), np.zeros(units.max() + 1, int)
    np.maximum.at(lasts, units, history.places)
    means, is_early = sums / np.bincount(units)[:, np.newaxis], lasts[:, np.newaxis] < onsets
    has = means >= _SETTING_IN * np.sum(means * sums, axis=0) / (sums.sum(axis=0) + 1e-12)
    n_having, n_early, n_both = has.sum(axis=0), is_early.sum(axis=0), np.sum(has & is_early, axis=0)
    counts = np.arange(n_both.max() + 1)[:, np.newaxis]
    ways = _log_ways(n_having, counts) + _log_ways(len(has) - n_having, n_early - counts)
    return np.sum(np.exp(ways - _log_ways(np.array(len(has)), n_early)), axis=0, where=counts <= n_both)


def _log_ways(size: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For the hypergeometric distribution, as `scipy.stats` is slow to import."""
    log_gamma = scipy.special.gammaln
    return log_gamma(size + 1) - log_gamma(chosen + 1) - log_gamma(size - chosen + 1)
