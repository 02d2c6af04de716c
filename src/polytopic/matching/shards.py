"""Cut the documents into shards, one for each period and group, that a worker can read on its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from polytopic._checks.sources import Source, read_source
from polytopic._runtime.lazy import pd
from polytopic.geometry.rows import stacked
from polytopic.matching.labels import group_codes


@dataclass(frozen=True)
class Shard:
    """The documents of one group in one period: counts, `.npz` files, or functions that return counts."""

    period: int
    group: Any
    sources: list[Source]

    def read(self) -> sparse.csr_array:
        return stacked(map(read_source, self.sources))


class Shards:
    """The shards in order of period, then group. Each is copied out of the matrix only when its turn comes."""

    def __init__(
        self, documents: sparse.csr_array | list[Source], periods: np.ndarray, groups: pd.Series | None
    ) -> None:
        self._documents, self._periods = documents, periods
        self._groups: list[Any]
        self._codes, self._groups = (np.zeros_like(periods), [None]) if groups is None else group_codes(groups)
        order = np.lexsort((self._codes, periods))
        changes = (np.diff(periods[order]) != 0) | (np.diff(self._codes[order]) != 0)
        self._rows = np.split(order, np.flatnonzero(changes) + 1)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Shard]:
        for rows in self._rows:
            if isinstance(self._documents, list):
                sources = [self._documents[row] for row in rows]
            else:
                sources = [self._documents if len(self) == 1 else self._documents[rows]]
            yield Shard(int(self._periods[rows[0]]), self._groups[self._codes[rows[0]]], sources)
