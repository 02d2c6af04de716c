"""Fitted topics, and what they say of any word counts."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any, Self

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.batches import Batch
from polytopic.geometry.rows import padded, with_width
from polytopic.geometry.simplex import Simplex
from polytopic.lda.attribution import Attribution
from polytopic.lda.em import SMOOTHING, known_words
from polytopic.lda.shares import infer_shares
from polytopic.lda.tokens import as_rows


@dataclass(frozen=True, eq=False)
class Topics:
    """Each topic's word probabilities (K × V) and the Dirichlet `prior` on a document's shares, from `n_tokens`.

    `token` is the count that stands for one token, and `emphasis` is that of `emphasis.py`. The first topics grew from
    the lists of `keywords`, which are given by their columns. Topics that were fitted to embeddings have a `simplex`.
    """

    components: np.ndarray
    prior: np.ndarray
    n_tokens: float
    token: float = 1.0
    emphasis: float = 0.0
    keywords: dict[Any, list[int]] = field(default_factory=dict)
    simplex: Simplex | None = None

    def __len__(self) -> int:
        return len(self.components)

    @property
    def n_words(self) -> int:
        return self.components.shape[1]

    @property
    def proportions(self) -> np.ndarray:
        """Each topic's share of the tokens."""
        return self.prior / self.prior.sum()

    @property
    def word_counts(self) -> np.ndarray:
        """How often each word is expected to have come from each topic (K × V)."""
        known = known_words(self.components)
        sizes = self.n_tokens * self.proportions + SMOOTHING * known.sum()
        return np.maximum(sizes[:, np.newaxis] * self.components - SMOOTHING, 0).astype(np.float32) * known

    def widened(self, n_words: int) -> Self:
        """With columns for words that it has not learnt."""
        return replace(self, components=padded(self.components, n_words))

    def measure(self, batch: Batch, threads: int | None) -> tuple[np.ndarray, np.ndarray]:
        """As `shares`, but from the rows' embeddings if the topics were fitted to those."""
        if self.simplex is None:
            return self.shares(batch.counts, threads)
        with Workers(threads) as workers:
            shares = self.simplex.shares(batch.embeddings, workers)
        return shares, np.maximum(batch.counts.sum(axis=1), 1.0) * shares.any(axis=1)

    def shares(self, counts: sparse.csr_array, threads: int | None) -> tuple[np.ndarray, np.ndarray]:
        """The shares of rows of any width, and each row's number of known tokens. A row with none gets zeros."""
        counts = with_width(counts, self.n_words)
        lengths = counts @ known_words(self.components).astype(np.float64)
        with Workers(threads) as workers:
            shares = infer_shares(counts, self.components, self.prior, workers, self.token, emphasis=self.emphasis)
        shares[lengths == 0] = 0
        return shares, lengths

    def word_counter(self) -> Callable[[sparse.csr_array], np.ndarray]:
        """A function from some rows to the expected count of each word in each topic (K × V)."""
        attribution = Attribution(self.components, self.prior)
        return lambda counts: attribution.counts(as_rows(with_width(counts, self.n_words), self.token))

    def to_saved(self) -> dict[str, Any]:
        """The keys belong to the format of model files, and stay when a field is renamed."""
        scales = {"n_tokens": self.n_tokens, "token": self.token, "emphasis": self.emphasis}
        others = {"keywords": self.keywords, "simplex": self.simplex and self.simplex.to_saved()}
        return {"components": self.components, "prior": self.prior} | others | scales

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        fields = itemgetter("components", "prior", "n_tokens", "token", "emphasis", "keywords")
        return replace(cls(*fields(saved)), simplex=Simplex.from_saved(saved.get("simplex")))
