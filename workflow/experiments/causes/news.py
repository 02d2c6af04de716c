"""The methods of the news table on a part of its corpus, scored in our way and in the talk's."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.causes.scoring import talks_perplexity
from experiments.corpora import read_corpora
from experiments.fit import timed_fit
from polytopic.metrics import diversity, perplexity, umass

_SAMPLERS = ("gibbs", "hdp")


def measure(
    inputs: list[Path], threads: int, *, every: int, test_every: int, longest: bool, methods: dict[str, Any], seed: int
) -> dict[str, Any]:
    """One document in `every` is kept for training, and one in `test_every` for scoring: any, or the `longest`.

    `overlap` is the probability that a topic has in common with the corpus's word frequencies, on average.
    """
    (corpus,) = read_corpora(inputs[0])
    corpus = corpus.thinned("train", every, by_length=longest).thinned("test", test_every, by_length=longest)
    train, test, rows = corpus.train, corpus.test, []
    sizes = {"n_documents": train.shape[0], "length": train.sum() / train.shape[0]}
    frequencies = train.sum(axis=0) / train.sum()
    for key, method in methods.items():
        for variant in method["variants"]:
            topics, _ = timed_fit(method["adapter"], train, threads, **variant, seed=seed)
            scores = {
                "perplexity": perplexity(topics, test, train, n_jobs=threads),
                "talks_perplexity": talks_perplexity(topics, test, is_sampled=key in _SAMPLERS),
                "coherence": umass(topics, train),
                "diversity": diversity(topics),
                "overlap": np.minimum(topics, frequencies).sum(axis=1).mean(),
            }
            rows.append({"method": key, "settings": variant, "found": len(topics)} | sizes | scores)
    return {"rows": rows}
