"""The last passes of EM, over all the documents of a corpus whose topics were found in a sample."""

from functools import partial

import numpy as np
from scipy import sparse

from polytopic._checks.sources import with_width
from polytopic.lda.attribution import Attribution
from polytopic.lda.em import smoothed, spread_prior
from polytopic.lda.emphasis import LOOSENING, weighted, word_weights
from polytopic.lda.passes import Corpus
from polytopic.lda.tokens import as_rows, shrink_giants

_PASSES = 2
_LEAP = 4  # The greatest factor by which a lengthened step changes a chance.
_LENGTHS, _STEPS = (100, 500), (8, 12)  # From the prior, a longer document needs more steps.


def close_on_all(
    corpus: Corpus, topics: np.ndarray, prior: np.ndarray, token: float, emphasis: float
) -> tuple[np.ndarray, np.ndarray]:
    """The topics (K × V) and the prior α, after passes in which each document starts afresh from that prior.

    The sample has settled the sum of α. What it lacks is the evidence for each topic's rarer words.
    """
    steps = round(np.interp(corpus.size.totals.sum() / token / corpus.size.documents, _LENGTHS, _STEPS))
    weights = word_weights(topics, prior, emphasis) if emphasis else np.ones(topics.shape[1], dtype=np.float32)
    for number in range(1, _PASSES + 1):
        heard = (topics * weights / (topics @ weights)[:, np.newaxis]).astype(np.float32)
        expect = partial(_expected_counts, heard, prior * LOOSENING**emphasis, weights, token, steps)
        counts = corpus.total(expect, f"Learning from every document, pass {number} of {_PASSES}") / weights
        moved, prior = smoothed(counts), spread_prior(prior.sum(), counts.sum(axis=1, dtype=np.float64))
        topics = moved if number == _PASSES else _beyond(topics, moved)
    return topics, prior


def _beyond(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """A step of EM goes only about half of the way that is left, so it is doubled (Salakhutdinov and Roweis 2003)."""
    topics = after * np.clip(after / before, 1 / _LEAP, _LEAP)
    return topics / topics.sum(axis=1, keepdims=True)


def _expected_counts(
    topics: np.ndarray, prior: np.ndarray, weights: np.ndarray, token: float, steps: int, block: sparse.csr_array
) -> np.ndarray:
    """The E step: how often each word of a block is expected to have come from each topic."""
    if not block.nnz:
        return np.zeros(topics.shape)
    rows, _ = shrink_giants(as_rows(with_width(block, topics.shape[1]), token))
    return Attribution(topics, prior).counts(weighted(rows, weights), steps).astype(np.float64)
