"""In short documents, let the words that tell topics apart outweigh the others.

LDA gives every token one vote. Among five words, "how", "file" and "error" then outvote the one that names the
subject, and topics form about such words. In a long document their votes cancel, and nothing needs to be done.
"""

from typing import Any

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.lda._kernels import Rows
from polytopic.lda.em import USUAL_PRIORS, Estimate, Priors, refine, spread_prior

_SHORT, _LONG = 40, 80  # In tokens.
_SPARSE, _DENSE = 0.1, 0.2
_LEAST_INFORMATION = 1e-3
_SMOOTHED_PART, _PRIOR_PART = 0.2, 0.5
LOOSENING = 10


def emphasis_for(lengths: np.ndarray, density: float) -> float:
    """1 where the documents' geometric mean length is up to 40 tokens, falling steadily to 0 at 80.

    `density` is the part of the vocabulary that a mean document holds. One that holds a fifth of it is not short.
    """
    shortness = np.interp(np.log(lengths).mean(), np.log([_SHORT, _LONG]), [1, 0])
    return float(shortness * np.interp(density, [_SPARSE, _DENSE], [1, 0]))


def priors_for(emphasis: float, lengths: np.ndarray, n_topics: int, n_words: int) -> Priors:
    """Priors that do not outweigh the data, as the usual ones do when short documents are cut into many topics.

    α adds at most a half to a mean document's tokens, at any length. At full emphasis, η adds at most a fifth to a mean
    topic's, and α is kept ten times above its usual floor, or a few words could never leave their first topic.
    """
    smoothing = _SMOOTHED_PART * lengths.sum(dtype=np.float64) / (n_topics * n_words)
    greatest = _PRIOR_PART * lengths.mean(dtype=np.float64) / n_topics
    return Priors(
        smoothing=USUAL_PRIORS.smoothing * min(1, smoothing / USUAL_PRIORS.smoothing) ** emphasis,
        least=USUAL_PRIORS.least * LOOSENING**emphasis,
        greatest=min(USUAL_PRIORS.greatest, greatest),
    )


def word_weights(topics: np.ndarray, sizes: np.ndarray, emphasis: float) -> np.ndarray:
    """What each word says of the topic, KL(p(topic | word) ‖ p(topic)), to the power `emphasis`.

    `sizes` are in proportion to p(topic). The mean token weighs 1.
    """
    shares = sizes / sizes.sum(dtype=np.float64)
    frequencies = shares @ topics
    lifts = np.maximum(topics / np.maximum(frequencies, 1e-300), 1e-300)
    weights = np.maximum(shares @ (lifts * np.log(lifts)), _LEAST_INFORMATION) ** emphasis
    return (weights * (frequencies.sum() / (weights @ frequencies))).astype(np.float32)


def weighted(rows: Rows, weights: np.ndarray) -> Rows:
    """Each count times its word's weight."""
    indptr, columns, values = rows
    return indptr, columns, values * weights[columns]


def refine_with_emphasis(
    rows: Rows,
    documents: np.ndarray,
    topics: np.ndarray,
    sizes: np.ndarray,
    *,
    workers: Workers,
    emphasis: float,
    memory: np.ndarray | None = None,
    **settings: Any,
) -> Estimate:
    """`refine` on words weighted by `topics` of these `sizes`. The estimate is of the words as they were written."""
    if not emphasis:
        return refine(rows, documents, topics, workers, memory=memory, **settings)
    weights = word_weights(topics, sizes, emphasis)
    start = topics * weights / (topics @ weights)[:, np.newaxis]
    memory = None if memory is None else memory * weights
    estimate = refine(weighted(rows, weights), documents, start, workers, memory=memory, **settings)
    counts = estimate.counts / weights
    strength = estimate.prior.sum() / LOOSENING**emphasis  # Only EM needed the looser prior.
    return Estimate(counts, spread_prior(strength, counts.sum(axis=1, dtype=np.float64)), estimate.documents)
