"""From counts and topics to each document's shares, which are always the estimator's own."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from polytopic.analysis.blocks import Block
from polytopic.storage.archive import Stored, fetched, stored_in


class Sums(NamedTuple):
    """For each set of documents and each topic: the number of shares, their sum, and that of their squares."""

    sizes: np.ndarray
    sums: np.ndarray
    squares: np.ndarray

    @property
    def means(self) -> np.ndarray:
        """NaN where nothing was measured."""
        with np.errstate(invalid="ignore"):
            return (self.sums / self.sizes).astype(np.float32)


@dataclass(frozen=True)
class Shares:
    """Documents × topics, in `parts` that may be on disk. A topic that came after a document was measured has NaN."""

    parts: Sequence[np.ndarray | Stored]
    has_words: np.ndarray

    @classmethod
    def of_documents(cls, block: Block, row_shares: np.ndarray, lengths: np.ndarray) -> Self:
        """The shares of a block's rows, averaged by their `lengths` within each document. They go where it is kept."""
        owners, size = block.owners, block.size
        totals = np.bincount(owners, lengths, minlength=size)
        weights = np.divide(lengths, totals[owners], out=np.zeros_like(lengths), where=lengths > 0)
        averaging = sparse.csr_array((weights, (owners, np.arange(len(owners)))), shape=(size, len(owners)))
        return cls([stored_in(block.spill, (averaging @ row_shares).astype(np.float32))], totals > 0)

    @classmethod
    def stacked(cls, blocks: Sequence[Block], measured: Sequence[Self], n_topics: int) -> Self:
        """Those of all the blocks. A document without words gets the average, as that stood after its own batch."""
        totals, parts = np.zeros(n_topics), list[np.ndarray | Stored]()
        for (_, is_saved), pairs in groupby(
            zip(blocks, measured, strict=True), lambda pair: (pair[0].batch, pair[0].saved_shares is not None)
        ):
            for _, own in (batch := list(pairs)):
                width = (values := own.values).shape[1]
                totals[:width] += values.sum(axis=0, where=own.has_words[:, np.newaxis], dtype=np.float64)
            for block, own in batch:
                if width == n_topics and own.has_words.all():
                    parts += own.parts
                    continue
                values = np.full((block.size, n_topics), np.nan, dtype=np.float32)
                values[:, :width] = own.values
                if not is_saved:
                    values[~own.has_words, :width] = totals[:width] / totals[:width].sum()
                parts.append(stored_in(block.spill, values))
        return cls(parts, np.concatenate([own.has_words for own in measured]))

    def __iter__(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Each part's documents and their shares, one part in memory at a time."""
        stop = 0
        for values in map(fetched, self.parts):
            yield slice(stop, stop := stop + len(values)), values

    @property
    def values(self) -> np.ndarray:
        """All of them in memory at once."""
        return fetched(self.parts[0]) if len(self.parts) == 1 else np.concatenate([values for _, values in self])

    def of_topic(self, topic: int) -> np.ndarray:
        return np.concatenate([values[:, topic].copy() for _, values in self])

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        """The shares of the documents with these numbers, which must rise."""
        ends = ((own.start, values, np.searchsorted(rows, [own.start, own.stop])) for own, values in self)
        return np.concatenate([values[rows[slice(*places)] - first] for first, values, places in ends])

    @cached_property
    def average(self) -> np.ndarray:
        """Each topic's part of all the documents that have words."""
        sums = (np.nansum(values[self.has_words[own]], axis=0, dtype=np.float64) for own, values in self)
        return np.sum(list(sums), axis=0) / self.has_words.sum()

    def sums_by(self, codes: np.ndarray, n_codes: int) -> Sums:
        """Over the documents that have words, for each code from 0. −1 is no code.

        As in `average`, a share that was not measured counts as 0, so that a set's means sum to 1. A topic that was
        measured in none of a set's documents has a size of 0 there.
        """
        total = np.zeros((3, 1, 1))
        for own, values in self:
            rows = np.flatnonzero(self.has_words[own] & (codes[own] >= 0))
            members = sparse.csr_array((np.ones(len(rows)), (codes[own][rows], rows)), shape=(n_codes, len(values)))
            known = np.where(is_missing := np.isnan(values), 0, values)
            total = total + np.array([members @ ~is_missing, members @ known, members @ known**2])
        measured, sums, squares = total
        return Sums(np.where(measured > 0, self.sizes_by(codes, n_codes)[:, np.newaxis], 0.0), sums, squares)

    def sizes_by(self, codes: np.ndarray, n_codes: int) -> np.ndarray:
        """For each code from 0, its number of documents that have words."""
        return np.bincount(codes[self.has_words & (codes >= 0)], minlength=n_codes)

    def leading(self, count: int) -> list[np.ndarray]:
        """For each topic, the documents with the largest shares of it, if those are above its average."""
        found = [(np.empty(0, np.intp), np.empty(0, np.float32))] * len(self.average)
        for own, values in self:
            for topic, (rows, shares) in enumerate(found):
                least = shares[-1] if len(shares) == count else self.average[topic]
                above = np.flatnonzero(self.has_words[own] & (values[:, topic] > least))
                rows, shares = np.append(rows, own.start + above), np.append(shares, values[above, topic])
                best = np.argsort(-shares, kind="stable")[:count]
                found[topic] = rows[best], shares[best]
        return [rows for rows, _ in found]


def warn_of_empty(parts: Sequence[Shares]) -> None:
    if not (has_words := np.concatenate([part.has_words for part in parts])).all():
        warnings.warn(
            f"{(~has_words).sum()} of {len(has_words)} documents are empty, or have only stop words and rare words. "
            "They get the corpus's average shares.",
            stacklevel=4,
        )
