"""A planted minor theme whose words change, as those of the talk's topic "epidemics" do."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Theme:
    """It is in `document_share` of the documents, and takes a fifth to four fifths of each.

    Its own words have `own_share` of its probability, and the corpus's words have the rest, by their frequency. Of its
    own, `n_lasting` stay throughout, and `n_waves` rise and fall one after another, about ten at a time.
    """

    document_share: float
    own_share: float
    n_lasting: int
    n_waves: int

    @property
    def lasting(self) -> list[str]:
        return [f"lasting {number}" for number in range(1, self.n_lasting + 1)]

    def among(self, topics: np.ndarray, vocabulary: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The topics of each period with the theme as the last, and the vocabulary with its words for the rarest."""
        names = [*self.lasting, *(f"wave {number}" for number in range(1, self.n_waves + 1))]
        columns, vocabulary = np.argsort(totals, kind="stable")[: len(names)], vocabulary.astype(object)
        vocabulary[columns] = names
        peaks = np.linspace(0, self.n_waves - 1, len(topics))[:, np.newaxis]
        own = np.hstack(
            [np.ones((len(topics), self.n_lasting)), np.exp(-(((np.arange(self.n_waves) - peaks) / 5) ** 2))]
        )

        frequencies = np.broadcast_to(totals, (len(topics), 1, len(totals)))
        topics = np.concatenate([topics, frequencies], axis=1, dtype=np.float32)
        topics[..., columns] = 0
        topics /= topics.sum(axis=2, keepdims=True)
        topics[:, -1] *= 1 - self.own_share
        topics[:, -1, columns] = self.own_share * own / own.sum(axis=1, keepdims=True)
        return topics, vocabulary.astype(str)

    def with_its_share(self, shares: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        own = rng.uniform(0.2, 0.8, (len(shares), 1)) * (rng.random((len(shares), 1)) < self.document_share)
        return np.hstack([shares * (1 - own), own])
