"""Each document's shares of topics that are held still."""

import numpy as np
from scipy import sparse

from polytopic._counts import only_words
from polytopic._threads import Workers
from polytopic.likelihood import _kernels
from polytopic.likelihood.em import known_words
from polytopic.likelihood.tokens import as_rows

_STEPS = 25
_ROWS_AT_ONCE = 512


def infer_shares(
    counts: sparse.csr_array,
    topics: np.ndarray,
    prior: np.ndarray,
    workers: Workers,
    token: float = 1.0,
    *,
    steps: int = _STEPS,
) -> np.ndarray:
    """Each row's expected shares (M × K), which depend on that row alone.

    Words that the topics never saw are left out, and a row without other words gets the mean of the prior.
    """
    known = known_words(topics)
    rows, (n_rows, n_topics) = as_rows(only_words(counts, known), token), (counts.shape[0], len(topics))
    by_word, shares = _kernels.table(int(known.sum()), n_topics), np.empty((n_rows, n_topics))
    by_word[:, :n_topics] = topics.T[known]

    def infer(first: int) -> None:
        chosen = np.arange(first, min(first + _ROWS_AT_ONCE, n_rows))
        held = _kernels.table(len(chosen), n_topics)
        _kernels.visit(rows, chosen, by_word, held, steps, _kernels.scratch_for(prior), by_word[:0])
        weights = held[:, :n_topics] + prior
        shares[chosen] = weights / weights.sum(axis=1, keepdims=True)

    workers.map(infer, range(0, n_rows, _ROWS_AT_ONCE))
    return shares
