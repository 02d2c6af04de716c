"""Which topic each word of some documents came from, with the topics held still."""

import numpy as np

from polytopic.likelihood import _kernels

_STEPS = 6


def expected_counts(rows: _kernels.Rows, documents: np.ndarray, topics: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The count of each word in each topic (K × V), summed over `documents`."""
    n_topics, n_words = topics.shape
    by_word, tally = (_kernels.table(n_words, n_topics) for _ in range(2))
    by_word[:, :n_topics] = topics.T
    _kernels.visit(rows, documents, by_word, tally[:0], _STEPS, _kernels.scratch_for(prior), tally)
    return np.ascontiguousarray(tally[:, :n_topics].T)
