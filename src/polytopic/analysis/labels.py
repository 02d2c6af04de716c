"""Short labels that tell topics apart, from the expected count of each word in each topic (K × V)."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from scipy import sparse

from polytopic.analysis.blocks import Block
from polytopic.analysis.words import frequent
from polytopic.likelihood.em import SMOOTHING
from polytopic.matching.shards import with_width

_CANDIDATES, _WORDS, _MOST_WORDS = 100, 3, 8
_TOP, _NAMED = 10, 15
_USUAL_RATE, _MOST_TOPICS = 0.5, 0.75
_ENDING = re.compile(r"(?<=\w{3})(?:e?s|e?d|ing|i?an|n)$")


def counts_by_main_topic(blocks: Sequence[Block], shares: np.ndarray, n_words: int) -> np.ndarray:
    """The word counts of the documents in which each topic is the largest (K × V), without near-copies."""
    found, first = np.zeros((shares.shape[1], n_words)), 0
    for block in blocks:
        rows = np.flatnonzero(~block.is_copy)
        main = np.nan_to_num(shares[first : first + len(block.ids)]).argmax(axis=1)[block.owners[rows]]
        members = sparse.csr_array((np.ones(len(rows), np.float32), (main, rows)), (len(found), len(block.owners)))
        found += (members @ with_width(block.counts, n_words)).toarray()
        first += len(block.ids)
    return found


def common_columns(counts: np.ndarray) -> np.ndarray:
    """The words that belong to no topic in particular, commonest first.

    In at least three quarters of the topics, such a word is at least half as frequent as it is overall. The `counts`
    should be those of each topic's documents, since a fit may put a corpus's greetings into a topic of their own.
    """
    counts = counts[counts.any(axis=1)]
    if len(counts) < 2:
        return np.zeros(0, dtype=np.intp)
    totals = counts.sum(axis=0)
    usual = counts > _USUAL_RATE * np.outer(counts.sum(axis=1), totals / totals.sum())
    common = np.flatnonzero(usual.mean(axis=0) >= _MOST_TOPICS)
    return common[np.argsort(-totals[common], kind="stable")]


def named_common(word_counts: np.ndarray, words: Sequence[str], common: np.ndarray) -> list[str]:
    """The first of the `common` words that a reader would miss, as they are among some topic's most probable."""
    return [words[column] for column in common[np.isin(common, frequent(word_counts, _TOP))][:_NAMED]]


def label_columns(
    word_counts: np.ndarray, words: Sequence[str], count: int, common: Iterable[int] = ()
) -> list[list[int]]:
    """Each topic's most telling words, as columns. The `common` ones are used only by a topic that has no other.

    Words are ranked by their terms in the topic's Kullback–Leibler divergence from the average of the topics, so a word
    must be both frequent in the topic and rarer elsewhere.
    """
    chances = (word_counts + SMOOTHING) / (word_counts + SMOOTHING).sum(axis=1, keepdims=True)
    average, left_out, found = chances.mean(axis=0), list(common), []
    for own, counts, top in zip(chances, word_counts, frequent(word_counts, _CANDIDATES), strict=True):
        top = top[np.argsort(-own[top] * np.log(own[top] / average[top]), kind="stable")]
        telling = top[~np.isin(top, left_out) & (counts[top] > 0) & (own[top] >= average[top])]
        found.append(list(islice(_without_repeats(telling if len(telling) else top, words), count)))
    return found


def labels(word_counts: np.ndarray, words: Sequence[str], common: Iterable[int] = ()) -> list[str]:
    """Three words for each topic, as in "north korea, nuclear, missile"; or more, where two would have the same."""
    ranked, sizes = label_columns(word_counts, words, _MOST_WORDS, common), [_WORDS] * len(word_counts)
    for _ in range(_WORDS, _MOST_WORDS):
        chosen = [frozenset(columns[:size]) for columns, size in zip(ranked, sizes, strict=True)]
        uses = Counter(chosen)
        sizes = [size + (uses[own] > 1) for own, size in zip(chosen, sizes, strict=True)]
    return [
        ", ".join(words[column].replace("_", " ").strip() for column in columns[:size])
        for columns, size in zip(ranked, sizes, strict=True)
    ]


def _without_repeats(columns: np.ndarray, words: Sequence[str]) -> Iterator[int]:
    """After "north korea", neither "korea" nor "north korean" adds anything, and after "tax", "taxes" does not."""
    said: set[str] = set()
    for column in columns.tolist():
        parts = [
            {part, part.removesuffix("s"), _ENDING.sub("", part)} for part in words[column].replace("_", " ").split()
        ]
        if not parts or any(map(said.isdisjoint, parts)):
            said.update(*parts)
            yield column
