"""scikit-learn's topic models, and the floor that any topic model must beat."""

import math
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF, LatentDirichletAllocation

from experiments.methods import Fit


def online_lda(
    counts: sparse.csr_array,
    *,
    seed: int,
    threads: int,
    n_topics: int,
    visits: int,
    max_passes: int,
    **settings: Any,
) -> Fit:
    """Online variational LDA, for as many passes as it takes to visit `visits` documents."""
    passes = min(max_passes, math.ceil(visits / counts.shape[0]))
    model = LatentDirichletAllocation(
        n_topics, learning_method="online", max_iter=passes, n_jobs=threads, random_state=seed, **settings
    )
    matrix = counts.astype(np.float64)
    return lambda: model.fit(matrix).components_


def nmf(counts: sparse.csr_array, *, seed: int, threads: int, n_topics: int, **settings: Any) -> Fit:
    """Non-negative matrix factorisation of the counts; its threads are BLAS's."""
    model, matrix = NMF(n_topics, random_state=seed, **settings), counts.astype(np.float32)
    return lambda: model.fit(matrix).components_


def word_frequencies(counts: sparse.csr_array, *, seed: int, threads: int) -> Fit:
    """One topic: the corpus's word frequencies."""
    return lambda: counts.sum(axis=0)[np.newaxis]
