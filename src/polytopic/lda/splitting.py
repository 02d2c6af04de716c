"""Very many topics, started by splitting fewer.

Past the directions that stand above the noise, the spectrum says little of where a topic lies, and its cost grows with
the cube of K. A topic of a coarser fit says more: its parts share its words out among themselves.
"""

import numpy as np

from polytopic.lda.em import SMOOTHING, Estimate, Priors, smoothed

_SCATTER = 0.12  # A Dirichlet parameter: at first, most of a word belongs to about one part in eight.
_LOOSE_PRIOR = 0.1  # Under a smaller α, a document keeps to the parts that it took at first, by chance.


def split_topics(coarse: Estimate, count: int, rng: np.random.Generator) -> tuple[np.ndarray, Priors]:
    """`count` topics of about one size, and the priors under which EM draws them apart.

    The sums of α and of η over the topics stay as they were in the `coarse` fit.
    """
    sizes, n_coarse = coarse.counts.sum(axis=1, dtype=np.float64), len(coarse.counts)
    n_parts = 1 + np.diff(np.round(np.cumsum([0, *sizes]) / sizes.sum() * (count - n_coarse))).astype(int)
    topics = np.repeat(smoothed(coarse.counts), n_parts, axis=0)
    topics *= rng.standard_gamma(_SCATTER, topics.shape, dtype=np.float32) + np.float32(1e-3)
    mean = coarse.prior.sum() / count
    priors = Priors(SMOOTHING * n_coarse / count, least=mean, greatest=mean, even=True, floor=_LOOSE_PRIOR)
    return topics / topics.sum(axis=1, keepdims=True), priors
