"""Edits and selections of a corpus's shares, with one batch in memory at a time."""

from dataclasses import dataclass

import numpy as np

from polytopic._runtime.spill import OnDisk
from polytopic.analysis.state import State
from polytopic.batches import Batch, Corpus
from polytopic.lda.edits import Edits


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


def leading(corpus: Corpus, average: np.ndarray, count: int) -> list[np.ndarray]:
    """For each topic, the documents with the largest shares of it, if those are above its `average`."""
    found = [(np.empty(0, np.intp), np.empty(0, np.float32))] * len(average)
    for own, batch in corpus.slices():
        values = batch.shares
        for topic, (rows, shares) in enumerate(found):
            least = shares[-1] if len(shares) == count else average[topic]
            above = np.flatnonzero(batch.has_words & (values[:, topic] > least))
            rows, shares = np.append(rows, own.start + above), np.append(shares, values[above, topic])
            best = largest(shares, count)
            found[topic] = rows[best], shares[best]
    return [rows for rows, _ in found]


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the largest values, in order, without sorting the others. Ties go to the earlier place."""
    least = np.partition(values, -count)[-count] if 0 < count < len(values) else -np.inf
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")[:count]]
