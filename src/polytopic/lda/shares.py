"""Each document's shares of topics that are held still, and how well they predict its words."""

import numpy as np
import scipy
from scipy import sparse

from polytopic._checks.counts import only_words
from polytopic._runtime.threads import Workers
from polytopic.lda import _kernels
from polytopic.lda.em import known_words
from polytopic.lda.emphasis import weighted, word_weights
from polytopic.lda.tokens import as_matrix, as_rows

_STEPS, _HURRIED_STEPS, _STEPS_FROM_A_GUESS = 25, 8, 2
_ROWS_AT_ONCE = 512


def infer_shares(
    counts: sparse.csr_array,
    topics: np.ndarray,
    prior: np.ndarray,
    workers: Workers,
    token: float = 1.0,
    *,
    emphasis: float = 0.0,
) -> np.ndarray:
    """Each row's expected shares (M × K), which depend on that row alone.

    Words that the topics never saw are left out, and a row without other words gets the mean of the prior.

    A long row among many topics takes a few extrapolated steps in place of the usual ones.

    With `emphasis`, words are weighted, and a row starts from the chance that each topic alone wrote it. From the
    prior, a short document's first few votes would decide it.
    """
    known = known_words(topics)
    rows, (n_rows, n_topics) = as_rows(only_words(counts, known), token), (counts.shape[0], len(topics))
    by_word, shares = _kernels.table(int(known.sum()), n_topics), np.empty((n_rows, n_topics))
    by_word[:, :n_topics] = topics.T[known]
    steps = _STEPS, _HURRIED_STEPS
    if emphasis:
        rows = weighted(rows, word_weights(topics[:, known], prior, emphasis))
        matrix, logs = as_matrix(rows, len(by_word)), np.log(np.maximum(by_word[:, :n_topics], 1e-30))
        steps = round(_STEPS ** (1 - emphasis) * _STEPS_FROM_A_GUESS**emphasis), 0

    def infer(first: int) -> None:
        chosen = np.arange(first, min(first + _ROWS_AT_ONCE, n_rows))
        held = _kernels.table(len(chosen), n_topics)
        if emphasis:
            block = matrix[first : first + _ROWS_AT_ONCE]
            chances = scipy.special.softmax(block @ logs + np.log(prior), axis=1)
            held[:, :n_topics] = emphasis * block.sum(axis=1)[:, np.newaxis] * chances
        _kernels.visit(rows, chosen, by_word, held, steps, prior, by_word[:0])
        weights = held[:, :n_topics] + prior
        shares[chosen] = weights / weights.sum(axis=1, keepdims=True)

    workers.map(infer, range(0, n_rows, _ROWS_AT_ONCE))
    return shares


def log_likelihood(counts: sparse.csr_array, topics: np.ndarray, shares: np.ndarray) -> float:
    """Σ count · log p(word), where each row draws its words from `topics` in its `shares`."""
    by_word, entries, total = np.ascontiguousarray(topics.T), counts.tocoo(), 0.0
    for first in range(0, counts.nnz, step := 16 * _ROWS_AT_ONCE):
        part = slice(first, first + step)
        total += entries.data[part] @ np.log(
            np.einsum("ek,ek->e", shares[entries.row[part]], by_word[entries.col[part]])
        )
    return float(total)
