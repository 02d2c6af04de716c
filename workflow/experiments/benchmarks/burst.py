"""The talk's stream: one large batch of very short documents after another."""

from typing import Any

import numpy as np

from experiments.benchmarks.planted import share_found
from experiments.meters import timed
from experiments.methods.matched import warm_up
from polytopic.matching.sdm import SDM
from polytopic.simulate.stream import simulate_stream
from polytopic.topics.recover_kl import RecoverKL


def measure(threads: int, *, stream: dict[str, Any], n_documents: int, length: int, seeds: list[int]) -> dict[str, Any]:
    """The slowest `partial_fit`, and the least share of a batch's planted topics that the model then holds."""
    rows = []
    warm_up(SDM(RecoverKL(), n_jobs=threads))  # The local estimator that SDM takes for such batches.
    for seed in seeds:
        rng, model = np.random.default_rng(seed), SDM(n_jobs=threads)
        truth = simulate_stream(**stream, random_state=rng)
        for period in range(stream["n_periods"]):
            batch = truth.documents(period, 0, n_documents, length, rng)
            _, seconds = timed(model.partial_fit, batch)
            planted, so_far = truth.topics(period)[truth.held[period, 0]], truth.held[: period + 1].any(axis=(0, 1))
            outcome = {
                "planted": share_found(model.components_, planted),
                "k_error": model.n_components_ - so_far.sum(),
            }
            rows.append({"seed": seed, "period": period, "seconds": seconds, "n_topics": len(planted)} | outcome)
    figures = {
        "seconds": max(row["seconds"] for row in rows),
        "planted": min(row["planted"] for row in rows),
        "k_error": max(abs(row["k_error"]) for row in rows),
    }
    data = f"Simulated stream: batches of {n_documents:,} documents of {length} tokens, V = {stream['n_words']:,}"
    return {"rows": rows, "figures": {"sdm": figures}, "data": data}
