"""Draw a corpus from Latent Dirichlet Allocation."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

_TOKENS_PER_BLOCK = 1 << 18


@dataclass(frozen=True)
class SimulatedCorpus:
    """Word counts (M × V) with the topics (K × V) and proportions (M × K) that generated them."""

    counts: sparse.csr_array
    topics: np.ndarray
    proportions: np.ndarray


def simulate_lda(
    n_documents: int,
    n_words: int = 2000,
    n_topics: int = 15,
    length: int = 500,
    *,
    alpha: float = 0.1,
    eta: float = 0.1,
    random_state: int | np.random.Generator | None = None,
) -> SimulatedCorpus:
    """Draw topics from Dir(eta), proportions from Dir(alpha), and `length` words for each document.

    The topics are drawn first, so one seed gives the same topics at every corpus size and length.
    """
    sizes = {"n_documents": n_documents, "n_words": n_words, "n_topics": n_topics, "length": length}
    for name, value in (sizes | {"alpha": alpha, "eta": eta}).items():
        if not value > 0:
            raise ValueError(f"{name} must be positive, got {value}.")
    rng = np.random.default_rng(random_state)
    topics = rng.dirichlet(np.full(n_words, eta), n_topics)
    proportions = rng.dirichlet(np.full(n_topics, alpha), n_documents)
    return SimulatedCorpus(draw_documents(topics, proportions, length, rng), topics, proportions)


def draw_documents(
    topics: np.ndarray, proportions: np.ndarray, length: int, rng: np.random.Generator
) -> sparse.csr_array:
    """Draw one document of `length` words for each row of `proportions`."""
    step = max(1, _TOKENS_PER_BLOCK // length)
    blocks = [
        _draw_block(topics, proportions[start : start + step], length, rng)
        for start in range(0, len(proportions), step)
    ]
    return sparse.vstack(blocks, format="csr")


def _draw_block(topics: np.ndarray, proportions: np.ndarray, length: int, rng: np.random.Generator) -> sparse.csr_array:
    n_documents, (n_topics, n_words) = len(proportions), topics.shape
    tokens = rng.multinomial(length, proportions)
    # A shuffled multinomial draw is a sequence of independent words, without a search for each token.
    vocabulary = np.arange(n_words, dtype=np.int32)
    words = [
        rng.permutation(np.repeat(vocabulary, rng.multinomial(total, topic)))
        for total, topic in zip(tokens.sum(axis=0), topics, strict=True)
    ]
    rows = np.repeat(np.tile(np.arange(n_documents, dtype=np.int32), n_topics), tokens.T.ravel())
    ones = np.ones(len(rows), dtype=np.int32)
    return sparse.csr_array((ones, (rows, np.concatenate(words))), shape=(n_documents, n_words))
