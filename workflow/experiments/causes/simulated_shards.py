"""SDM, DM and SDDM on documents from the talk's model, with more and more of them in each shard."""

from typing import Any

import numpy as np
from scipy import sparse

from experiments.causes.shards import compare
from experiments.corpora import Corpus
from polytopic.simulate.stream import simulate_stream


def measure(
    *, stream: dict[str, Any], sizes: list[int], n_test: int, length: int, seed: int, **settings: Any
) -> dict[str, Any]:
    """Every size has the same topics, and the same `n_test` held-out documents in each shard."""
    rng = np.random.default_rng(seed)
    model = simulate_stream(**stream, random_state=rng)
    shards = list(np.ndindex(model.held.shape[:2]))

    def drawn(part: str, size: int) -> dict[str, Any]:
        counts = sparse.vstack([model.documents(period, group, size, length, rng) for period, group in shards])
        times, groups = np.repeat(shards, size, axis=0).T
        return {part: counts, f"{part}_times": times, f"{part}_groups": groups}

    test = drawn("test", n_test)
    rows = [row for size in sizes for row in compare(Corpus(**drawn("train", size), **test), **settings)]
    return {"n_topics": len(model.popularity), "rows": rows}
