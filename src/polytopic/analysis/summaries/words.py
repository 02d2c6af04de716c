"""Describe the topics by their words, from the expected count of each word in each topic (K × V)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from polytopic._checks.sources import stacked, with_width
from polytopic._runtime.threads import Workers
from polytopic.analysis.blocks import Block, Mapper
from polytopic.analysis.edits import Edits
from polytopic.analysis.summaries.trends import runs_of_periods
from polytopic.io.dates import UNDATED
from polytopic.lda.em import SMOOTHING
from polytopic.lda.fit import LDA
from polytopic.matching.pooled import word_counter
from polytopic.metrics.coherence import npmi_of_pairs, pair_counts
from polytopic.storage.archive import Stored, fetched

_DISTINCTIVE_AMONG, _RARITY = 200, 0.7
_SPANS, _SPAN_WORDS, _SPAN_SAMPLE = 12, 8, 20_000


@dataclass(frozen=True)
class Span:
    """A run of periods, with each topic's top `words` in it (as columns, or −1) and its number of `tokens`."""

    first: int
    last: int
    words: np.ndarray
    tokens: np.ndarray


def frequent(word_counts: np.ndarray, count: int) -> list[np.ndarray]:
    """Each topic's most probable words, as columns. Words that no document has are left out."""
    used = np.flatnonzero(word_counts.any(axis=0))
    return list(used[_largest(word_counts[:, used], count)])


def distinctive(word_counts: np.ndarray, count: int, common: Iterable[int] = ()) -> list[np.ndarray]:
    """Among its frequent words that are not `common`, those that others use least (Sievert and Shirley's relevance)."""
    overall, found = np.log(word_counts.sum(axis=0) + SMOOTHING), []
    for own, words in zip(word_counts, frequent(word_counts, _DISTINCTIVE_AMONG), strict=True):
        words = words if (left_out := np.isin(words, list(common))).all() else words[~left_out]
        relevance = np.log(own[words] + 1e-9) - _RARITY * overall[words]
        found.append(words[np.argsort(-relevance, kind="stable")[:count]])
    return found


def coherence(word_counts: np.ndarray, references: Iterable[sparse.csr_array | Stored], visit: Mapper) -> np.ndarray:
    """The NPMI of each topic's top ten words, in all the rows of the `references`."""
    tops, n_rows = np.array(frequent(word_counts, 10)), 0
    if tops.shape[1] < 2:
        return np.zeros(len(tops))
    pairs = np.zeros((3, 1, 1))
    for own, size in visit(partial(_pairs, tops, word_counts.shape[1]), references, "Measuring coherence"):
        pairs, n_rows = pairs + own, n_rows + size
    return npmi_of_pairs(*pairs / n_rows).mean(axis=1)


def _pairs(tops: np.ndarray, n_words: int, reference: sparse.csr_array | Stored) -> tuple[np.ndarray, int]:
    return pair_counts(tops, counts := with_width(fetched(reference), n_words)), counts.shape[0]


def spelt(columns: Iterable[Iterable[int]], words: list[str]) -> list[str]:
    """Each topic's words, separated by spaces. The parts of a phrase are joined by underscores."""
    return [" ".join("_".join(words[column].split()) for column in row) for row in columns]


def spans(blocks: Sequence[Block], models: Sequence[LDA], edits: Edits, threads: int | None) -> Iterator[Span]:
    """About a dozen runs of periods with similar numbers of rows. A long run's words are those of a sample."""
    periods = [block.periods[block.owners] for block in blocks]
    dated = np.sort(np.concatenate(periods))
    if not len(dated := dated[dated != UNDATED]):
        return
    runs = runs_of_periods(dated, max(1, len(dated) // (_SPANS + 1)))
    counters = {place: word_counter(models[place]) for place in {block.model for block in blocks}}

    firsts, sizes = np.unique(runs, return_counts=True)
    lasts, steps = dated[sizes.cumsum() - 1], -(-sizes // _SPAN_SAMPLE)

    def sampled(counts: sparse.csr_array, of_rows: np.ndarray) -> list[sparse.csr_array]:
        bounds = zip(firsts, lasts, steps, strict=True)
        return [counts[np.flatnonzero((of_rows >= a) & (of_rows <= b))[::step]] for a, b, step in bounds]

    samples = list(map(sampled, (block.counts for block in blocks), periods))  # Each block is read once.

    def span(run: int) -> Span:
        found = np.zeros(models[-1].components_.shape, dtype=np.float32)
        for place, count in counters.items():
            counts = count(
                stacked(own[run] for block, own in zip(blocks, samples, strict=True) if block.model == place)
            )
            found[: len(counts), : counts.shape[1]] += steps[run] * counts
        return _span(firsts[run], lasts[run], edits.word_counts(found))

    with Workers(threads) as workers:
        found = workers.map(span, range(len(firsts)))
    yield from found


def edited_span(span: Span, edits: Edits, shape: tuple[int, int]) -> Span:
    """For a span of format 1, which has only its words' ranks. Those stand in for the K × V counts."""
    counts, weights = np.zeros((shape[0], shape[1] + 1)), np.arange(span.words.shape[1], 0, -1)
    np.put_along_axis(counts[: len(span.words)], span.words, np.outer(span.tokens, weights / weights.sum()), axis=1)
    return _span(span.first, span.last, edits.word_counts(counts[:, :-1])) if edits.reshape else span


def _span(first: int, last: int, word_counts: np.ndarray) -> Span:
    words = _largest(word_counts, _SPAN_WORDS)
    words[np.take_along_axis(word_counts, words, axis=1) < 1] = -1
    return Span(first, last, words, word_counts.sum(axis=1))


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's largest values, in order. Ties go to the lower column."""
    least = np.partition(values, -min(count, values.shape[1]), axis=1)[:, -min(count, values.shape[1])]
    tops = (np.flatnonzero(row >= bound) for row, bound in zip(values, least, strict=True))
    return np.array([top[np.argsort(-row[top], kind="stable")[:count]] for row, top in zip(values, tops, strict=True)])
