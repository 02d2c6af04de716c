"""Time, memory and accuracy on one large simulated corpus."""

import tracemalloc
from typing import Any

from polytopic.experiments.benchmarks.timing import median_fit
from polytopic.experiments.datasets.simulated import lda
from polytopic.experiments.fit import timed_fit
from polytopic.experiments.score import score


def measure(threads: int, *, methods: dict[str, dict], simulation: dict[str, Any], seed: int) -> dict[str, Any]:
    """Memory is the peak that NumPy and Numba allocate during a fit, in a pass apart from the timed ones."""
    corpus, ((name, method),) = lda(**simulation, seed=seed), methods.items()
    counts = corpus.train
    topics, seconds = median_fit(method, counts, threads, seed, None)
    tracemalloc.start()
    timed_fit(method["adapter"], counts, threads, seed=seed, **method["variants"][0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row = score(topics, corpus, threads) | {
        "seconds": seconds,
        "memory": peak / (counts.data.nbytes + counts.indices.nbytes + counts.indptr.nbytes),
    }
    return {"rows": [row], "figures": {name: {key: row[key] for key in ("seconds", "memory", "found", "distance")}}}
