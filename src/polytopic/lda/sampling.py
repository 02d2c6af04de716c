"""What a fit takes from a corpus of any size: its totals, and as many of its rows as the fit can hold in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, Self

import numpy as np
from scipy import sparse

from polytopic._checks.counts import is_whole
from polytopic._checks.sources import Source, read_source
from polytopic._runtime.spill import OnDisk
from polytopic.batches import Batch, Corpus
from polytopic.geometry.rows import in_parts, padded, stacked
from polytopic.lda.ordering import row_marks, tickets

_SAMPLE_ENTRIES, _SAMPLE_DOCUMENTS = 12_000_000, 200_000


@dataclass(frozen=True)
class Size:
    """The number of `rows` that are not empty, their `entries`, each word's total, and whether all are `whole`."""

    rows: int
    entries: int
    totals: np.ndarray
    whole: bool

    @classmethod
    def of(cls, batch: Batch) -> Self:
        counts = batch.counts
        is_original = ~batch.is_copy if batch.size else np.ones(counts.shape[0], dtype=bool)
        sizes, parts = np.diff(counts.indptr)[is_original], in_parts(counts)
        weights = np.split(is_original.astype(np.float64), np.cumsum([part.shape[0] for part in parts]))
        totals = np.sum([own @ part for own, part in zip(weights, parts, strict=False)], axis=0)
        return cls(int(np.count_nonzero(sizes)), int(sizes.sum()), totals, is_whole(counts))

    def __add__(self, other: Self) -> Self:
        width = max(len(self.totals), len(other.totals))
        totals = padded(self.totals, width) + padded(other.totals, width)
        return type(self)(self.rows + other.rows, self.entries + other.entries, totals, self.whole & other.whole)


@dataclass(frozen=True)
class Sample:
    """Rows of a `corpus` of this `size`, none empty or a near-copy, and each one's document. They may be all of it.

    They are in the order of their `tickets`, so their first part is a sample too.
    """

    corpus: Corpus
    size: Size
    counts: sparse.csr_array
    owners: np.ndarray

    @cached_property
    def totals(self) -> np.ndarray:
        """Each word's count in these rows."""
        return self.size.totals if self.is_all else np.ones(self.counts.shape[0]) @ self.counts

    @property
    def is_all(self) -> bool:
        return self.counts.shape[0] == self.size.rows


def draw_sample(corpus: Corpus) -> Sample:
    """Drawn evenly from all the batches, by what the rows hold and not by where they stand."""
    size = corpus.total(Size.of, "Measuring the corpus")
    chance = min(_SAMPLE_DOCUMENTS / max(1, size.rows), _SAMPLE_ENTRIES / max(1, size.entries))
    lucky = repeat(True) if chance >= 1 else (own < chance for own in tickets_of(corpus))
    parts, owners, sizes = zip(*corpus.map(_drawn, "Drawing a sample", lucky), strict=True)
    numbered = np.concatenate([first + own for first, own in zip(np.cumsum([0, *sizes]), owners, strict=False)])
    counts = stacked(parts)
    del parts
    order = np.argsort(tickets(row_marks(counts, size.totals > 0)))
    return Sample(corpus, size, counts[order], numbered[order])


def tickets_of(corpus: Corpus) -> list[np.ndarray]:
    """The `tickets` of each batch's `originals`."""
    marks = list(corpus.map(_marks, "Choosing a sample"))
    return np.split(tickets(np.concatenate(marks)), np.cumsum(list(map(len, marks)))[:-1])


def corpus_of(counts: sparse.csr_array | list[Source], threads: int | None, client: Any = None) -> Corpus:
    """A matrix, or parts of one that are read anew in each pass. A matrix that a fit can hold whole is not cut."""
    if isinstance(counts, list):
        return Corpus([Batch(0, counts=_Unread(source)) for source in counts], threads, client)
    whole = Batch.of_counts(counts)
    if counts.shape[0] <= _SAMPLE_DOCUMENTS and counts.nnz <= _SAMPLE_ENTRIES:
        return Corpus([whole], threads)
    return Corpus(whole.cut(), threads, client)


def originals(batch: Batch) -> sparse.csr_array:
    """The rows that are no near-copies."""
    return batch.counts[~batch.is_copy] if batch.is_copy.any() else batch.counts


def blocks_of(batch: Batch) -> Iterator[sparse.csr_array]:
    """The `originals`, a bounded number at a time."""
    return (block.counts for block in Batch.of_counts(originals(batch)).cut())


@dataclass(frozen=True)
class _Unread(OnDisk):
    """A user's own file or function. Its batch has no size or owners until it is read: each row is a document."""

    source: Source

    def read(self) -> sparse.csr_array:
        return read_source(self.source)


def _marks(batch: Batch) -> np.ndarray:
    return row_marks(originals(batch))


def _drawn(batch: Batch, lucky: np.ndarray | bool) -> tuple[sparse.csr_array, np.ndarray, int]:
    """The chosen rows, their documents, and the batch's number of documents."""
    counts = batch.counts
    rows = np.flatnonzero(~batch.is_copy) if batch.size else np.arange(counts.shape[0])
    rows = rows[lucky & (np.diff(counts.indptr)[rows] > 0)]
    owners = batch.owners[rows] if batch.size else rows
    return counts if len(rows) == counts.shape[0] else counts[rows], owners, batch.size or counts.shape[0]
