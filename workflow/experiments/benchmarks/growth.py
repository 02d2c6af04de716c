"""Time and memory at one corpus size and at ten times it."""

from typing import Any

from experiments.benchmarks.timing import median_fit, memory_of_fit
from experiments.datasets.simulated import lda


def measure(threads: int, *, methods: dict[str, dict], simulation: dict[str, Any], seed: int) -> dict[str, Any]:
    rows = []
    for size in (simulation["n_documents"], 10 * simulation["n_documents"]):
        counts = lda(**simulation | {"n_documents": size}, seed=seed).train
        for name, method in methods.items():
            _, seconds = median_fit(method, counts, threads, seed, simulation["n_topics"])
            memory = memory_of_fit(method, counts, threads, seed, simulation["n_topics"])
            rows.append({"method": name, "n_documents": size, "seconds": seconds, "memory": memory})

    figures = {}
    for name in methods:
        small, large = (row for row in rows if row["method"] == name)
        figures[name] = {
            "time_ratio": large["seconds"] / small["seconds"],
            "memory": max(small["memory"], large["memory"]),
        }
    return {"rows": rows, "figures": figures}
