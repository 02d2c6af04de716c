"""Euclidean measures: from topics to the true topics, and from documents to the polytope."""

from typing import Any

import numpy as np
import scipy

from polytopic._checks.counts import as_counts, as_topics
from polytopic._runtime.threads import Workers
from polytopic.geometry.projection import project


def minimum_matching_distance(topics: Any, truth: Any) -> float:
    """Compute the distance between two sets of topics.

    A duplicated topic does not increase the distance, so report the number of topics beside it.

    Parameters
    ----------
    topics : array-like of shape (n_topics, n_words)
        Each topic's word probabilities.
    truth : array-like of shape (n_true_topics, n_words)
        The topics to compare with. Their number and order may differ.

    Returns
    -------
    float
        The greatest Euclidean distance from any topic, in either set, to the nearest topic in the other set.

    Examples
    --------
    >>> minimum_matching_distance([[1, 0], [0, 1]], [[0, 1], [1, 0]])
    0.0
    """
    truth = as_topics(truth)
    distances = scipy.spatial.distance.cdist(as_topics(topics, truth.shape[1]), truth)
    return float(max(distances.min(axis=0).max(), distances.min(axis=1).max()))


def geometric_loss(topics: Any, X: Any, *, n_jobs: int | None = None) -> float:
    """Compute how far the documents lie outside the polytope whose vertices are the topics.

    Parameters
    ----------
    topics : array-like of shape (n_topics, n_words)
        Each topic's word probabilities.
    X : array-like or sparse matrix of shape (n_documents, n_words)
        Word counts.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Returns
    -------
    float
        The sum of the squared distances from each document's word frequencies to the polytope, weighted by the
        documents' lengths. In the talk's notation this is Σ N_m · dist²(w̄_m, Conv(β)).
    """
    counts = as_counts(X)
    with Workers(n_jobs) as workers:
        _, squared = project(counts, as_topics(topics, counts.shape[1]), workers)
        return float(counts.sum(axis=1, dtype=np.float64) @ squared)
