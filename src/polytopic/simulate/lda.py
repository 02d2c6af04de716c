"""Draw a corpus from Latent Dirichlet Allocation."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

_TOKENS_PER_BLOCK = 1 << 18


@dataclass(frozen=True)
class SimulatedCorpus:
    """The result of `simulate_lda`.

    Attributes
    ----------
    counts : scipy.sparse.csr_array of shape (n_documents, n_words)
        The word counts.
    topics : ndarray of shape (n_topics, n_words)
        Each true topic's word probabilities.
    proportions : ndarray of shape (n_documents, n_topics)
        Each document's true shares of the topics.
    """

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
    """Simulate a corpus from latent Dirichlet allocation (LDA).

    Parameters
    ----------
    n_documents : int
        The number of documents.
    n_words : int, default=2000
        The size of the vocabulary.
    n_topics : int, default=15
        The number of topics.
    length : int, default=500
        The number of tokens in each document.
    alpha : float, default=0.1
        The Dirichlet parameter of a document's shares. With a larger value, documents mix more topics.
    eta : float, default=0.1
        The Dirichlet parameter of a topic's words. With a larger value, topics overlap more.
    random_state : int or numpy.random.Generator, optional
        The random seed. The same seed gives the same topics for any number and length of documents.

    Returns
    -------
    SimulatedCorpus
        The word counts, with the true topics and shares.

    Examples
    --------
    >>> corpus = simulate_lda(100, n_words=50, n_topics=3, length=20, random_state=0)
    >>> corpus.counts.shape, corpus.topics.shape
    ((100, 50), (3, 50))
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
    topics: np.ndarray, proportions: np.ndarray, length: int | np.ndarray, rng: np.random.Generator
) -> sparse.csr_array:
    """Draw one document for each row of `proportions`. `length` is the number of words in each, or in all alike."""
    lengths, step = np.broadcast_to(length, len(proportions)), max(1, _TOKENS_PER_BLOCK // int(np.mean(length)))
    blocks = [
        _draw_block(topics, proportions[start : start + step], lengths[start : start + step], rng)
        for start in range(0, len(proportions), step)
    ]
    return sparse.vstack(blocks, format="csr")


def _draw_block(
    topics: np.ndarray, proportions: np.ndarray, lengths: np.ndarray, rng: np.random.Generator
) -> sparse.csr_array:
    n_documents, (n_topics, n_words) = len(proportions), topics.shape
    tokens = rng.multinomial(lengths, proportions)
    # A shuffled multinomial draw is a sequence of independent words, without a search for each token.
    vocabulary = np.arange(n_words, dtype=np.int32)
    words = [
        rng.permutation(np.repeat(vocabulary, rng.multinomial(total, topic)))
        for total, topic in zip(tokens.sum(axis=0), topics, strict=True)
    ]
    rows = np.repeat(np.tile(np.arange(n_documents, dtype=np.int32), n_topics), tokens.T.ravel())
    ones = np.ones(len(rows), dtype=np.int32)
    return sparse.csr_array((ones, (rows, np.concatenate(words))), shape=(n_documents, n_words))
