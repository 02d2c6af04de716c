"""A streaming method against a tuned Gibbs sampler that sees all the periods pooled, at the K that it ends with."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from experiments.benchmarks.chains import Row, against, best_chain
from experiments.benchmarks.timing import repeated
from experiments.corpora import read_corpora
from experiments.fit import timed_stream
from experiments.score import score_over_time


def measure(
    inputs: list[Path], threads: int, *, methods: dict[str, dict], sampler: dict[str, Any], seeds: list[int]
) -> dict[str, Any]:
    (corpus,), ((name, method),) = read_corpora(inputs[0]), methods.items()

    def pooled(topics: np.ndarray) -> Row:
        return score_over_time(lambda _: topics, corpus, threads)

    pairs, rows = [], []
    for seed in seeds:
        topics_at, seconds = repeated(
            partial(timed_stream, method, corpus, threads, **method["variants"][0], seed=seed)
        )
        own: Row = {"method": name, "seed": seed, "seconds": seconds} | score_over_time(topics_at, corpus, threads)
        rival, chains = best_chain(corpus.train, pooled, own["found"], seed, threads, **sampler)
        pairs.append((own, rival))
        rows += [own, *chains]
    return {"rows": rows, "figures": dict(zip((name, "gibbs"), against(pairs), strict=True))}
