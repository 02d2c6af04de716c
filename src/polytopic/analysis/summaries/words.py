"""Describe the topics by their words, from the expected count of each word in each topic (K × V)."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from polytopic.batches import Batch, Corpus
from polytopic.geometry.rows import with_width
from polytopic.lda.em import SMOOTHING
from polytopic.metrics.coherence import npmi_of_pairs, pair_counts

_DISTINCTIVE_AMONG, _RARITY = 200, 0.7
_USED = 0.25  # An expected count.


def frequent(word_counts: np.ndarray, count: int) -> list[np.ndarray]:
    """Each topic's most probable words, as columns. Words that no document has are left out."""
    seen = np.flatnonzero(word_counts.any(axis=0))
    return list(seen[largest(word_counts[:, seen], count)])


def used(word_counts: np.ndarray, tops: list[np.ndarray]) -> list[np.ndarray]:
    """Without the words that a topic next to never has, which would pad a small one's list."""
    return [top[own[top] >= min(_USED, own.max() * _USED)] for own, top in zip(word_counts, tops, strict=True)]


def distinctive(word_counts: np.ndarray, count: int, common: Iterable[int] = ()) -> list[np.ndarray]:
    """Among its frequent words that are not `common`, those that others use least (Sievert and Shirley's relevance)."""
    overall, found = np.log(word_counts.sum(axis=0) + SMOOTHING), []
    for own, words in zip(word_counts, used(word_counts, frequent(word_counts, _DISTINCTIVE_AMONG)), strict=True):
        words = words if (left_out := np.isin(words, list(common))).all() else words[~left_out]
        relevance = np.log(own[words] + 1e-9) - _RARITY * overall[words]
        found.append(words[np.argsort(-relevance, kind="stable")[:count]])
    return found


def coherence(word_counts: np.ndarray, corpus: Corpus) -> np.ndarray:
    """The NPMI of each topic's top ten words, in all the rows of the corpus."""
    tops = np.array(frequent(word_counts, 10))
    if tops.shape[1] < 2:
        return np.zeros(len(tops))
    pairs = corpus.total(partial(_pairs, tops, word_counts.shape[1]), "Measuring coherence")
    return npmi_of_pairs(*pairs / sum(len(batch.owners) for batch in corpus.batches)).mean(axis=1)


def _pairs(tops: np.ndarray, n_words: int, batch: Batch) -> np.ndarray:
    return pair_counts(tops, with_width(batch.counts, n_words))


def spelt(columns: Iterable[Iterable[int]], words: list[str]) -> list[str]:
    """Each topic's words, separated by spaces. The parts of a phrase are joined by underscores."""
    return [" ".join("_".join(words[column].split()) for column in row) for row in columns]


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's largest values, in order. Ties go to the lower column."""
    least = np.partition(values, -min(count, values.shape[1]), axis=1)[:, -min(count, values.shape[1])]
    tops = (np.flatnonzero(row >= bound) for row, bound in zip(values, least, strict=True))
    return np.array([top[np.argsort(-row[top], kind="stable")[:count]] for row, top in zip(values, tops, strict=True)])
