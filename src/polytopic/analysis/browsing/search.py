"""Find the documents that have some words: by the model's counts where it can, and otherwise in the texts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
import regex
from scipy import sparse

from polytopic.analysis.browsing.texts import Texts
from polytopic.analysis.state import State
from polytopic.io.table import encodable
from polytopic.text.split import UNSPACED, Splitter
from polytopic.text.vocabulary import parts_of

_LONGEST = 300  # Characters of a query.
_TERM = re.compile(r'["“„«]([^"“”«»]+)["”“»]|(\S+)')
_AROUND = "\"'“”‘’„«»()[]{}.,;:!?"
_SPACED = regex.compile(rf"(?V1)[\w--[{UNSPACED}]]")


class _Table(NamedTuple):
    """For each column of a batch's counts, the `documents` that have it, between two of the `starts`."""

    documents: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, counts: sparse.csr_array, owners: np.ndarray) -> "_Table":
        by_word = counts.tocsc()
        return cls(owners.astype(np.int32)[by_word.indices], by_word.indptr)


class _Columns(NamedTuple):
    """By a word's key, the columns that are that word, and those of the phrases and compounds that hold it."""

    whole: dict[str, list[int]]
    within: dict[str, list[int]]


@dataclass(frozen=True, eq=False)
class WordIndex:
    """A document must have every word of a query, in any form that the model counts as that word.

    Words in quotation marks must follow each other. A lone letter must stand beside its neighbour, as in `vitamin D`.
    """

    state: State

    def having(self, query: str, among: np.ndarray, texts: Texts) -> np.ndarray:
        """Which of the documents that are marked in `among` answer the query."""
        terms, patterns = terms_of(query), []
        for place, term in enumerate(terms):
            found = [self._holders(key) for key in self._keys(" ".join(term))]
            for holders in (one for one in found if one is not None):
                among = among & holders
            if len(found) != 1 or found[0] is None:
                neighbours = [terms[place - 1][-1:] + term] if place else []
                neighbours += [term + terms[place + 1][:1]] if place + 1 < len(terms) else []
                is_lone = len(term) == len(term[0]) == 1 and neighbours
                patterns.append("(?i)" + "|".join(map(pattern_of, neighbours if is_lone else [term])))
        for pattern in patterns:
            among = texts.matching(pattern, among)
        return among

    @cached_property
    def tables(self) -> list[tuple[_Table, _Columns]]:
        """Each batch has one for the model's words, and one for its own rare words."""
        return list(self._tables())

    def _tables(self) -> Iterator[tuple[_Table, _Columns]]:
        usual = self._columns(self.state.rules.words)
        for own, batch in self.state.corpus.slices():
            yield _Table.of(batch.counts, own.start + batch.owners), usual
            if len(rare := batch.rare_words):
                yield _Table.of(batch.rare_counts, own.start + batch.owners), self._columns(rare.tolist())

    def _columns(self, words: list[str]) -> _Columns:
        found, keys = _Columns(defaultdict(list), defaultdict(list)), self.state.rules.pipeline.keys
        for column, key in enumerate(keys(words)):
            found.whole[key].append(column)
        wholes, parts = parts_of(words, np.ones(len(words), dtype=bool))
        for column, key in zip(wholes.tolist(), keys(parts), strict=True):
            found.within[key].append(column)
        return found

    def _holders(self, key: str) -> np.ndarray | None:
        """None if the counts cannot tell, as for a stop word, a number, or documents that were saved without counts."""
        if self.state.uncounted or not any(key in columns.whole for _, columns in self.tables):
            return None
        found = np.zeros(self.state.corpus.size, dtype=bool)
        for (documents, starts), columns in self.tables:
            for column in (*columns.whole.get(key, ()), *columns.within.get(key, ())):
                if column + 1 < len(starts):  # An earlier batch lacks the words that came later.
                    found[documents[starts[column] : starts[column + 1]]] = True
        return found

    def _keys(self, term: str) -> list[str]:
        rules = self.state.rules
        words = Splitter(rules.pipeline.languages).words_of(term) if rules.given_as == "texts" else term.split()
        return rules.pipeline.keys([word for word in words if word])


def terms_of(query: str) -> list[list[str]]:
    """Each word by itself, or those between quotation marks together, without the punctuation around them."""
    if len(query) > _LONGEST:
        raise ValueError(f"A search can have at most {_LONGEST} characters.")
    terms = ((quoted or word).split() for quoted, word in _TERM.findall(encodable(query)))
    return [term for words in terms if (term := [word.strip(_AROUND) or word for word in words])]


def pattern_of(words: list[str]) -> str:
    """A regular expression for whole words in a row."""
    before, after = (r"\b" * bool(_SPACED.match(letter)) for letter in (words[0][0], words[-1][-1]))
    return before + r"\W+".join(re.sub("['’]", "['’]", pl.escape_regex(word)) for word in words) + after
