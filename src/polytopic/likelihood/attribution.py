"""Which topic each word of some documents came from, with the topics held still."""

import numpy as np

from polytopic.likelihood import _kernels

# On news, shares are then within 4% of their limit, which is far less than their own uncertainty.
_SHARE_STEPS, _COUNT_STEPS = 12, 6


class Attribution:
    """Any number of threads may use one."""

    def __init__(self, topics: np.ndarray, prior: np.ndarray) -> None:
        self._prior, self._by_word = prior, _kernels.table(topics.shape[1], len(topics))
        self._by_word[:, : len(topics)] = topics.T

    def shares(self, rows: _kernels.Rows) -> np.ndarray:
        """Each row's expected shares, which depend on that row alone."""
        held = _kernels.table(len(rows[0]) - 1, len(self._prior))
        self._visit(rows, held, _SHARE_STEPS, self._by_word[:0])
        weights = held[:, : len(self._prior)] + self._prior
        return weights / weights.sum(axis=1, keepdims=True)

    def counts(self, rows: _kernels.Rows) -> np.ndarray:
        """The expected count of each word in each topic (K × V), summed over the rows."""
        tally = _kernels.table(len(self._by_word), len(self._prior))
        self._visit(rows, tally[:0], _COUNT_STEPS, tally)
        return tally[:, : len(self._prior)].T

    def _visit(self, rows: _kernels.Rows, held: np.ndarray, steps: int, tally: np.ndarray) -> None:
        chosen, scratch = np.arange(len(rows[0]) - 1), _kernels.scratch_for(self._prior)
        _kernels.visit(rows, chosen, self._by_word, held, steps, scratch, tally)
