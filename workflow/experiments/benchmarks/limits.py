"""How near `TopicModel`'s two hot kernels come to one core's measured limits."""

from collections.abc import Callable
from pathlib import Path
from timeit import repeat
from typing import Any

import numpy as np

from experiments.corpora import read_corpora
from polytopic._runtime.threads import Workers
from polytopic.geometry._kernels import PANEL_WIDTH
from polytopic.geometry.balancing import BalancedCounts
from polytopic.lda import _kernels
from polytopic.lda.estimator import TopicModel
from polytopic.lda.tokens import as_rows

# For each entry of the counts and each column of a table.
_EM_OPERATIONS, _GRAM_OPERATIONS = 11, 4
_BYTES = 12  # Both read a float of one table, and add to a float of another.
_PAST_ANY_CACHE = 1 << 26


def measure(inputs: list[Path], *, seed: int) -> dict[str, Any]:
    """The arithmetic limit is BLAS's, in single precision. A memory limit is that of adding one array to another."""
    (corpus,) = read_corpora(inputs[0])
    model = TopicModel(random_state=seed).fit(corpus.train)
    rows, (n_documents, n_words), n_topics = as_rows(corpus.train), corpus.train.shape, model.n_components_
    topics, tally = _kernels.table(n_words, n_topics), _kernels.table(n_words, n_topics)
    topics[:, :n_topics] = model.components_.T
    documents, held = np.arange(n_documents), _kernels.table(n_documents, n_topics)
    prior, square = model.doc_topic_prior_, np.ones((1536, 1536), dtype=np.float32)

    with Workers(1) as workers:
        matrix = BalancedCounts(rows, documents, n_words, workers)
        panel = np.ones((PANEL_WIDTH, matrix.shape[1]), dtype=np.float32)
        em_seconds = _least(lambda: _kernels.visit(rows, documents, topics, held, (1, 0), prior, tally))
        gram_seconds = _least(lambda: matrix.gram_times(panel))
        gigaflops = 2 * len(square) ** 3 / _least(lambda: square @ square) / 1e9
    figures: dict[str, float] = {"gigaflops": gigaflops, "memory_rate": _adding_rate(_PAST_ANY_CACHE)}
    for name, operations, cells, size, seconds in (
        ("em", _EM_OPERATIONS, corpus.train.nnz * topics.shape[1], topics.size, em_seconds),
        ("gram", _GRAM_OPERATIONS, corpus.train[:, matrix.words].nnz * PANEL_WIDTH, panel.size, gram_seconds),
    ):
        rate = cells / seconds / 1e9
        figures |= {
            f"{name}_arithmetic": operations * rate / gigaflops,
            f"{name}_rate": _BYTES * rate,
            f"{name}_cache": _BYTES * rate / _adding_rate(size),
        }
    return {"rows": [figures], "figures": {"topic_model": figures}}


def _least(work: Callable[[], Any], number: int = 1) -> float:
    return min(repeat(work, number=number, repeat=7)) / number


def _adding_rate(size: int) -> float:
    """GB/s, in order, for arrays of `size` floats."""
    total, term = (_kernels.table(size // _kernels.LANES, _kernels.LANES) for _ in range(2))
    term += 1
    return _BYTES * size / _least(lambda: np.add(total, term, out=total), max(1, _PAST_ANY_CACHE // size)) / 1e9
