"""Choose a model's words, and send any batch's written words to their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

MAX_WORDS = 10_000

_MIN_DOCUMENTS = {1000: 5, 200: 3, 50: 2, 0: 1}  # For a word, in a batch of at least so many.
_MIN_DOCUMENTS_IF_SHORT = 3
_WIDESPREAD, _MOST_WIDESPREAD = 0.5, 0.01  # A share of the documents, and of the words.
_GROWTH = 0.2
_LEMMA_BONUS = 4  # A lemma is shown unless another of its forms is over so many times as common, as `united` is.
_JOINT = re.compile(r"[-_.]")


@dataclass(frozen=True)
class Vocabulary:
    """`words` are the model's columns, and `forms` gives the column of each other way in which they were written.

    The keys that are `excluded` never count, and a `closed` vocabulary never grows.
    """

    words: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    max_words: int = MAX_WORDS
    min_documents: int | None = None
    closed: bool = False
    forms: dict[str, int] = field(default_factory=dict)

    def least(self, n_documents: int, short: bool = False) -> int:
        """How many documents of a batch must hold a word. `short` texts cannot spare their rare words."""
        usual = next(need for size, need in _MIN_DOCUMENTS.items() if n_documents >= size)
        return self.min_documents or (min(usual, _MIN_DOCUMENTS_IF_SHORT) if short else usual)

    def grown(self, candidates: pd.DataFrame, n_documents: int) -> Self:
        """With the most frequent of a batch's `candidates` added, each in its commonest form.

        A candidate is a written `word`, with its `key`, its `total` count, and its key's `spread` over the documents.
        It may be the key's `lemma`, `kept` by the user, or `spared` however widespread. Otherwise the first batch's
        most widespread words are excluded, as the stop words of its trade. There is a cap on those, since in a small
        vocabulary every word is widespread.
        """
        frame = candidates.assign(weight=candidates.total * np.where(candidates.lemma, _LEMMA_BONUS, 1))
        groups = frame.groupby("key", sort=False)
        frame = frame.assign(total=groups.total.transform("sum"), spared=groups.spared.transform("any"))
        frame = frame.sort_values("weight", ascending=False, kind="stable").drop_duplicates("key")
        frame = frame.set_index("key").sort_index()

        room = max(self.max_words - len(self.words), int(_GROWTH * self.max_words))
        widespread = frame.index[:0]
        if not self.words and self.least(n_documents) > 1:
            spread = frame.spread[(frame.spread > _WIDESPREAD * n_documents) & ~frame.spared & ~frame.kept]
            widespread = spread.nlargest(int(_MOST_WIDESPREAD * min(len(frame), room))).index
        frame = frame.drop(widespread).sort_values(["kept", "total"], ascending=False)
        chosen = frame.head(max(room, frame.kept.sum())).sort_index()
        return replace(self, words=[*self.words, *chosen.word], excluded=[*self.excluded, *widespread])

    def extended(self, words: Sequence[str]) -> Self:
        """With all the new words of a list that came with counts, which their maker has already chosen."""
        known = set(self.words)
        return self if self.closed else replace(self, words=[*self.words, *(w for w in words if w not in known)])

    def columns(self, words: Sequence[str], keys: Sequence[str], known: Sequence[str]) -> np.ndarray:
        """Each word's column: the one with its spelling, or else with its key; or -1. `known` are the columns' keys."""
        exact = self.forms | {word: column for column, word in reversed(list(enumerate(self.words)))}
        loose = {key: column for column, key in reversed(list(enumerate(known)))}
        return np.fromiter(map(exact.get, words, map(loose.get, keys, repeat(-1))), np.int32, len(words))

    def with_forms(self, words: Sequence[str], columns: np.ndarray) -> Self:
        found = {words[place]: int(columns[place]) for place in np.flatnonzero(columns >= 0).tolist()}
        new = {word: column for word, column in sorted(found.items()) if word and word != self.words[column]}
        return replace(self, forms=self.forms | new)


def parts_of(words: Sequence[str], wanted: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The parts of those `wanted` words that are compounds, and the number of each part's word."""
    compounds = [place for place in np.flatnonzero(wanted).tolist() if not words[place].isalnum()]
    found = [(place, part) for place in compounds for part in _JOINT.split(words[place]) if len(part) > 1]
    return np.array([place for place, _ in found], dtype=np.int32), [part for _, part in found]


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a 1 for each pair of a row and a column, apart from the columns that are -1."""
    places = rows[columns >= 0].astype(np.int32), columns[columns >= 0].astype(np.int32)
    return sparse.csr_array((np.ones(len(places[0]), dtype=np.int32), places), shape)
