"""Which topic each word of some documents came from, with the topics held still."""

import numpy as np

from polytopic.lda import _kernels

_STEPS = 6


class Attribution:
    """Any number of threads may use one."""

    def __init__(self, topics: np.ndarray, prior: np.ndarray) -> None:
        self._prior, self._by_word = prior, _kernels.table(topics.shape[1], len(topics))
        self._by_word[:, : len(topics)] = topics.T

    def counts(self, rows: _kernels.Rows, steps: int = _STEPS) -> np.ndarray:
        """The expected count of each word in each topic (K × V), summed over the rows."""
        tally = _kernels.table(len(self._by_word), len(self._prior))
        chosen = np.arange(len(rows[0]) - 1)
        _kernels.visit(rows, chosen, self._by_word, tally[:0], (steps, steps), self._prior, tally)
        return tally[:, : len(self._prior)].T
