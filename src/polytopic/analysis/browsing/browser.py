"""Lists of the documents behind a topic, and one document whole, as plain values. A document is given by its row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from operator import attrgetter
from typing import Any

import numpy as np

from polytopic._messages.options import option
from polytopic.analysis.browsing import passages
from polytopic.analysis.browsing.collection import Collection
from polytopic.analysis.browsing.search import terms_of
from polytopic.analysis.summaries.findings import Findings
from polytopic.analysis.summaries.shares import largest
from polytopic.analysis.summaries.words import distinctive
from polytopic.io.dates import UNDATED

_TOP_WORDS = 15  # Of a topic, for choosing an excerpt.
_SHOWN_SHARE = 0.01
_SIMILAR, _CANDIDATES = 5, 200


@dataclass(frozen=True, eq=False)
class Browser:
    findings: Findings
    collection: Collection

    def prepare(self) -> None:
        """Do now what the first list, search and document would wait for."""
        _ = self.collection.index.tables, self.findings.themes, self._top_words
        if self.findings.state.settings.grouped:
            _ = self.collection.findings.group_keys
        self.document(int(self.findings.has_words.argmax()))

    def chosen(
        self,
        first: int | None = None,
        last: int | None = None,
        group: str | None = None,
        words: str = "",
        filters: Mapping[str, Any] | None = None,
    ) -> np.ndarray:
        """Which documents lie in these periods and this group, pass the filters, and have the words."""
        own, settings = self.collection.findings, self.findings.state.settings
        found = self.collection.passing(filters or {})
        if first is not None:
            found &= own.periods >= max(first, UNDATED + 1)
        if last is not None:
            found &= (own.periods <= last) & (own.periods != UNDATED)
        if group is not None:
            if not settings.grouped:
                raise ValueError(f"The documents have no groups: fit them with {option('group')}.")
            found &= own.in_group(group)
        return self.collection.index.having(words, found, self.collection.texts)

    def shares(self, places: list[int]) -> np.ndarray:
        """Each document's share of the topics at these places, together. It is NaN for one that has none."""
        return np.concatenate([batch.shares[:, places].sum(axis=1) for batch in self.findings.corpus.batches])

    def listed(
        self,
        topic: Any = None,
        theme: int | None = None,
        first: int | None = None,
        last: int | None = None,
        group: str | None = None,
        words: str = "",
        filters: Mapping[str, Any] | None = None,
        least: float = 0.0,
        offset: int = 0,
        limit: int = 20,
    ) -> dict[str, Any]:
        """A page of the `chosen` documents, by falling share of one or more topics or of a theme, and else in order."""
        if offset < 0 or limit < 0:
            raise ValueError("A list's offset and limit cannot be negative.")
        is_chosen, places = self.chosen(first, last, group, words, filters), self._places(topic, theme)
        if places:
            shares = self.shares(places)
            rows = np.flatnonzero(is_chosen & (shares >= least))
            page = rows[largest(shares[rows], offset + limit)[offset:]]
        else:
            page = (rows := np.flatnonzero(is_chosen))[offset : offset + limit]
        return {"total": len(rows), "documents": self._entries(page, places, words)}

    def document(self, row: int) -> dict[str, Any]:
        if not (isinstance(row, Integral) and 0 <= row < self.findings.corpus.size):
            raise ValueError(f"There is no document {row!r}.")
        texts, (shares,) = self.collection.texts, self._shares_of(rows := np.array([row]))
        ranked = [place for place in np.argsort(-shares, kind="stable") if shares[place] >= _SHOWN_SHARE]
        similar, likeness = self._similar(row, shares)
        return self.collection.headings(rows)[0] | {
            "fields": self.collection.fields(row),
            "shares": [self._share(place, shares[place]) for place in ranked],
            "passages": self._passages(row, shares),
            "problem": None if texts.has(rows)[0] else texts.problem,
            "similar": [
                entry | {"likeness": round(float(own), 3)}
                for entry, own in zip(self._entries(similar, [], ""), likeness, strict=True)
            ],
        }

    def filters(self) -> list[dict[str, Any]]:
        return self.collection.filters()

    def titles(self, rows: Sequence[int] | np.ndarray) -> list[str]:
        return self.findings.titles(rows)

    def _places(self, topic: Any, theme: int | None) -> list[int]:
        if theme is not None:
            if not (places := np.flatnonzero(self.findings.themes.cut() == theme).tolist()):
                raise ValueError(f"There is no theme {theme!r}.")
            return places
        numbers = [] if topic is None else self.findings.numbers_of(topic, successors=True)
        return list(map(self.findings.numbers.index, numbers))

    def _entries(self, rows: np.ndarray, places: list[int], query: str) -> list[dict[str, Any]]:
        """A document's `topic` is its largest among those at the `places`, or among all if there are none."""
        if not len(rows):
            return []
        entries, sought = self.collection.headings(rows), [" ".join(term) for term in terms_of(query)]
        for entry, text, shares in zip(entries, self.collection.texts.known(rows), self._shares_of(rows), strict=True):
            main = places[shares[places].argmax()] if places else int(shares.argmax())
            finder = passages.finder(sought) if sought else self._finder(main)
            entry |= self._share(main if shares.any() else None, shares[places or [main]].sum())
            entry["excerpt"] = passages.excerpt(text, finder)
        return entries

    def _share(self, place: int | None, share: float) -> dict[str, Any]:
        if place is None:
            return {"topic": None, "share": None}
        return {"topic": self.findings.numbers[place], "share": round(float(share), 6)}

    def _shares_of(self, rows: np.ndarray) -> np.ndarray:
        return np.nan_to_num(self.findings.corpus.cells(attrgetter("shares"), rows))

    def _finder(self, place: int) -> re.Pattern[str]:
        return passages.finder([self.findings.state.rules.words[column] for column in self._top_words[place]])

    @cached_property
    def _top_words(self) -> list[np.ndarray]:
        return distinctive(self.findings.word_counts, _TOP_WORDS, self.findings.state.common)

    def _passages(self, row: int, shares: np.ndarray) -> list[dict[str, Any]]:
        texts, are_tokens = self.collection.texts, self.findings.state.rules.given_as == "lists of tokens"
        if not (pieces := passages.cut(texts.known([row])[0])) or texts.is_counts[row]:
            return [{"text": "".join(pieces)} | self._share(None, 0)] * bool(pieces)
        if len(pieces) == 1:
            found = shares[np.newaxis]
        else:
            counts = passages.counted(pieces, self.collection.pipeline, are_tokens)
            # Shares from embeddings are mostly next to nothing, which would bar those topics from every passage.
            leaning = (shares + self.findings.average) / 2 if self.findings.state.embedder else shares
            found = passages.passage_shares(counts, self.findings.word_counts, leaning)
        return [
            {"text": text} | self._share(int(own.argmax()) if own.any() else None, own.max())
            for text, own in zip(pieces, found, strict=True)
        ]

    def _similar(self, row: int, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows, and their likeness: the mean of two cosines, by the roots of their shares and by their words."""
        main = np.flatnonzero(shares >= _SHOWN_SHARE)
        corpus, roots = self.findings.corpus, np.sqrt(shares[main])
        by_topics = np.nan_to_num(np.concatenate([np.sqrt(one.shares[:, main]) @ roots for one in corpus.batches]))
        by_topics[row] = 0
        rows = np.array([one for one in largest(by_topics, _CANDIDATES) if by_topics[one] > 0], dtype=np.intp)
        totals = self._word_totals
        counts = corpus.counts_of([row, *rows], len(totals)).sqrt().multiply(np.log(totals.sum() / totals)).tocsr()
        lengths = np.maximum(np.sqrt(counts.power(2).sum(axis=1)), 1e-30)
        likeness = (by_topics[rows] + (counts @ counts[[0]].toarray()[0] / lengths / lengths[0])[1:]) / 2
        best = largest(likeness, _SIMILAR)
        return rows[best], likeness[best]

    @cached_property
    def _word_totals(self) -> np.ndarray:
        return self.findings.word_counts.sum(axis=0, dtype=np.float64) + 1
