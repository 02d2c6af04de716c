"""Collapsed EM for LDA (CVB0; Asuncion et al. 2009), a block of documents at a time (Liang and Klein 2009)."""

from dataclasses import dataclass

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.lda import _kernels

SMOOTHING = 0.05  # η, for the words that occur.
_UNSEEN = 1e-12  # The chance of any other word: the same in every topic, so that it favours none.
MAX_PASSES, TOLERANCE = 9, 0.04

_FIRST_PRIOR = 0.1  # The mean α.
_OWN_PART = 0.7  # A token's typical Σγ²: its part in Σn² that says nothing of its document.
_FIRST_STEPS, _STEPS = 4, 2
_BLOCKS, _MIN_BLOCK, _MIN_LAST_BLOCK = 8, 100, 2500  # Nothing takes the noise of the last pass's blocks out.
_RATE = 0.5  # The part of the running counts that a block replaces.
_WARM_UP, _WARM_UP_RATE = ((16, 2), (8, 2), (4, 4)), 0.9  # Each on one in so many documents, in so many blocks.
_MIN_WARM_UP, _WARM_UP_TOKENS = 1500, 0.5  # Documents; and tokens for each topic and word, or rare words are lost.
_MOMENTUM = np.float32(0.8)
_ENTRIES_FOR_A_WORD = 48  # A part of a block must outweigh the table that it is tallied in.
_AMPLE_TOKENS = 100  # For each topic and word. With more, noise no longer hides what an early stop leaves undone.
_SLOW_DRIFT, _SETTLED_DRIFT, _PATIENT_PASSES, _PATIENT_STEPS = 0.18, 0.004, 30, 8  # Drifts are of log Σα.
_NOISE, _FAINTEST, _RESTART = 0.7, 0.02, 3  # A drawn count's variance ÷ its mean; the least that is drawn; in passes.


@dataclass(frozen=True)
class Priors:
    """η, and the range in which the mean α is learnt. Where the two ends cross, `greatest` holds.

    With `even`, the E step gives every topic the same α, and at least `floor`. Otherwise a large topic has more, and so
    draws yet more tokens.
    """

    smoothing: float = SMOOTHING
    least: float = 0.01
    greatest: float = 2.0
    even: bool = False
    floor: float = 0.0


USUAL_PRIORS = Priors()


@dataclass(frozen=True)
class Estimate:
    """The expected count of each word in each topic (K × V), and the documents' Dirichlet prior α (K).

    `documents` says of how many documents each topic is the largest.
    """

    counts: np.ndarray
    prior: np.ndarray
    documents: np.ndarray


def smoothed(counts: np.ndarray, smoothing: float = SMOOTHING) -> np.ndarray:
    """Topics from their expected counts."""
    seen = counts.any(axis=0)
    topics = counts + np.float64(smoothing) * seen
    topics[:, ~seen] = _UNSEEN * topics.sum(axis=1, keepdims=True)
    return topics / topics.sum(axis=1, keepdims=True)


def known_words(topics: np.ndarray) -> np.ndarray:
    """Which words occurred in the counts behind `smoothed` topics."""
    return topics.max(axis=0) > 2 * _UNSEEN


