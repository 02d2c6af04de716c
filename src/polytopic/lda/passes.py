"""Passes over a corpus of any size: blocks of counts go in, and summed statistics come out.

The blocks are in memory or on disk, and threads or Dask's workers visit them. The data alone decide the blocks and
the order of every sum, so that neither the number of workers nor the loss of one changes a bit.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import islice
from operator import add
from typing import Any, Self, TypeVar

import numpy as np
from scipy import sparse

from polytopic._checks.counts import is_whole
from polytopic._checks.sources import Source, read_source, stacked
from polytopic._messages.progress import stage
from polytopic._runtime.tasks import in_order
from polytopic._runtime.threads import Workers

R = TypeVar("R")
Statistic = Callable[[sparse.csr_array], R]

_SAMPLE_ENTRIES, _SAMPLE_DOCUMENTS = 12_000_000, 200_000
_BLOCK = 20_000  # Documents.
_MOST_TASKS = 500  # In one pass. Each sends back a table of topics by words, so beyond this they take several sources.


@dataclass(frozen=True)
class Size:
    """The number of `documents` that are not empty, their `entries`, each word's total, and whether all are `whole`."""

    documents: int
    entries: int
    totals: np.ndarray
    whole: bool

    @classmethod
    def of(cls, counts: sparse.csr_array) -> Self:
        totals = np.ones(counts.shape[0]) @ counts
        return cls(int(np.count_nonzero(np.diff(counts.indptr))), counts.nnz, totals, is_whole(counts))

    def __add__(self, other: Self) -> Self:
        shorter, longer = sorted((self.totals, other.totals), key=len)
        totals = longer + np.pad(shorter, (0, len(longer) - len(shorter)))
        return type(self)(
            self.documents + other.documents, self.entries + other.entries, totals, self.whole & other.whole
        )


class Corpus:
    """A matrix of counts, or a list of sources that is read anew in each pass: by `threads`, or by a Dask `client`."""

    def __init__(self, documents: sparse.csr_array | list[Source], threads: int | None, client: Any = None) -> None:
        self._documents, self._threads, self._client = documents, threads, client
        self._n_sources = len(documents) if isinstance(documents, list) else -(-documents.shape[0] // _BLOCK)

    def total(self, statistic: Statistic[R], label: str) -> R:
        """One pass: the sum of a `statistic` of each block."""
        sources, step = self._sources(), -(-self._n_sources // _MOST_TASKS)
        tasks = iter(lambda: list(islice(sources, step)), [])
        return reduce(add, self._run(partial(_total, statistic), tasks, -(-self._n_sources // step), label))

    @cached_property
    def size(self) -> Size:
        if isinstance(self._documents, list) or self._documents.nnz > _SAMPLE_ENTRIES:
            return self.total(Size.of, "Measuring the corpus")
        return Size.of(self._documents)

    @property
    def sampled(self) -> float:
        """The part of the documents that a fit can hold in memory."""
        return min(1, _SAMPLE_DOCUMENTS / max(1, self.size.documents), _SAMPLE_ENTRIES / max(1, self.size.entries))

    def sample(self) -> tuple[sparse.csr_array, np.ndarray]:
        """That part, drawn evenly from all the sources; and the number of each of its rows in the corpus."""
        if self.sampled == 1 and not isinstance(self._documents, list):
            return self._documents, np.arange(self._documents.shape[0])
        draw, tasks = partial(_sample, self.sampled), enumerate(self._sources())
        parts, chosen = zip(*self._run(draw, tasks, self._n_sources, "Drawing a sample"), strict=True)
        return stacked(parts), np.flatnonzero(np.concatenate(chosen))

    def _sources(self) -> Iterator[Source]:
        return iter(self._documents) if isinstance(self._documents, list) else _blocks(self._documents)

    def _run(self, function: Callable[[Any], R], tasks: Iterator[Any], n_tasks: int, label: str) -> Iterator[R]:
        with stage(label, n_tasks) as advance, Workers(self._threads) as workers:
            for result in in_order(function, tasks, workers, self._client):
                advance(1)
                yield result


def _blocks(counts: sparse.csr_array) -> Iterator[sparse.csr_array]:
    if counts.shape[0] <= _BLOCK:
        return iter([counts])
    return (counts[first : first + _BLOCK] for first in range(0, counts.shape[0], _BLOCK))


def _total(statistic: Statistic[R], sources: list[Source]) -> R:
    return reduce(add, (statistic(block) for source in sources for block in _blocks(read_source(source))))


def _sample(chance: float, numbered: tuple[int, Source]) -> tuple[sparse.csr_array, np.ndarray]:
    counts = read_source(numbered[1])
    chosen = np.random.default_rng(numbered[0]).random(counts.shape[0]) < chance
    return counts if chosen.all() else counts[chosen], chosen
