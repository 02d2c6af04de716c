"""Time, memory and accuracy on one large simulated corpus."""

from typing import Any

from experiments.benchmarks.timing import median_fit, memory_of_fit
from experiments.datasets.simulated import lda
from experiments.score import score


def measure(threads: int, *, methods: dict[str, dict], simulation: dict[str, Any], seed: int) -> dict[str, Any]:
    corpus, ((name, method),) = lda(**simulation, seed=seed), methods.items()
    topics, seconds = median_fit(method, corpus.train, threads, seed, None)
    memory = memory_of_fit(method, corpus.train, threads, seed, None)
    row = score(topics, corpus, threads) | {"seconds": seconds, "memory": memory}
    figures = {key: row[key] for key in ("seconds", "memory", "found", "distance")}
    return {"rows": [row], "figures": {name: figures | {"k_error": abs(row["found"] - simulation["n_topics"])}}}
