"""Where topics start among short documents: from the words that occur together more often than chance has them.

A few words say little of a document's place in the polytope, but most short documents lie near one vertex. So the
documents are clustered by their direction in the space that the pairs of words span.
"""

import copy
from typing import Self

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry._kernels import Rows
from polytopic.geometry.balancing import ScaledCounts
from polytopic.geometry.cloud import unit
from polytopic.geometry.spectrum import FIRST_GUESS, MARGIN, Lanczos

_MIN_GAIN = 1 / 80
_SHUFFLED_ENTRIES, _MAX_SHUFFLES = 50_000, 10  # In a small corpus, one shuffle would leave K to chance.
_SPARE_DIRECTIONS = 10
_MIN_POINTS, _POINTS_FOR_A_CLUSTER = 20_000, 50
_RESTARTS, _CANDIDATES, _MAX_STEPS, _STILL = 3, 8, 30, 0.002


class WordPairs(ScaledCounts):
    """A = D₁ P D₂ for the presence P of words in documents. `gram_times` leaves out the diagonal of AᵀA.

    That diagonal pairs a word with itself, and holds only noise. Rows and columns are divided by the root of their sum
    plus the mean sum (Qin and Rohe 2013), so that a few rare words that meet by chance make no direction.
    """

    def __init__(self, rows: Rows, documents: np.ndarray, n_words: int, workers: Workers) -> None:
        super().__init__(rows, documents, n_words, workers, at_least=2)
        self.n_entries = len(self._rows[1])
        self._scale()

    def gram_times(self, vectors: np.ndarray) -> np.ndarray:
        return super().gram_times(vectors) - vectors * self._diagonal

    def presence(self, n_rows: int) -> sparse.csr_array:
        """The first rows of P."""
        indptr = self._rows[0][: n_rows + 1].astype(np.int64)
        columns = self._rows[1][: indptr[-1]].astype(np.int64)
        return sparse.csr_array((np.ones(len(columns), np.float32), columns, indptr), (n_rows, self.shape[1]))

    def shuffled(self, rng: np.random.Generator) -> Self:
        """The same words, dealt out at random to documents of the same lengths."""
        dealt, twin = self.presence(self.shape[0]), copy.copy(self)
        rng.shuffle(dealt.indices)
        dealt.sum_duplicates()
        twin._rows = dealt.indptr.astype(np.uint64), dealt.indices.astype(np.uint16), dealt.data
        twin._scale()
        return twin

    def _scale(self) -> None:
        indptr, columns, values = self._rows
        lengths, spread = np.diff(indptr).astype(np.int64), np.bincount(columns, minlength=self.shape[1])
        values[:] = np.repeat((lengths + lengths.mean()) ** -0.5, lengths)
        self.scales = ((spread + spread.mean()) ** -0.5).astype(np.float32)
        self._diagonal = np.bincount(columns, values**2, self.shape[1]).astype(np.float32) * self.scales**2


class PairSpectrum(Lanczos):
    """The spectrum of word pairs. No formula gives the edge of its noise, so shuffled documents measure it."""

    _matrix: WordPairs

    def __init__(self, pairs: WordPairs, rng: np.random.Generator) -> None:
        super().__init__(pairs, rng)
        shuffles = int(np.clip(_SHUFFLED_ENTRIES // pairs.n_entries, 1, _MAX_SHUFFLES))
        self._edge = MARGIN * np.mean([_noise_edge(pairs, rng) for _ in range(shuffles)])

    def ends_at(self, count: int) -> bool:
        """Whether a step down to pure noise follows `count` directions, as it does if the documents follow LDA."""
        step = 1 + 3 * self._matrix.shape[0] ** (-1 / 3)  # Among few documents, chance makes larger ones.
        return count == self._above() < len(self.values) and self.values[count - 1] > step * self._edge

    def clusters(self, count: int, workers: Workers) -> np.ndarray:
        """In how many documents of each cluster each word occurs. Up to `count` rows; fewer if few documents differ."""
        # Weaker directions cut across the subjects, so clusters beyond those that the spectrum shows subdivide them.
        pairs, shown = self._matrix, min(count, self.count_topics())
        _, directions = self.leading(shown + min(shown // 2, _SPARE_DIRECTIONS))
        points = unit(pairs.times(directions, max(_MIN_POINTS, _POINTS_FOR_A_CLUSTER * count)))
        runs = workers.map(lambda seed: cluster_directions(points, count, seed), self._rng.spawn(_RESTARTS))
        members, _ = max(runs, key=lambda run: run[1])
        sums = np.zeros((members.shape[0], len(pairs.frequencies)))
        sums[:, pairs.words] = (members @ pairs.presence(len(points))).toarray()
        return sums[sums.any(axis=1)]

    def _count(self) -> int:
        """The directions above the noise, as long as each one's excess adds 1/80; all, if they end in a step."""
        if (above := self._above()) == 1 or self.ends_at(above):
            return above
        excess = self.values[1:above] - self._edge / MARGIN
        return 1 + int(np.sum(excess >= _MIN_GAIN * np.cumsum(excess)))

    def _above(self) -> int:
        return max(1, int(np.sum(self.values > max(self._edge, self.rounding))))


def _noise_edge(pairs: WordPairs, rng: np.random.Generator) -> float:
    noise = Lanczos(pairs.shuffled(rng), rng)
    noise.resolve(FIRST_GUESS)  # As deep as for the documents themselves, since Lanczos nears the edge from below.
    return np.max(noise.values[1:], initial=0)  # The first direction is the mean.


def cluster_directions(points: np.ndarray, count: int, rng: np.random.Generator) -> tuple[sparse.csr_array, float]:
    """Spherical k-means on dense unit rows: a 0–1 matrix of clusters × points, and the sum of the points' cosines."""
    centres, labels, ones = _seeds(points, count, rng), np.full(len(points), -1), np.ones(len(points), np.float32)
    for _ in range(_MAX_STEPS):
        before, labels = labels, np.argmax(points @ centres.T, axis=1)
        members = sparse.csr_array((ones, (labels, np.arange(len(points)))), (len(centres), len(points)))
        centres = unit(sums := members @ points)
        if np.mean(labels != before) < _STILL:
            break
    return members, float(np.linalg.norm(sums, axis=1).sum())


def _seeds(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Greedy k-means++: of several points drawn by their distance from the seeds, take the one that helps most."""
    seeds: list[int] = []
    distances = points.any(axis=1).astype(np.float32)
    while len(seeds) < count and (odds := np.cumsum(distances, dtype=np.float64))[-1] > 0:
        drawn = np.searchsorted(odds, rng.random(_CANDIDATES) * odds[-1], side="right")
        after = np.clip(1 - points[drawn] @ points.T, 0, distances)
        best = np.argmin(after.sum(axis=1))
        seeds.append(drawn[best])
        distances = np.where(after[best] > 1e-5, after[best], 0)
    return points[seeds]
