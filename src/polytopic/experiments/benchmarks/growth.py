"""Time and memory at one corpus size and at ten times it."""

import tracemalloc
from typing import Any

from polytopic.experiments.benchmarks.timing import median_fit
from polytopic.experiments.datasets.simulated import lda


def measure(threads: int, *, methods: dict[str, dict], simulation: dict[str, Any], seed: int) -> dict[str, Any]:
    """Memory is the peak that NumPy and Numba allocate during a fit, in a pass apart from the timed ones."""
    rows = []
    for size in (simulation["n_documents"], 10 * simulation["n_documents"]):
        counts = lda(**simulation | {"n_documents": size}, seed=seed).train
        input_bytes = counts.data.nbytes + counts.indices.nbytes + counts.indptr.nbytes
        for name, method in methods.items():
            _, seconds = median_fit(method, counts, threads, seed, simulation["n_topics"])
            tracemalloc.start()
            median_fit(method, counts, threads, seed, simulation["n_topics"])
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            rows.append({"method": name, "n_documents": size, "seconds": seconds, "memory": peak / input_bytes})

    figures = {}
    for name in methods:
        small, large = (row for row in rows if row["method"] == name)
        figures[name] = {
            "time_ratio": large["seconds"] / small["seconds"],
            "memory": max(small["memory"], large["memory"]),
        }
    return {"rows": rows, "figures": figures}
