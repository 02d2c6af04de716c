"""The last passes of EM, over all the documents of a corpus whose topics were found in a sample."""

from dataclasses import replace
from functools import partial
from operator import attrgetter

import numpy as np

from polytopic.batches import Batch
from polytopic.geometry.rows import with_width
from polytopic.lda.attribution import Attribution
from polytopic.lda.em import smoothed, spread_prior
from polytopic.lda.emphasis import LOOSENING, weighted, word_weights
from polytopic.lda.sampling import Sample, blocks_of
from polytopic.lda.tokens import as_rows, shrink_giants
from polytopic.lda.topics import Topics

_PASSES = 2
_LEAP = 4  # The greatest factor by which a lengthened step changes a chance.
_STEPS = 12  # For each document, from the prior.


def close_on_all(sample: Sample, topics: Topics, memory: np.ndarray | float = 0.0, passes: int = _PASSES) -> Topics:
    """The topics after passes in which each document starts afresh from the prior.

    The sample has settled the sum of α. What it lacks is the evidence for each topic's rarer words. `memory` has the
    topics' word counts in other documents.
    """
    components, prior, emphasis = topics.components, topics.prior, topics.emphasis
    weights = word_weights(components, prior, emphasis) if emphasis else np.ones(topics.n_words, dtype=np.float32)
    for number in range(1, passes + 1):
        heard = (components * weights / (components @ weights)[:, np.newaxis]).astype(np.float32)
        expect = partial(_expected_counts, heard, prior * LOOSENING**emphasis, weights, topics.token)
        label = f"Learning from every document, pass {number} of {passes}"
        counts = memory + sample.corpus.total(expect, label) / weights
        moved, prior = smoothed(counts), spread_prior(prior.sum(), counts.sum(axis=1, dtype=np.float64))
        components = moved if number == passes else _beyond(components, moved)
    return replace(topics, components=components, prior=prior)


def _beyond(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """A step of EM goes only about half of the way that is left, so it is doubled (Salakhutdinov and Roweis 2003)."""
    topics = after * np.clip(after / before, 1 / _LEAP, _LEAP)
    return topics / topics.sum(axis=1, keepdims=True)


def _expected_counts(
    topics: np.ndarray, prior: np.ndarray, weights: np.ndarray, token: float, batch: Batch
) -> np.ndarray:
    """The E step: how often each word of a batch is expected to have come from each topic."""
    total, attribution = np.zeros(topics.shape), Attribution(topics, prior)
    for block in filter(attrgetter("nnz"), blocks_of(batch)):
        rows, _ = shrink_giants(as_rows(with_width(block, topics.shape[1]), token))
        total += attribution.counts(weighted(rows, weights), _STEPS)
    return total
