"""How well each topic's top words belong together, by their co-occurrence in whole documents."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from polytopic._counts import as_counts, as_topics


def top_words(topics: Any, n_words: int = 10) -> np.ndarray:
    """The columns of each topic's most probable words, best first; ties go to the lower column."""
    if n_words < 1:
        raise ValueError(f"n_words must be at least 1, got {n_words}.")
    return np.argsort(-as_topics(topics), axis=1, kind="stable")[:, :n_words]


def umass(topics: Any, reference: Any, n_words: int = 20) -> float:
    """The mean over topics of Σ log((D(w_i, w_j) + 1) / D(w_j)), for pairs of top words with w_j the higher.

    D counts documents of `reference`. Pairs with D(w_j) = 0 are skipped.
    """
    sums = [
        np.log((both[higher > 0] + 1) / higher[higher > 0]).sum()
        for both, higher, _ in _pair_counts(topics, as_counts(reference), n_words)
    ]
    return float(np.mean(sums))


def npmi(topics: Any, reference: Any, n_words: int = 10) -> float:
    """The mean normalised pointwise mutual information of pairs of top words, from −1 to 1.

    A pair that no document of `reference` holds scores −1, and one that every document holds scores 1.
    """
    counts = as_counts(reference)
    both, higher, lower = np.hstack(list(_pair_counts(topics, counts, n_words))) / counts.shape[0]
    if len(both) == 0:
        raise ValueError("NPMI needs at least two top words for each topic.")
    scores, some = np.where(both == 0, -1.0, 1.0), (both > 0) & (both < 1)
    scores[some] = np.log(both[some] / (higher * lower)[some]) / -np.log(both[some])
    return float(scores.mean())


def diversity(topics: Any, n_words: int = 10) -> float:
    """The share of distinct words among all the topics' top words."""
    top = top_words(topics, n_words)
    return len(np.unique(top)) / top.size


def _pair_counts(topics: Any, counts: sparse.csr_array, n_words: int) -> Iterator[np.ndarray]:
    """For each topic, 3 × pairs: the documents with both words, with the higher ranked, with the lower."""
    present = counts.astype(bool).tocsc()
    for words in top_words(as_topics(topics, counts.shape[1]), n_words):
        columns = present[:, words].astype(np.float64)
        together = (columns.T @ columns).toarray()
        higher, lower = np.triu_indices(len(words), 1)
        yield np.array([together[higher, lower], together[higher, higher], together[lower, lower]])
