"""What a model keeps of each document: enough to rewrite its outputs, and to know the document again."""

import hashlib
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from polytopic.corpus.documents import Documents
from polytopic.matching.vocabulary import padded

_LARGE_BATCH, _AT_ONCE = 20, 2000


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
        """Which documents are in the ledger: those with the same content, and as far as they have them, period and id.

        Two documents can have the same text. So without ids, each entry accounts for one; and without periods either,
        only if the batch lies within the ledger, or holds all of it. New ids do not make a large, old batch new.
        """
        if not np.isin(marks, self.marks).any():
            return np.zeros(len(marks), dtype=bool)
        keys = [(marks, self.marks)] + ([] if periods is None else [(periods, self.periods)])
        same = _paired(keys)
        if ids is not None and not (same.all() and len(same) >= _LARGE_BATCH):
            same = _paired([*keys, (ids, self.ids)])
        elif periods is None and not same.all() and same.sum() < len(self):
            if same.mean() > 0.5:
                warnings.warn(
                    f"{same.sum()} of {len(same)} texts are already in the model, and are added again. "
                    "With --id, repeats would be known.",
                    stacklevel=3,
                )
            return np.zeros_like(same)
        return same

    def averages_by(self, codes: np.ndarray, n_codes: int) -> tuple[np.ndarray, np.ndarray]:
        """For each code from 0, its number of documents that have words, and their average shares. −1 is none."""
        rows = np.flatnonzero(self.has_words & (codes >= 0))
        sizes = np.bincount(codes[rows], minlength=n_codes)
        weights = (1 / sizes[codes[rows]]).astype(np.float32)
        return sizes, sparse.csr_array((weights, (codes[rows], rows)), shape=(n_codes, len(self))) @ self.shares


def marks_of(documents: Documents) -> np.ndarray:
    """A hash of each document that depends neither on how its file was saved nor on the order of a vocabulary."""
    if (counts := documents.counts) is None:
        texts = documents.cells["text"]
        parts = (pl.Series(texts[at : at + _AT_ONCE], dtype=pl.String) for at in range(0, len(texts), _AT_ONCE))
        plain = (part.str.strip_chars().str.replace_all("\r\n", "\n", literal=True) for part in parts)
        return _hashes(content for part in plain for content in part.cast(pl.Binary).to_list())
    values = counts.data.astype(np.float64).view(np.int64)
    terms = _hashes(word.encode() for word in np.asarray(documents.words))[counts.indices] * (
        values ^ (values >> 47)
    )  # These wrap around.
    return np.diff(np.append(0, terms.cumsum())[counts.indptr])


def _hashes(contents: Iterable[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(hashlib.sha256(content).digest()[:8] for content in contents), dtype="<i8")


def _paired(keys: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Which new rows find an old row of their own that agrees in every key. A key is its new and its old values."""

    def numbered(columns: tuple[np.ndarray, ...]) -> pd.MultiIndex:
        turns = pd.Series(columns[0]).groupby(list(columns)).cumcount()
        return pd.MultiIndex.from_arrays([*columns, turns])

    new, old = map(numbered, zip(*keys, strict=True))
    return new.isin(old)
