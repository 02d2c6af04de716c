"""SDM, DM and SDDM."""

from typing import Any

import numpy as np
from scipy import sparse

from experiments.methods import DatedFit
from polytopic.lda.estimator import TopicModel
from polytopic.matching.dm import DM
from polytopic.matching.sddm import SDDM
from polytopic.matching.sdm import SDM
from polytopic.simulate.lda import simulate_lda

ESTIMATORS = {"SDM": SDM, "DM": DM, "SDDM": SDDM}


def matched(
    counts: sparse.csr_array,
    *,
    times: np.ndarray,
    groups: np.ndarray,
    seed: int,
    threads: int,
    estimator: str,
    **settings: Any,
) -> DatedFit:
    model = ESTIMATORS[estimator](random_state=seed, n_jobs=threads, **settings)
    warm_up(model)
    return lambda: model.fit(counts, times=times, groups=groups).topics_at


def refined(counts: sparse.csr_array, **settings: Any) -> DatedFit:
    """With `TopicModel` for the local fits, which turns the refinement on."""
    return matched(counts, local=TopicModel(), **settings)


def warm_up(model: Any) -> None:
    """Load the kernels wherever the model's local fits run."""
    labels = np.arange(1600)
    toy = simulate_lda(len(labels), n_words=200, n_topics=4, length=50, random_state=0)
    model.fit(toy.counts, times=labels % 2, groups=labels // 2 % 4)
