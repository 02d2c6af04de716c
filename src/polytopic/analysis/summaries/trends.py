"""The periods of a trend, and each topic's peak and birth."""

from operator import attrgetter

import numpy as np
from scipy import sparse

from polytopic.analysis.summaries.shares import of_topic, sums_by
from polytopic.batches import Corpus
from polytopic.io.dates import UNDATED

# A peak or a birth rests on a hundredth of the documents, within these bounds, or on a quarter if that is fewer.
_ENOUGH, _AMPLE = 10, 100
_SHUFFLES = 200
_SHUFFLED_SHARES = 8_000_000  # Beyond so many, births are found in an even sample of the documents.
_FLOOR = 0.1  # A quantile. The prior gives every document about this share of a topic that it lacks.
_ABSENT, _SETTING_IN, _PRESENT = 0.05, 0.1, 0.25  # Of a topic's usual share where it occurs.


def timeline(periods: np.ndarray, step: int, max_points: int) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced periods, and for each document the place of the last one up to its own, or −1 if it is undated."""
    dated = periods != UNDATED
    first, last = periods[dated].min(), periods[dated].max()
    width = step * -(-((last - first) // step + 1) // max_points)
    return np.arange(first, last + 1, width), np.where(dated, (periods - first) // width, -1)


def runs_of_periods(periods: np.ndarray, least: float) -> np.ndarray:
    """For each row, the first period of its run: neighbouring periods that together have at least `least` rows."""
    distinct, places, sizes = np.unique(periods, return_inverse=True, return_counts=True)
    firsts, first, held, left = np.empty_like(distinct), 0, 0, len(periods)
    for place, size in enumerate(sizes):
        if held >= least and left >= least:
            first, held = place, 0
        firsts[place], held, left = distinct[first], held + size, left - size
    return firsts[places]


def peaks_and_births(corpus: Corpus) -> tuple[list[int | None], list[int | None]]:
    """Each topic's peak and birth as periods, or None. Only the documents in which it was measured count."""
    periods = corpus.column("periods")
    usable = corpus.column("has_words") & (periods != UNDATED)
    # A measured share is always above 0.
    n_measured = np.sum([np.sum(batch.shares[usable[own]] > 0, axis=0) for own, batch in corpus.slices()], axis=0)
    peaks: list[int | None] = [None] * len(n_measured)
    births = peaks.copy()
    for size in np.unique(n_measured[n_measured > 0]):
        topics = np.flatnonzero(n_measured == size)
        rows, codes = np.flatnonzero(usable & (of_topic(corpus, topics[0]) > 0)), np.full(len(periods), -1)
        history = _History(periods[rows])
        codes[rows] = history.places
        found = history.peaks(*(part[:, topics] for part in sums_by(corpus, codes, len(history.periods))[1:]))
        rows = rows[:: 1 + len(rows) * len(peaks) // _SHUFFLED_SHARES]
        born = _History(periods[rows]).births(corpus.cells(attrgetter("shares"), rows)[:, topics])
        for topic, peak, birth in zip(topics, found, born, strict=True):
            peaks[topic], births[topic] = peak, birth
    return peaks, births


class _History:
    """Documents' periods, and runs of neighbouring periods that hold enough documents to speak for themselves."""

    def __init__(self, periods: np.ndarray) -> None:
        self.periods, self.places, self.sizes = np.unique(periods, return_inverse=True, return_counts=True)
        runs = runs_of_periods(periods, max(1, min(np.clip(len(periods) // 100, _ENOUGH, _AMPLE), len(periods) // 4)))
        self.starts = np.searchsorted(self.periods, np.unique(runs))
        self.run_sizes = np.add.reduceat(self.sizes, self.starts)[:, np.newaxis]

    def peaks(self, sums: np.ndarray, squares: np.ndarray) -> list[int]:
        """In the run whose mean is highest, the period with the most of the topic, from each period's sums.

        A mean loses its standard error first, which is about as much as one document can add to it.
        """
        means, squares = (np.add.reduceat(part, self.starts) / self.run_sizes for part in (sums, squares))
        best = np.argmax(means - np.sqrt(np.maximum(squares - means**2, 0) / self.run_sizes), axis=0)
        return self.periods[np.argmax(np.where(self._runs() == best, sums, -1), axis=0)].tolist()

    def births(self, values: np.ndarray) -> list[int | None]:
        """A birth counts if it is stronger than any topic's in any of many shuffles of the dates."""
        values = np.maximum(values - np.quantile(values, _FLOOR, axis=0), 0)
        spread, rng = values.std(axis=0) + 1e-9, np.random.default_rng(0)
        onsets, strengths = self._onsets(self._sums(values, self.places), spread)
        for _ in range(_SHUFFLES):
            if not strengths.any():
                break
            strengths[strengths <= self._onsets(self._sums(values, rng.permutation(self.places)), spread)[1].max()] = 0
        return [
            int(self.periods[onset]) if strength else None for onset, strength in zip(onsets, strengths, strict=True)
        ]

    def _onsets(self, sums: np.ndarray, spread: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The place of the period in which each topic sets in, and how strongly; 0 unless it was absent until then."""
        topics, sizes, total = np.arange(sums.shape[1]), self.sizes[:, np.newaxis], sums.sum(axis=0) + 1e-12
        by_run = np.add.reduceat(sums, self.starts)
        means = by_run / self.run_sizes
        usual = np.sum(means * by_run, axis=0) / total
        first_run = np.argmax(means >= _PRESENT * usual, axis=0)
        earlier, n_earlier = sums.cumsum(axis=0) - sums, sizes.cumsum(axis=0) - sizes
        # Up to that run, the topic sets in where it has fallen farthest behind the share that counts as absent.
        onsets = np.argmin(
            np.where(self._runs() <= first_run, earlier - _SETTING_IN * usual * n_earlier, np.inf), axis=0
        )
        before, n_before = earlier[onsets, topics], n_earlier[onsets, 0]
        # The strength is the z-score of the rise, over whichever stretch from the onset makes it greatest.
        n_since = np.maximum(n_earlier + sizes - n_before, 0)
        rise = (earlier + sums - before) / np.maximum(n_since, 1) - before / np.maximum(n_before, 1)
        scores = rise * np.sqrt(n_since * n_before / (n_earlier + sizes)) / spread
        absent = (n_before >= self.run_sizes.min().clip(max=_ENOUGH)) & (before <= _ABSENT * usual * n_before)
        return onsets, np.where(absent, scores.max(axis=0), 0)

    def _sums(self, values: np.ndarray, places: np.ndarray) -> np.ndarray:
        members = sparse.csc_array((np.ones(len(places), np.float32), places, np.arange(len(places) + 1)))
        return (members @ values).astype(np.float64)

    def _runs(self) -> np.ndarray:
        """Each period's run, as a column."""
        return np.searchsorted(self.starts, np.arange(len(self.periods)), side="right")[:, np.newaxis] - 1
