"""Sums and selections of a corpus's shares, with one batch in memory at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polytopic._runtime.spill import OnDisk
from polytopic.analysis.state import State
from polytopic.batches import Batch, Corpus
from polytopic.lda.edits import Edits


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


def edited(corpus: Corpus, state: State) -> Corpus:
    """With shares of the state's edited topics. Those of a batch on disk are edited each time that they are read."""
    columns = [_Edited(batch, state.edits, len(state.topics)) for batch in corpus.batches]
    return corpus.of(one.batch.changed(shares=one if one.batch.spill else one.read()) for one in columns)


@dataclass(frozen=True)
class _Edited(OnDisk):
    batch: Batch
    edits: Edits
    n_fitted: int

    def read(self) -> np.ndarray:
        return self.edits.shares(self.batch.shares, self.batch.divisions, self.n_fitted)


def of_topic(corpus: Corpus, place: int) -> np.ndarray:
    return np.concatenate([batch.shares[:, place].copy() for batch in corpus.batches])


def sizes_by(corpus: Corpus, codes: np.ndarray, n_codes: int) -> np.ndarray:
    """For each code from 0, its number of documents that have words. −1 is no code."""
    return np.bincount(codes[corpus.column("has_words") & (codes >= 0)], minlength=n_codes)


def sums_by(corpus: Corpus, codes: np.ndarray, n_codes: int) -> Sums:
    """Over the documents that `sizes_by` counts.

    A share that was not measured counts as 0, so that a set's means sum to 1. A topic that was measured in none of a
    set's documents has a size of 0 there.
    """
    total = np.zeros((3, 1, 1))
    for own, batch in corpus.slices():
        values, rows = batch.shares, np.flatnonzero(batch.has_words & (codes[own] >= 0))
        members = sparse.csr_array((np.ones(len(rows)), (codes[own][rows], rows)), shape=(n_codes, batch.size))
        known = np.where(is_missing := np.isnan(values), 0, values)
        total = total + np.array([members @ ~is_missing, members @ known, members @ known**2])
    measured, sums, squares = total
    return Sums(np.where(measured > 0, sizes_by(corpus, codes, n_codes)[:, np.newaxis], 0.0), sums, squares)


def leading(corpus: Corpus, average: np.ndarray, count: int) -> list[np.ndarray]:
    """For each topic, the documents with the largest shares of it, if those are above its `average`."""
    found = [(np.empty(0, np.intp), np.empty(0, np.float32))] * len(average)
    for own, batch in corpus.slices():
        values = batch.shares
        for topic, (rows, shares) in enumerate(found):
            least = shares[-1] if len(shares) == count else average[topic]
            above = np.flatnonzero(batch.has_words & (values[:, topic] > least))
            rows, shares = np.append(rows, own.start + above), np.append(shares, values[above, topic])
            best = np.argsort(-shares, kind="stable")[:count]
            found[topic] = rows[best], shares[best]
    return [rows for rows, _ in found]
