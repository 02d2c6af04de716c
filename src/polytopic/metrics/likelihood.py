"""Held-out perplexity by document completion, from a topic matrix alone."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from scipy import sparse

from polytopic._checks.counts import as_counts, as_topics, is_whole
from polytopic._runtime.threads import Workers

EM_STEPS = 50
PSEUDO_COUNT = 0.1
BACKGROUND_SHARE = 0.001


def perplexity(topics: Any, test: Any, train: Any, *, seed: int = 0, n_jobs: int | None = None) -> float:
    """Compute the perplexity of held-out documents, by document completion. Lower is better.

    Each test document's shares are fitted on a random half of its tokens, and the other half is scored. Geometric
    topics contain exact zeros, so every topic is first mixed with 0.001 of the training word frequencies.

    Parameters
    ----------
    topics : array-like of shape (n_topics, n_words)
        Each topic's word weights. The rows are rescaled to sum to 1.
    test : array-like or sparse matrix of shape (n_documents, n_words)
        The word counts of the held-out documents.
    train : array-like or sparse matrix of shape (n_training_documents, n_words)
        The word counts of the training documents. Words that never occur in them are not scored.
    seed : int, default=0
        The seed that splits the documents. The split does not depend on the topics, so methods can be compared.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Returns
    -------
    float
        The exponential of the negative log-likelihood per scored token.

    Examples
    --------
    Guessing uniformly among four words gives a perplexity of 4:

    >>> round(perplexity([[1, 1, 1, 1]], test=[[3, 1, 0, 2]], train=[[5, 5, 5, 5]]), 3)
    4.0
    """
    test = as_counts(test)
    return perplexity_over_time(lambda _: topics, test, np.zeros(test.shape[0]), train, seed=seed, n_jobs=n_jobs)


def perplexity_over_time(
    topics_at: Callable[[Any], Any], test: Any, times: Any, train: Any, *, seed: int = 0, n_jobs: int | None = None
) -> float:
    """Compute `perplexity` with the topics of each test document's own time.

    Parameters
    ----------
    topics_at : callable
        A function from a time to a topic matrix, such as `SDM.topics_at`.
    test : array-like or sparse matrix of shape (n_documents, n_words)
        The word counts of the held-out documents.
    times : array-like of shape (n_documents,)
        The time of each held-out document.
    train : array-like or sparse matrix of shape (n_training_documents, n_words)
        The word counts of the training documents. Words that never occur in them are not scored.
    seed : int, default=0
        The seed that splits the documents, in the same way as in `perplexity`.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Returns
    -------
    float
        The perplexity of all the held-out documents together.
    """
    test, train, times = as_counts(test), as_counts(train), np.asarray(times)
    if test.shape[1] != train.shape[1]:
        raise ValueError(f"The test counts have {test.shape[1]} words, the training counts {train.shape[1]}.")
    if times.shape != test.shape[:1]:
        raise ValueError(f"There are {test.shape[0]} test documents but {times.size} times.")
    totals = np.bincount(train.indices, train.data, minlength=train.shape[1])
    known = np.flatnonzero(totals)
    seen, scored = split_tokens(test[:, known], seed)
    if not scored.data.any():
        raise ValueError("The test documents hold no word of the training documents.")
    halves, log_likelihoods = (seen.indptr, seen.indices, seen.data, scored.data), np.empty(test.shape[0])
    distinct, time_of = np.unique(times, return_inverse=True)
    with Workers(n_jobs) as workers:
        for number, time in enumerate(distinct):
            by_word = np.ascontiguousarray(_smoothed(topics_at(time), totals)[:, known].T)
            rows = np.flatnonzero(time_of == number)
            workers.split(_complete_documents, len(rows), rows, *halves, by_word, log_likelihoods)
    return float(np.exp(-log_likelihoods.sum() / scored.data.sum()))


def _smoothed(topics: Any, word_totals: np.ndarray) -> np.ndarray:
    topics = as_topics(topics, len(word_totals))
    if topics.min() < 0 or topics.sum(axis=1).min() == 0:
        raise ValueError("Each topic needs some positive weight, and no negative one.")
    background = BACKGROUND_SHARE * word_totals / word_totals.sum()
    return (1 - BACKGROUND_SHARE) * topics / topics.sum(axis=1, keepdims=True) + background


def split_tokens(counts: sparse.csr_array, seed: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Two halves of each document, stored on the same entries; an odd token goes to the second."""
    if not is_whole(counts):
        raise ValueError("Perplexity needs whole counts, not weights, in the test documents.")
    rng, tokens = np.random.default_rng(seed), counts.data.astype(np.int64)
    documents = np.split(tokens, counts.indptr[1:-1])
    first = np.concatenate([rng.multivariate_hypergeometric(words, words.sum() // 2) for words in documents])
    layout = counts.indices, counts.indptr
    return (
        sparse.csr_array((first, *layout), shape=counts.shape),
        sparse.csr_array((tokens - first, *layout), shape=counts.shape),
    )


@njit(nogil=True, cache=True, fastmath=True)
def _complete_documents(
    start: int,
    stop: int,
    rows: np.ndarray,
    indptr: np.ndarray,
    words: np.ndarray,
    seen: np.ndarray,
    scored: np.ndarray,
    by_word: np.ndarray,
    out: np.ndarray,
) -> None:
    n_topics = by_word.shape[1]
    for row in rows[start:stop]:
        theta = np.full(n_topics, 1.0 / n_topics)
        for _ in range(EM_STEPS):
            pull = np.zeros(n_topics)
            for entry in range(indptr[row], indptr[row + 1]):
                if seen[entry]:
                    weight = seen[entry] / _probability(theta, by_word, words[entry])
                    for k in range(n_topics):
                        pull[k] += weight * by_word[words[entry], k]
            theta = theta * pull + PSEUDO_COUNT
            theta /= theta.sum()
        out[row] = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            out[row] += scored[entry] * np.log(_probability(theta, by_word, words[entry]))


@njit(nogil=True, cache=True, fastmath=True, inline="always")
def _probability(theta: np.ndarray, by_word: np.ndarray, word: int) -> float:
    total = 0.0
    for k in range(len(theta)):
        total += theta[k] * by_word[word, k]
    return total
