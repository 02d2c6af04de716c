"""Short labels that tell topics apart, from the expected count of each word in each topic (K × V)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from polytopic.analysis.summaries.words import frequent
from polytopic.lda.em import SMOOTHING

_CANDIDATES, _WORDS, _MOST_WORDS = 100, 3, 8
_TOP, _NAMED = 10, 15
_ENDINGS, _STEM = ("s", "es", "d", "ed", "ing", "n", "an", "ian"), 3  # A stem has at least so many letters.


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
        parts = list(map(_stems, words[column].replace("_", " ").split()))
        if not parts or any(map(said.isdisjoint, parts)):
            said.update(*parts)
            yield column


def _stems(word: str) -> set[str]:
    return {word, *(word.removesuffix(ending) for ending in _ENDINGS if len(word) - len(ending) >= _STEM)}
