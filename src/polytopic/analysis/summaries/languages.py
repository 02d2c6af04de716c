"""The main languages of a corpus in several: the words of each, and whether the topics only follow them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Self, TypeVar

import numpy as np

from polytopic.analysis.state import State
from polytopic.batches import Batch, Corpus
from polytopic.geometry.communities import members_of
from polytopic.geometry.rows import proportions, with_width

T = TypeVar("T")

_MAIN = 0.05  # Of the rows whose language is known.
_USED = 0.2  # Of its share of the language that uses it most.
_FOLLOWS = 0.5


@dataclass(frozen=True)
class Languages:
    """Their `codes` from the commonest down, and the part of each word's uses that is in each (L × V)."""

    codes: list[str]
    parts: np.ndarray

    @classmethod
    def of(cls, state: State) -> Self | None:
        """None, unless there are several."""
        codes, corpus = state.rules.pipeline.languages, state.corpus
        known = np.concatenate([batch.languages[batch.languages >= 0] for batch in corpus.batches])
        sizes = proportions(np.bincount(known, minlength=len(codes)))
        if len(main := [place for place in np.argsort(-sizes, kind="stable") if sizes[place] >= _MAIN]) < 2:
            return None
        uses = corpus.total(partial(_uses, len(codes), len(state.rules.words)), "Sorting the words by language")
        return cls([codes[place] for place in main], proportions(uses.T).T[main])

    def word_counts(self, word_counts: np.ndarray) -> dict[str, np.ndarray]:
        """The topics' word counts in each language."""
        return {code: word_counts * own.astype(np.float32) for code, own in zip(self.codes, self.parts, strict=True)}


def in_each_language(
    languages: Languages | None, word_counts: np.ndarray, describe: Callable[[np.ndarray], list[T]]
) -> list[list[T]]:
    """For each topic, what `describe` says of its word counts in each language that it is much used in."""
    if languages is None:
        return [[one] for one in describe(word_counts)]
    tables = list(languages.word_counts(word_counts).values())
    uses = proportions([table.sum(axis=1) for table in tables])  # Each topic's part of each language.
    is_used = uses >= _USED * uses.max(axis=0)
    return [list(compress(own, used)) for *own, used in zip(*map(describe, tables), is_used.T, strict=True)]


def follow_languages(corpus: Corpus, n_languages: int) -> bool:
    """Whether knowing a document's largest topic saves over half the mistakes in guessing its language."""
    table = corpus.total(partial(_by_topic, n_languages), "Comparing the topics with the languages")
    blind, knowing = table.sum() - table.sum(axis=1).max(), table.sum() - table.max(axis=0).sum()
    return bool(knowing < _FOLLOWS * blind)


def _uses(n_languages: int, n_words: int, batch: Batch) -> np.ndarray:
    if not len(batch.languages):
        return np.zeros((n_languages, n_words))
    return (members_of(batch.languages, n_languages) @ with_width(batch.counts, n_words)).toarray()


def _by_topic(n_languages: int, batch: Batch) -> np.ndarray:
    table, main = np.zeros((n_languages, batch.shares.shape[1])), np.nan_to_num(batch.shares).argmax(axis=1)
    if len(batch.languages):
        rows = np.flatnonzero((batch.languages >= 0) & batch.has_words[batch.owners])
        np.add.at(table, (batch.languages[rows], main[batch.owners[rows]]), 1)
    return table
