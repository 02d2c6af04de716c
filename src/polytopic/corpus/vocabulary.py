"""Choose a model's words, and bring any batch's counts onto them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from polytopic.corpus.languages import folded

_MIN_DOCUMENTS = {1000: 5, 200: 3, 50: 2, 0: 1}  # For a word, in a batch of at least so many.
_WIDESPREAD, _MOST_WIDESPREAD = 0.5, 0.01  # A share of the documents, and of the words.
_GROWTH = 0.2


@dataclass(frozen=True)
class Vocabulary:
    """`words` are the model's columns. `excluded` (folded) never become words, and a `closed` one never grows."""

    words: list[str]
    excluded: list[str]
    max_words: int
    min_documents: int | None = None
    closed: bool = False

    def grown(self, counts: sparse.csr_array, words: np.ndarray, usable: np.ndarray) -> Self:
        """With the frequent ones among the `usable` of a batch's words added, each in its commonest spelling.

        The first batch's most widespread words are excluded, as the stop words of its trade. There is a cap on those,
        since in a small vocabulary every word is widespread.
        """
        if self.closed:
            return self
        n_documents = np.count_nonzero(np.diff(counts.indptr))
        least = self.min_documents or next(need for size, need in _MIN_DOCUMENTS.items() if n_documents >= size)
        columns = {"word": words, "total": counts.sum(axis=0), "spread": np.bincount(counts.indices, None, len(words))}
        frame = pd.DataFrame(columns)[usable].sort_values("total", ascending=False, kind="stable")
        frame = frame.groupby([folded(word) for word in frame.word.tolist()]).agg(
            word=("word", "first"), total=("total", "sum"), spread=("spread", "sum")
        )
        frame = frame[(frame.spread >= least) & ~frame.index.isin([*self.excluded, *map(folded, self.words)])]
        room = max(self.max_words - len(self.words), int(_GROWTH * self.max_words))
        widespread = frame.index[:0]
        if not self.words and least > 1:
            most = int(_MOST_WIDESPREAD * min(len(frame), room))
            widespread = frame.spread[frame.spread > _WIDESPREAD * n_documents].nlargest(most).index
        chosen = frame.drop(widespread).nlargest(room, "total").sort_index()
        return replace(self, words=[*self.words, *chosen.word], excluded=[*self.excluded, *widespread])

    def extended(self, words: np.ndarray) -> Self:
        """With all the new words of a list that came with counts, which their maker has already chosen."""
        known = set(self.words)
        return self if self.closed else replace(self, words=[*self.words, *(w for w in words if w not in known)])

    def align(self, counts: sparse.csr_array, words: np.ndarray) -> sparse.csr_array:
        """The counts of the model's words. A word goes to the column with its spelling, or else with another."""
        exact = {word: column for column, word in reversed(list(enumerate(self.words)))}
        loose, excluded = {folded(word): column for word, column in exact.items()}, set(self.excluded)
        keys = map(folded, words)
        columns = np.array(
            [-1 if k in excluded else exact.get(w, loose.get(k, -1)) for w, k in zip(words, keys, strict=True)]
        )
        kept = np.flatnonzero(columns >= 0).astype(np.int32)
        places = kept, columns[kept].astype(np.int32)
        merging = sparse.csr_array((np.ones(len(kept), dtype=counts.dtype), places), (len(words), len(self.words)))
        aligned = counts @ merging
        aligned.sort_indices()
        return aligned
