"""Corpora drawn from LDA."""

from typing import Any

from polytopic.experiments.corpora import Corpus
from polytopic.simulate import simulate_lda


def lda(*, n_documents: int, n_test: int, seed: int, **settings: Any) -> Corpus:
    """`n_documents` to train on, and `n_test` more from the same topics."""
    drawn = simulate_lda(n_documents + n_test, random_state=seed, **settings)
    return Corpus(drawn.counts[:n_documents], drawn.counts[n_documents:], topics=drawn.topics)
