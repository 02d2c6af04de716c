"""CoSAC's news topics, refitted by likelihood. If that mends them, the cones were right and their vertices were not."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.corpora import read_corpora
from experiments.score import score
from polytopic.matching.sdm import SDM
from polytopic.topics.cosac import CoSAC


def measure(inputs: list[Path], threads: int, *, seed: int) -> dict[str, Any]:
    """With a single period, SDM has nothing to match, and only refines its local topics by EM."""
    (corpus,) = read_corpora(inputs[0])
    model = SDM(CoSAC(), refine=True, random_state=seed, n_jobs=threads)
    model.fit(corpus.train, times=np.zeros(corpus.train.shape[0], dtype=int))
    return {"rows": [score(model.components_, corpus, threads)]}
