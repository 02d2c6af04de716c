"""From counts and topics to each document's shares, which are always the estimator's own."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Self

import numpy as np
from scipy import sparse

from polytopic.analysis.blocks import Block


@dataclass(frozen=True)
class Shares:
    """`values` is documents × topics. A topic that came after a document was measured has NaN there."""

    values: np.ndarray
    has_words: np.ndarray

    @classmethod
    def of_documents(cls, block: Block, row_shares: np.ndarray, lengths: np.ndarray) -> Self:
        """The shares of a block's rows, averaged by their `lengths` within each document."""
        owners, size = block.owners, len(block.ids)
        totals = np.bincount(owners, lengths, minlength=size)
        weights = np.divide(lengths, totals[owners], out=np.zeros_like(lengths), where=lengths > 0)
        averaging = sparse.csr_array((weights, (owners, np.arange(len(owners)))), shape=(size, len(owners)))
        return cls((averaging @ row_shares).astype(np.float32), totals > 0)

    @classmethod
    def stacked(cls, blocks: Sequence[Block], parts: Sequence[Self], n_topics: int) -> Self:
        """Those of all the blocks. A document without words gets the average, as that stood after its own batch."""
        has_words = np.concatenate([part.has_words for part in parts])
        values = np.full((len(has_words), n_topics), np.nan, dtype=np.float32)
        totals, stop = np.zeros(n_topics), 0
        for (_, is_saved), batch in groupby(
            zip(blocks, parts, strict=True), lambda pair: (pair[0].batch, pair[0].saved_shares is not None)
        ):
            first = stop
            for _, part in batch:
                start, stop, width = stop, stop + len(part.values), part.values.shape[1]
                values[start:stop, :width] = part.values
                totals[:width] += part.values.sum(axis=0, where=part.has_words[:, np.newaxis], dtype=np.float64)
            if not is_saved:
                values[first + np.flatnonzero(~has_words[first:stop]), :width] = totals[:width] / totals[:width].sum()
        return cls(values, has_words)

    @cached_property
    def average(self) -> np.ndarray:
        """Each topic's part of all the documents that have words."""
        where = self.has_words[:, np.newaxis] & ~np.isnan(self.values)
        return self.values.sum(axis=0, where=where, dtype=np.float64) / self.has_words.sum()

    def averages_by(self, codes: np.ndarray, n_codes: int) -> tuple[np.ndarray, np.ndarray]:
        """For each code from 0, its number of documents that have words, and their average shares. −1 is no code.

        An average is over the documents in which the topic was measured, and NaN if there are none.
        """
        rows = np.flatnonzero(self.has_words & (codes >= 0))
        members = sparse.csr_array((np.ones(len(rows)), (codes[rows], rows)), shape=(n_codes, len(codes)))
        with np.errstate(invalid="ignore"):
            means = (members @ np.nan_to_num(self.values)) / (members @ ~np.isnan(self.values))
        return np.bincount(codes[rows], minlength=n_codes), means.astype(np.float32)


def warn_of_empty(parts: Sequence[Shares]) -> None:
    if not (has_words := np.concatenate([part.has_words for part in parts])).all():
        warnings.warn(
            f"{(~has_words).sum()} of {len(has_words)} documents are empty, or have only stop words and rare words. "
            "They get the corpus's average shares.",
            stacklevel=4,
        )
