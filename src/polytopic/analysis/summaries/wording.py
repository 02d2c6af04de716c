"""How the topics are worded in one period, in a run of periods, or in one group."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.analysis.state import Span, State
from polytopic.analysis.summaries.trends import runs_of_periods
from polytopic.analysis.summaries.words import largest
from polytopic.batches import Batch, Corpus
from polytopic.geometry.rows import padded, proportions, stacked
from polytopic.io.dates import UNDATED
from polytopic.lda.em import known_words
from polytopic.lda.topics import Topics
from polytopic.matching.history import topics_after

_DECAY, _REACH = 0.5, 6  # A period counts half as much as the next nearer one, and the seventh not at all.
_POOLED_TOKENS = 3000  # What the overall topic weighs against a period's own counts.
_EVEN_USES = 10  # Added to a word's actual and expected uses in a period, so that a few say little.
_SPANS, _SPAN_WORDS, _SPAN_SAMPLE = 12, 8, 20_000


def topics_at(state: State, period: int) -> np.ndarray:
    """The topics bent toward a period's words, or toward those of the last period before it that has documents.

    Later updates have no say, so that an update leaves the past as it was.
    """
    batches = [batch for batch in state.corpus.batches if len(batch.owners)]
    earlier = [one for batch in batches for one in np.unique(_periods(batch)) if UNDATED < one <= period]
    if not earlier:
        return _remembered(state, period)
    period = max(earlier)
    own = next(batch for batch in batches if period in _periods(batch))
    batches = [batch for batch in batches if batch.update <= own.update]
    periods = np.concatenate([_periods(batch) for batch in batches])
    step = max(1, np.gcd.reduce(np.diff(np.unique(periods[periods != UNDATED]))))  # Decades go in steps of ten.

    def weights(batch: Batch) -> np.ndarray:
        distances = np.abs(_periods(batch).astype(np.float64) - period) // step
        return np.where(distances <= _REACH, _DECAY ** np.minimum(distances, _REACH), 0)

    return _bent(state, state.versions[own.version], state.corpus.of(batches), list(map(weights, batches)))


def topics_in(state: State, group: str) -> np.ndarray:
    """The latest topics, bent toward a group's words."""
    if not any(group in batch.groups for batch in state.corpus.batches):
        raise ValueError(f"No document is of the group {group!r}.")
    weights = [(np.asarray(batch.groups)[batch.owners] == group).astype(np.float64) for batch in state.corpus.batches]
    if not any(own.any() for own in weights):
        state.require_counts("A group's wording")
    return _bent(state, state.topics, state.corpus, weights)


def spans(state: State) -> list[Span]:
    """About a dozen runs of periods with similar numbers of rows. A long run's words are those of a sample."""
    corpus, shape = state.corpus, state.topics.components.shape
    remembered = [_edited(span, state) for span in state.uncounted.spans] if state.uncounted else []
    dated = np.sort(np.concatenate([_periods(batch) for batch in corpus.batches]))
    if not len(dated := dated[dated != UNDATED]):
        return remembered
    firsts, sizes = np.unique(runs_of_periods(dated, max(1, len(dated) // (_SPANS + 1))), return_counts=True)
    runs = list(zip(firsts, dated[sizes.cumsum() - 1], -(-sizes // _SPAN_SAMPLE), strict=True))
    samples = list(corpus.map(partial(_sampled, runs), "Sampling the periods"))
    counters = {version: state.versions[version].word_counter() for version in {one.version for one in corpus.batches}}

    def span(place: int) -> Span:
        (first, last, step), found = runs[place], np.zeros(shape, dtype=np.float32)
        for version, count in counters.items():
            rows = (own[place] for one, own in zip(corpus.batches, samples, strict=True) if one.version == version)
            counts = count(stacked(rows))
            found[: len(counts), : counts.shape[1]] += step * counts
        return _span(first, last, state.edits.word_counts(found))

    with Workers(corpus.threads) as workers:
        return remembered + workers.map(span, range(len(runs)))


def _periods(batch: Batch) -> np.ndarray:
    """Each row's."""
    return batch.periods[batch.owners]


def _bent(state: State, fitted: Topics, corpus: Corpus, weights: Sequence[np.ndarray]) -> np.ndarray:
    """The edited topics' expected counts in the rows, each row with its weight, plus some tokens of the overall topics.

    Those first follow the rows' use of each word as a whole, so that a topic with few counts borrows from the others.
    """
    topics, numbers = state.edits.topics(fitted, dropped=True)
    counts = sum(corpus.map(partial(_weighted_counts, topics), "Counting the topics' words", weights), np.zeros(1))
    use = (counts.sum(axis=0) + _EVEN_USES) / (counts.sum(axis=1) @ topics.components + _EVEN_USES)
    totals = (counts + _POOLED_TOKENS * proportions(use * topics.components)) * known_words(topics.components)
    return _as_today(state, proportions(totals), numbers)


def _weighted_counts(topics: Topics, batch: Batch, weights: np.ndarray) -> np.ndarray:
    total = np.zeros_like(topics.components)
    if weights.any():
        count_words, counts = topics.word_counter(), batch.counts
        for weight in np.unique(weights[weights > 0]):
            total += weight * count_words(counts[weights == weight])
    return total


def _remembered(state: State, period: int) -> np.ndarray:
    """The topics of a period before any that has word counts."""
    history = [record for record in (state.uncounted.history if state.uncounted else []) if record["period"] <= period]
    if not history:
        periods = state.corpus.column("periods")
        asked, first = state.settings.calendar.labels([period, periods[periods != UNDATED].min()])
        if (periods[periods != UNDATED] <= period).any():
            state.require_counts("A period's wording")
        raise ValueError(f"The model has no topics for {asked}: its first period is {first}.")
    then = topics_after(history, state.topics.n_words)
    topics, numbers = state.edits.topics(Topics(then, state.topics.prior[: len(then)], 0), dropped=True)
    return _as_today(state, topics.components, numbers)


def _as_today(state: State, components: np.ndarray, numbers: list[int]) -> np.ndarray:
    """With a row for each of today's topics, and a column for each word. One that came later has its overall words."""
    today, current = state.edits.topics(state.topics)
    rows = dict(zip(numbers, padded(components, today.n_words), strict=True))
    return np.array([rows.get(number, overall) for number, overall in zip(current, today.components, strict=True)])


def _sampled(runs: list[tuple[int, int, int]], batch: Batch) -> list[sparse.csr_array]:
    counts, periods = batch.counts, _periods(batch)
    return [counts[np.flatnonzero((periods >= first) & (periods <= last))[::step]] for first, last, step in runs]


def _edited(span: Span, state: State) -> Span:
    """For a span that has only its words' ranks. Those stand in for the K × V counts."""
    if not state.edits.reshape:
        return span
    counts, weights = np.zeros((len(state.topics), state.topics.n_words + 1)), np.arange(span.words.shape[1], 0, -1)
    np.put_along_axis(counts[: len(span.words)], span.words, np.outer(span.tokens, weights / weights.sum()), axis=1)
    return _span(span.first, span.last, state.edits.word_counts(counts[:, :-1]))


def _span(first: int, last: int, word_counts: np.ndarray) -> Span:
    words = largest(word_counts, _SPAN_WORDS)
    words[np.take_along_axis(word_counts, words, axis=1) < 1] = -1
    return Span(first, last, words, word_counts.sum(axis=1))
