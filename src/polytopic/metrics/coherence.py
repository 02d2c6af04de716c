"""How well each topic's top words belong together, by their co-occurrence in whole documents."""

from typing import Any

import numpy as np
from scipy import sparse

from polytopic._checks.counts import as_counts, as_topics

_ROWS_AT_ONCE = 2048


def top_words(topics: Any, n_words: int = 10) -> np.ndarray:
    """Find each topic's most probable words.

    Parameters
    ----------
    topics : array-like of shape (n_topics, n_words)
        Each topic's word probabilities.
    n_words : int, default=10
        How many words to return for each topic.

    Returns
    -------
    ndarray of shape (n_topics, n_words)
        The words' column numbers, with the most probable first. Ties go to the lower column.

    Examples
    --------
    >>> top_words([[0.1, 0.6, 0.3]], n_words=2).tolist()
    [[1, 2]]
    """
    if n_words < 1:
        raise ValueError(f"n_words must be at least 1, got {n_words}.")
    return np.argsort(-as_topics(topics), axis=1, kind="stable")[:, :n_words]


def umass(topics: Any, reference: Any, n_words: int = 20) -> float:
    """Compute the UMass coherence of the topics. Higher is better.

    A topic's coherence is Σ log((D(w_i, w_j) + 1) / D(w_j)) over the pairs of its top words, where w_j is the more
    probable word, and D counts the documents that contain the words. Pairs with D(w_j) = 0 are skipped.

    Parameters
    ----------
    topics : array-like of shape (n_topics, n_words)
        Each topic's word probabilities.
    reference : array-like or sparse matrix of shape (n_documents, n_words)
        The word counts of the documents in which to look for the pairs.
    n_words : int, default=20
        How many of each topic's top words to use.

    Returns
    -------
    float
        The mean over the topics.
    """
    counts = as_counts(reference)
    both, higher, _ = pair_counts(top_words(as_topics(topics, counts.shape[1]), n_words), counts)
    return float(np.log((both + 1) / np.maximum(higher, 1)).sum(axis=1, where=higher > 0).mean())


def npmi(topics: Any, reference: Any, n_words: int = 10) -> float:
    """Compute the normalised pointwise mutual information (NPMI) of the topics' top words. Higher is better.

    Parameters
    ----------
    topics : array-like of shape (n_topics, n_words)
        Each topic's word probabilities.
    reference : array-like or sparse matrix of shape (n_documents, n_words)
        The word counts of the documents in which to look for pairs of words.
    n_words : int, default=10
        How many of each topic's top words to use.

    Returns
    -------
    float
        The mean over all pairs, from −1 for words that never occur together to 1 for words that never occur apart.

    Examples
    --------
    >>> npmi([[0.5, 0.5, 0.0]], [[2, 1, 0], [0, 0, 4]], n_words=2)
    1.0
    """
    counts = as_counts(reference)
    pairs = pair_counts(top_words(as_topics(topics, counts.shape[1]), n_words), counts)
    if pairs.size == 0:
        raise ValueError("NPMI needs at least two top words for each topic.")
    return float(npmi_of_pairs(*pairs / counts.shape[0]).mean())


def npmi_of_pairs(both: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """From the shares of the documents that hold both words of each pair, the one, and the other."""
    scores, some = np.where(both == 0, -1.0, 1.0), (both > 0) & (both < 1)
    scores[some] = np.log(both[some] / (one * other)[some]) / -np.log(both[some])
    return scores


def diversity(topics: Any, n_words: int = 10) -> float:
    """Compute the fraction of the topics' top words that are distinct.

    Parameters
    ----------
    topics : array-like of shape (n_topics, n_words)
        Each topic's word probabilities.
    n_words : int, default=10
        How many of each topic's top words to use.

    Returns
    -------
    float
        1 if no two topics share a top word, and less if they do.
    """
    top = top_words(topics, n_words)
    return len(np.unique(top)) / top.size


def pair_counts(tops: np.ndarray, counts: sparse.csr_array) -> np.ndarray:
    """3 × topics × pairs of their `tops`: the documents with both words, with the higher ranked, and with the lower."""
    used, places = np.unique(tops, return_inverse=True)
    higher, lower = (places.reshape(tops.shape)[:, ranks] for ranks in np.triu_indices(tops.shape[1], 1))
    present, found = counts[:, used].astype(bool), np.zeros((3, *higher.shape), dtype=np.int64)
    for first in range(0, counts.shape[0], _ROWS_AT_ONCE):
        bits = np.packbits(present[first : first + _ROWS_AT_ONCE].toarray(order="F").T, axis=1)  # A bit for a document.
        alone = np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
        found += np.bitwise_count(bits[higher] & bits[lower]).sum(axis=2, dtype=np.int64), alone[higher], alone[lower]
    return found
