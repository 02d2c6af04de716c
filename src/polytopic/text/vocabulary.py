"""Choose a model's words, and send any batch's written words to their columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress, groupby, repeat
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

MAX_WORDS = 10_000

_MIN_DOCUMENTS = {1000: 5, 200: 3, 50: 2, 0: 1}  # For a word, in a batch of at least so many.
_MIN_DOCUMENTS_IF_SHORT = 3
_WIDESPREAD, _MOST_WIDESPREAD = 0.5, 0.01  # A share of the documents, and of the words.
_LEMMA_BONUS = 4  # A lemma is shown unless another of its forms is over so many times as common, as `united` is.


class Candidate(NamedTuple):
    """A written `word`, with its `key`, its `total` count, and its key's `spread` over the documents.

    It may be the key's `lemma`, `kept` by the user, or `spared` however widespread.
    """

    word: str
    key: str
    total: int
    spread: int
    lemma: bool
    kept: bool
    spared: bool


@dataclass(frozen=True)
class Vocabulary:
    """`words` are the model's columns, and `forms` gives the column of each other way in which they were written.

    The keys that are `excluded` do not count: those that are `widespread` for as long as they are so, and the user's
    for good. A `closed` vocabulary never grows.
    """

    words: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    max_words: int = MAX_WORDS
    min_documents: int | None = None
    closed: bool = False
    forms: dict[str, int] = field(default_factory=dict)
    widespread: list[str] = field(default_factory=list)

    def least(self, n_documents: int, short: bool = False) -> int:
        """How many documents of a batch must hold a word. `short` texts cannot spare their rare words."""
        usual = next(need for size, need in _MIN_DOCUMENTS.items() if n_documents >= size)
        return self.min_documents or (min(usual, _MIN_DOCUMENTS_IF_SHORT) if short else usual)

    def grown(self, candidates: Iterable[Candidate], n_documents: int, totals: np.ndarray) -> Self:
        """With the `candidates` that rank among the `max_words` most frequent, beside its own words' `totals`.

        Each is added in its commonest form. The first batch's most widespread words are excluded, as the stop words of
        its trade. There is a cap on those, since in a small vocabulary every word is widespread.
        """
        by_key = attrgetter("key")
        merged = [_merged(list(forms)) for _, forms in groupby(sorted(candidates, key=by_key), by_key)]
        room, widespread = self.max_words, []
        if not self.words and self.least(n_documents) > 1:
            spread = [one for one in merged if one.spread > _WIDESPREAD * n_documents and not (one.spared or one.kept)]
            most = int(_MOST_WIDESPREAD * min(len(merged), room))
            widespread = [one.key for one in sorted(spread, key=attrgetter("spread"), reverse=True)[:most]]
        left_out = set(widespread)
        ranked = sorted(
            (one for one in merged if one.key not in left_out), key=attrgetter("kept", "total"), reverse=True
        )
        above = len(totals) - np.searchsorted(np.sort(totals), [one.total for one in ranked])  # Of its own words.
        chosen = sorted((one for n, one in enumerate(ranked) if one.kept or n + above[n] < room), key=by_key)
        words, excluded = [*self.words, *(one.word for one in chosen)], [*self.excluded, *widespread]
        return replace(self, words=words, excluded=excluded, widespread=[*self.widespread, *widespread])

    def may_take(self, by_key: np.ndarray, keys: np.ndarray, spreads: np.ndarray, n_documents: int) -> np.ndarray:
        """Which words `grown` might take or exclude, given their `keys` as numbers, and the totals of those."""
        most, ranked = self.max_words + int(_MOST_WIDESPREAD * self.max_words), np.sort(by_key[by_key > 0])
        least = ranked[-most] if len(ranked) > most else 0
        return (by_key[keys] >= least) | (spreads > _WIDESPREAD * n_documents)

    def with_spreads(self, spreads: Mapping[str, int], n_documents: int) -> Self:
        """No longer excluding the keys that were widespread only in the first documents."""
        freed = {key for key in self.widespread if spreads.get(key, 0) <= _WIDESPREAD * n_documents}
        excluded, widespread = ([key for key in keys if key not in freed] for keys in (self.excluded, self.widespread))
        return replace(self, excluded=excluded, widespread=widespread)

    def extended(self, words: Sequence[str]) -> Self:
        """With all the new words of a list that came with counts, which their maker has already chosen."""
        known = set(self.words)
        return self if self.closed else replace(self, words=[*self.words, *(w for w in words if w not in known)])

    def finder(self, known: Sequence[str]) -> Callable[[Sequence[str], Sequence[str]], np.ndarray]:
        """From words and their keys to each word's column: the one with its spelling, or else with its key; or -1.

        `known` are the columns' own keys. Of two columns with the same word or key, the first counts.
        """
        columns = range(len(self.words))[::-1]
        exact, loose = (dict(zip(reversed(names), columns, strict=True)) for names in (self.words, known))
        return partial(_columns, self.forms | exact, loose)

    def with_forms(self, words: Sequence[str], columns: np.ndarray) -> Self:
        found = zip(compress(words, (columns >= 0).tolist()), columns[columns >= 0].tolist(), strict=True)
        new = {word: column for word, column in found if word and word != self.words[column]}
        return replace(self, forms=self.forms | dict(sorted(new.items())))


def _columns(exact: dict[str, int], loose: dict[str, int], words: Sequence[str], keys: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(exact.get, words, map(loose.get, keys, repeat(-1))), np.int32, len(words))


def _merged(forms: list[Candidate]) -> Candidate:
    """The commonest form of a key, standing for all of them."""
    if len(forms) == 1:
        return forms[0]
    best = max(forms, key=lambda one: one.total * (_LEMMA_BONUS if one.lemma else 1))
    return best._replace(total=sum(one.total for one in forms), spared=any(one.spared for one in forms))


def parts_of(words: Sequence[str], wanted: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The parts of those `wanted` words that are compounds, and the number of each part's word."""
    compounds = np.flatnonzero(wanted & ~marked(str.isalnum, words))
    joined = [words[place].replace("_", "-").replace(".", "-") for place in compounds.tolist()]
    places = np.repeat(compounds, 1 + np.fromiter(map(str.count, joined, repeat("-")), np.int64))
    parts = "-".join(joined).split("-") if joined else []
    is_long = np.fromiter(map(len, parts), np.int64, len(parts)) > 1
    return places[is_long], list(compress(parts, is_long.tolist()))


def marked(test: Callable[[str], bool], words: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(test, words), bool, len(words))


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a 1 for each pair of a row and a column, apart from the columns that are -1."""
    places = rows[columns >= 0].astype(np.int32), columns[columns >= 0].astype(np.int32)
    return sparse.csr_array((np.ones(len(places[0]), dtype=np.int32), places), shape)