def refine(
    rows: _kernels.Rows,
    documents: np.ndarray,
    topics: np.ndarray,
    workers: Workers,
    *,
    max_passes: int = MAX_PASSES,
    tolerance: float = TOLERANCE,
    memory: np.ndarray | None = None,
    patient: bool = False,
    priors: Priors = USUAL_PRIORS,
) -> Estimate:
    """Fit LDA to `documents` (shuffled rows, none empty) from `topics`. `memory` is K × V counts from other documents.

    Each pass shares out the documents' tokens (the E step), and moves the topics after every block (the M step). The
    passes end soon after under `tolerance` of the tokens change topic in one. If `patient`, slow progress is given
    more of them. With no `tolerance`, any passes beyond the usual number first look for a better optimum.

    Each document's counts by topic are held between passes, so a large corpus gives a sample here, and `close_on_all`
    follows.
    """
    fit, held = _OnlineEM(rows, topics, workers, memory, priors), _kernels.table(len(documents), len(topics))
    for every, n_blocks in _WARM_UP:  # A part of the documents is enough to mend the start's grossest errors.
        part = documents[: len(documents) // every]
        if len(part) >= _MIN_WARM_UP and fit.tokens / every >= _WARM_UP_TOKENS * topics.size:
            fit.sweep(part, held, _FIRST_STEPS, n_blocks, _WARM_UP_RATE)
    fit.sweep(documents, held, _FIRST_STEPS)
    first = fit.log_strength
    spare = 0 if tolerance else max(0, max_passes - MAX_PASSES)
    _wander(fit, documents, held, spare)
    steps = _settle(fit, documents, held, max_passes - spare - 2, tolerance)
    if patient and abs(fit.log_strength - first) > _SLOW_DRIFT:
        steps = _wait_for_prior(fit, documents, held)
    if max_passes > 1:
        fit.sweep(documents, held, steps, len(documents) // _MIN_LAST_BLOCK)
    largest = held[:, : len(fit.prior)].argmax(axis=1)
    return Estimate(fit.counts, fit.prior, np.bincount(largest, minlength=len(fit.prior)))


def _wander(fit: "_OnlineEM", documents: np.ndarray, held: np.ndarray, passes: int) -> None:
    """Stochastic EM (Celeux and Diebolt 1985), which can leave an optimum.

    What holds EM in place is that each document keeps the topics that it first chose. So its counts are drawn anew
    before a pass, or now and then forgotten.
    """
    for number in range(1, passes + 1):
        if number % _RESTART:
            fit.draw(documents, held, number)
        else:
            held.fill(0)
        fit.sweep(documents, held, _STEPS if number % _RESTART else _FIRST_STEPS)
        fit.go_onward()


def _settle(fit: "_OnlineEM", documents: np.ndarray, held: np.ndarray, passes: int, tolerance: float) -> int:
    """Passes until few tokens change topic, and then two light ones. Returns the steps that a document still needs."""
    tolerance, steps = tolerance * min(1, _AMPLE_TOKENS * fit.n_parameters / fit.tokens), _STEPS
    while (passes := passes - 1) >= 0:
        if fit.sweep(documents, held, steps) < tolerance:
            passes, steps = min(passes, 2), 1
        fit.go_onward()
    return steps


def _wait_for_prior(fit: "_OnlineEM", documents: np.ndarray, held: np.ndarray) -> int:
    """Longer passes, until the prior settles. Returns the steps that a document still needs.

    Where topics overlap much, EM creeps, and the sign of it is a prior that keeps falling.
    """
    for _ in range(_PATIENT_PASSES):
        before = fit.log_strength
        fit.sweep(documents, held, _PATIENT_STEPS)
        if abs(fit.log_strength - before) < _SETTLED_DRIFT:
            break
    return _PATIENT_STEPS


class _OnlineEM:
    """The topics' running counts, scaled to the whole corpus; the sums of the last two passes; and the prior."""

    def __init__(
        self, rows: _kernels.Rows, topics: np.ndarray, workers: Workers, memory: np.ndarray | None, priors: Priors
    ) -> None:
        self._rows, self._workers, self._priors = rows, workers, priors
        (self._n_topics, n_words), self.n_parameters = topics.shape, topics.size
        seen = np.zeros(n_words, dtype=bool) if memory is None else np.array(memory.any(axis=0))
        self.tokens = _kernels.survey(rows, seen)
        self._counts, self._topics, self._totals, self._earlier = (
            _kernels.table(n_words, len(topics)) for _ in range(4)
        )
        self._sizes = np.full(self._n_topics, self.tokens / self._n_topics)
        self._counts[:, : self._n_topics] = topics.T * self._sizes
        self.prior = np.full(self._n_topics, min(_FIRST_PRIOR, priors.greatest))
        worth = len(rows[1]) / (_BLOCKS * _ENTRIES_FOR_A_WORD * n_words)
        n_parts = 2 ** int(np.log2(np.clip(worth, 2, 16)))  # Set by the data, so that threads change no bit.
        self._tallies = _kernels.table(n_parts * n_words, self._n_topics).reshape(n_parts, n_words, -1)
        self._base, self._base_sizes = _kernels.table(1, self._n_topics), seen.sum() * priors.smoothing
        if memory is not None:
            self._base, self._base_sizes = (
                _kernels.table(n_words, self._n_topics),
                self._base_sizes + memory.sum(axis=1),
            )
            self._base[:, : self._n_topics] = memory.T
        self._base += priors.smoothing
        self._blend(1, 0)

    def sweep(
        self, documents: np.ndarray, held: np.ndarray, steps: int, n_blocks: int = _BLOCKS, rate: float | None = None
    ) -> float:
        """One pass, in which each block replaces `rate` of the counts. Returns the share of tokens that moved."""
        n_blocks = max(1, min(n_blocks, _BLOCKS, len(documents) // _MIN_BLOCK))
        rate = rate or max(_RATE, 1 / n_blocks)
        self._earlier, self._totals, moved, seen = self._totals, self._earlier, 0.0, 0.0
        self._totals.fill(0)
        edges = np.linspace(0, len(documents), n_blocks * len(self._tallies) + 1).astype(int)
        for block in np.column_stack([edges[:-1], edges[1:]]).reshape(n_blocks, -1, 2):
            sizes, squares, pairs, change, heard = self._visit(documents, held, block, steps)
            add = rate * self.tokens / sizes.sum()
            self._sizes = (1 - rate) * self._sizes + add * sizes
            self._blend(1 - rate, add)
            self.prior = _prior_by_moments(self._sizes, heard.sum(), squares.sum(), pairs.sum(), self._priors)
            moved, seen = moved + change.sum() / 2, seen + sizes.sum()
        return moved / seen

    def draw(self, documents: np.ndarray, held: np.ndarray, number: int) -> None:
        """Add noise to the counts. Each block has a stream of its own, seeded by its first document and the pass."""

        def redraw(first: int) -> None:
            block, rng = held[first : first + step], np.random.default_rng([number, documents[first]])
            is_live = block > _FAINTEST
            block[is_live] = _NOISE * rng.poisson(block[is_live] / _NOISE)

        self._workers.map(redraw, range(0, len(held), step := -(-len(held) // _BLOCKS)))

    def go_onward(self) -> None:
        """Move the topics on as the last pass moved them. Both passes had the same blocks, whose noise so cancels."""

        def extrapolate(start: int, stop: int) -> None:
            factors = (self._totals[start:stop] + 1) / (self._earlier[start:stop] + 1)
            self._counts[start:stop] *= np.power(factors, _MOMENTUM, out=factors)

        self._workers.split(extrapolate, len(self._counts), cells=self._counts.size)
        self._sizes = self._counts.sum(axis=0)[: self._n_topics].astype(np.float64)
        self._blend(1, 0)

    @property
    def log_strength(self) -> float:
        return float(np.log(self.prior.sum()))

    @property
    def counts(self) -> np.ndarray:
        """Of the whole last pass, in which every document has the same say."""
        return np.ascontiguousarray(self._totals[:, : self._n_topics].T)

    def _visit(self, documents: np.ndarray, held: np.ndarray, parts: np.ndarray, steps: int) -> np.ndarray:
        prior = (
            np.full_like(self.prior, max(self.prior.mean(), self._priors.floor)) if self._priors.even else self.prior
        )

        def visit(number: int) -> np.ndarray:
            part, tally = slice(*parts[number]), self._tallies[number]
            return _kernels.visit(self._rows, documents[part], self._topics, held[part], (steps, steps), prior, tally)

        return np.sum(self._workers.map(visit, range(len(parts))), axis=0)

    def _blend(self, keep: float, add: float) -> None:
        scale = np.zeros(self._counts.shape[1], dtype=np.float32)
        scale[: self._n_topics] = 1 / (self._sizes + self._base_sizes)
        tables = self._tallies, self._counts, self._totals, self._base, self._topics
        factors = np.float32(keep), np.float32(add), scale
        self._workers.split(_kernels.blend, len(self._counts), *tables, *factors, cells=self._tallies.size)


def _prior_by_moments(sizes: np.ndarray, tokens: float, squares: float, pairs: float, priors: Priors) -> np.ndarray:
    """α = α₀m for the topics' shares m: two tokens of a document share a topic with chance (1 + α₀Σm²) / (1 + α₀)."""
    shares = sizes / sizes.sum()
    strength = _FIRST_PRIOR * len(shares)
    if pairs >= 2 * tokens:  # Documents of a token or so say nothing of it.
        same = (squares - _OWN_PART * tokens) / (pairs - tokens)
        strength = (1 - same) / max(same - shares @ shares, 1e-9)
    return spread_prior(np.clip(strength, len(shares) * priors.least, len(shares) * priors.greatest), sizes)


def spread_prior(strength: float, sizes: np.ndarray) -> np.ndarray:
    """α of about that sum, in proportion to the topics' sizes, and never 0."""
    return strength * np.maximum(sizes / sizes.sum(), 1e-3 / len(sizes))
