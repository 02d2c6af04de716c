"""How the topics are worded in one period, in a run of periods, or in one group."""

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.analysis.state import Span, State
from polytopic.analysis.summaries.trends import runs_of_periods
from polytopic.analysis.summaries.words import largest
from polytopic.batches import Batch
from polytopic.geometry.rows import padded, proportions, stacked, with_width
from polytopic.io.dates import UNDATED
from polytopic.lda.em import known_words
from polytopic.lda.topics import Topics
from polytopic.matching.history import topics_after

_DECAY, _REACH = 0.5, 6  # A period counts half as much as the next nearer one, and the seventh not at all.
_POOLED_TOKENS = 3000  # What the overall topic weighs against a period's own counts.
_EVEN_USES = 10  # Added to a word's actual and expected uses in a period, so that a few say little.
_UNUSED = 0.05
_SPANS, _SPAN_WORDS, _SPAN_SAMPLE = 12, 8, 20_000
_MOST_KNOWN = 25_000_000


def topics_at(state: State, period: int) -> np.ndarray:
    """The topics bent toward a period's words, or toward those of the last period before it that has documents."""
    of_rows = [_periods(batch) for batch in state.corpus.batches]
    periods = np.unique(np.concatenate(of_rows))
    if not len(earlier := (periods := periods[periods != UNDATED])[periods <= period]):
        return _remembered(state, period)
    period, step = earlier[-1], max(1, np.gcd.reduce(np.diff(periods)))  # Decades go in steps of ten.
    distances = [np.abs(own.astype(np.float64) - period) // step for own in of_rows]
    weights = [np.where(own <= _REACH, _DECAY ** np.minimum(own, _REACH), 0) for own in distances]
    return _bent(state, weights, [np.array([(own <= period) & (own != UNDATED), own >= period]) for own in of_rows])


def topics_in(state: State, in_group: np.ndarray) -> np.ndarray:
    """The topics bent toward the words of the documents that are `in_group`."""
    members = [in_group[own][batch.owners] for own, batch in state.corpus.slices()]
    if not any(own.any() for own in members):
        state.require_counts("A group's wording")
    return _bent(state, [own.astype(np.float64) for own in members], [own[np.newaxis] for own in members])


def spans(state: State, known: dict[int, np.ndarray]) -> list[Span]:
    """About a dozen runs of periods with similar numbers of rows. A long run's words are those of a sample.

    The fitted topics' word counts in each run are taken from `known`, and left there for after an edit if they are few.
    """
    corpus = state.corpus
    remembered = [_edited(span, state) for span in state.uncounted.spans] if state.uncounted else []
    dated = np.sort(np.concatenate([_periods(batch) for batch in corpus.batches]))
    if not len(dated := dated[dated != UNDATED]):
        return remembered
    firsts, sizes = np.unique(runs_of_periods(dated, max(1, len(dated) // (_SPANS + 1))), return_counts=True)
    runs = list(zip(firsts, dated[sizes.cumsum() - 1], -(-sizes // _SPAN_SAMPLE), strict=True))
    samples = list(corpus.map(partial(_sampled, runs), "Sampling the periods")) if len(known) < len(runs) else []
    count_words = state.topics.word_counter()

    def span(place: int) -> Span:
        first, last, step = runs[place]
        counts = known[place] if place in known else step * count_words(stacked(own[place] for own in samples))
        if counts.size * len(runs) <= _MOST_KNOWN:
            known[place] = counts
        return _span(first, last, state.edits.word_counts(counts))

    with Workers(corpus.threads) as workers:
        return remembered + workers.map(span, range(len(runs)))


def _periods(batch: Batch) -> np.ndarray:
    """Each row's."""
    return batch.periods[batch.owners]


def _bent(state: State, weights: Sequence[np.ndarray], witnesses: Sequence[np.ndarray]) -> np.ndarray:
    """The edited topics' expected counts in the rows, each row with its weight, plus some tokens of the overall topics.

    Those first follow the rows' use of each word as a whole, so that a topic with few counts borrows from the others.
    But a word that a set of `witnesses` (sets × rows) never uses is scaled down, the more so the less likely that is
    at its usual rate. So a word does not show before its first use, or after its last.
    """
    topics, numbers = state.edits.topics(state.topics, dropped=True)
    found = state.corpus.map(partial(_weighted_counts, topics), "Counting the topics' words", weights, witnesses)
    counts, seen = reduce(lambda total, own: (total[0] + own[0], total[1] + own[1]), found)
    use = (counts.sum(axis=0) + _EVEN_USES) / (counts.sum(axis=1) @ topics.components + _EVEN_USES)
    totals = (counts + _POOLED_TOKENS * proportions(use * topics.components)) * known_words(topics.components)
    expected = np.outer(seen.sum(axis=1), topics.proportions @ topics.components)
    factors = np.where(seen == 0, _UNUSED * np.exp(-expected), 1).min(axis=0)
    return _as_today(state, proportions(totals * factors), numbers)


def _weighted_counts(
    topics: Topics, batch: Batch, weights: np.ndarray, witnesses: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    total, count_words = np.zeros_like(topics.components), topics.word_counter()
    counts = with_width(batch.counts, topics.n_words)
    for weight in np.unique(weights[weights > 0]):
        total += weight * count_words(counts[weights == weight])
    return total, witnesses.astype(np.float32) @ counts / topics.token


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
