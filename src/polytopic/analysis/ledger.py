"""What a model keeps of each document: enough to rewrite its outputs, and to know the document again."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from polytopic.corpus.documents import Documents
from polytopic.matching.vocabulary import padded


@dataclass(frozen=True)
class Ledger:
    """A row for each document, in order. `groups` is empty if there are none. `marks` are hashes of the contents."""

    ids: np.ndarray
    groups: np.ndarray
    periods: np.ndarray
    marks: np.ndarray
    has_words: np.ndarray
    shares: np.ndarray

    @classmethod
    def empty(cls) -> Self:
        return cls(*(np.empty(0) for _ in fields(cls)))

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def average(self) -> np.ndarray:
        return self.shares.mean(axis=0, where=self.has_words[:, np.newaxis], dtype=np.float64)

    def joined(self, later: Self) -> Self:
        """Earlier documents have no share of a later topic."""
        if not len(self):
            return later
        earlier = vars(self) | {"shares": padded(self.shares, later.shares.shape[1])}
        return type(self)(*(np.concatenate([earlier[f.name], getattr(later, f.name)]) for f in fields(self)))

    def knows(self, marks: np.ndarray, periods: np.ndarray | None, ids: np.ndarray | None) -> np.ndarray:
        """Which documents are in the ledger: those with the same content, and the same period or else the same id.

        With neither to go by, a text that recurs is a new document, unless its whole batch recurs.
        """
        same = np.isin(marks, self.marks)
        if not same.any() or (periods is None and (ids is None or same.all())):
            return same & same.all()
        own, others = (self.ids, ids) if periods is None else (self.periods, periods)
        return pd.MultiIndex.from_arrays([marks, np.asarray(others)]).isin(pd.MultiIndex.from_arrays([self.marks, own]))

    def averages_by(self, codes: np.ndarray, n_codes: int) -> tuple[np.ndarray, np.ndarray]:
        """For each code from 0, its number of documents that have words, and their average shares. −1 is none."""
        rows = np.flatnonzero(self.has_words & (codes >= 0))
        sizes = np.bincount(codes[rows], minlength=n_codes)
        weights = (1 / sizes[codes[rows]]).astype(np.float32)
        return sizes, sparse.csr_array((weights, (codes[rows], rows)), shape=(n_codes, len(self))) @ self.shares


def marks_of(documents: Documents) -> np.ndarray:
    """A hash of each document that does not depend on how its file was saved."""
    contents: Iterable[bytes]
    if (counts := documents.counts) is None:
        contents = (text.strip().encode().replace(b"\r\n", b"\n") for text in documents.cells["text"])
    else:
        entries = np.column_stack([counts.indices, counts.data]).astype("<f8")
        contents = (entries[start:stop].tobytes() for start, stop in pairwise(counts.indptr))
    return np.frombuffer(b"".join(hashlib.sha256(content).digest()[:8] for content in contents), dtype="<i8")
