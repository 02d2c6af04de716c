"""Perplexity as the author's programs compute it: proportions are fitted to the very words that are then scored."""

import numpy as np
from scipy import sparse

from polytopic.geometry.projection import project

_ALPHA, _STEPS = 0.1, 20  # The defaults of the `lda` package, which gave the sampler its proportions.


def talks_perplexity(topics: np.ndarray, test: sparse.csr_array, *, is_sampled: bool) -> float:
    """Geometric topics get their proportions by projection, and a sampler's by iterated pseudo-counts.

    Geometric topics have exact zeros, so each document's least positive probability is added to all its others.
    """
    predicted = (_by_pseudo_counts(topics, test) if is_sampled else project(test, topics)[0]) @ topics
    if not (is_sampled and predicted.all()):
        predicted += predicted.min(axis=1, keepdims=True, where=predicted > 0, initial=1)
        predicted /= predicted.sum(axis=1, keepdims=True)
    return float(np.exp(-test.multiply(np.log(predicted)).sum() / test.sum()))


def _by_pseudo_counts(topics: np.ndarray, test: sparse.csr_array) -> np.ndarray:
    """Each token's topic is in proportion to the topics of the document's other tokens (Wallach et al. 2009)."""
    by_word, proportions = np.maximum(topics.T, 1e-300), []
    for words, counts in zip(*(np.split(part, test.indptr[1:-1]) for part in (test.indices, test.data)), strict=True):
        likelihoods = by_word[words]
        shares = np.zeros_like(likelihoods)
        for _ in range(_STEPS + 1):
            shares = likelihoods * (counts @ shares - shares + _ALPHA)
            shares /= shares.sum(axis=1, keepdims=True)
        proportions.append(counts @ shares / counts.sum())
    return np.array(proportions)
