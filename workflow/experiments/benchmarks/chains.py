"""The sampler that `TopicModel` is measured against: the better of several chains, scored as it goes."""

from collections.abc import Callable, Iterator
from itertools import islice
from time import perf_counter
from typing import Any

import numpy as np
import tomotopy
from scipy import sparse
from threadpoolctl import threadpool_limits

from experiments.methods.gibbs import _add_documents, _topics, _train

Row = dict[str, Any]


def best_chain(
    counts: sparse.csr_array,
    score: Callable[[np.ndarray], Row],
    n_topics: int,
    seed: int,
    threads: int,
    *,
    etas: list[float],
    sweeps: list[int],
    judged_at: int,
) -> tuple[Row, list[Row]]:
    """The row of the η with the lowest perplexity at `judged_at` sweeps, and all rows. Only that chain goes further.

    tomotopy re-estimates α as it does by default. `sweeps` are the points at which a chain is scored.
    """
    chains = [_chain(counts, score, n_topics, seed, threads, eta, sweeps) for eta in etas]
    rows = [list(islice(chain, sweeps.index(judged_at) + 1)) for chain in chains]
    best = int(np.argmin([own[-1]["perplexity"] for own in rows]))
    judged = rows[best][-1]
    rows[best] += chains[best]
    return judged, [row | {"best": number == best} for number, own in enumerate(rows) for row in own]


def _chain(
    counts: sparse.csr_array,
    score: Callable[[np.ndarray], Row],
    n_topics: int,
    seed: int,
    threads: int,
    eta: float,
    sweeps: list[int],
) -> Iterator[Row]:
    """The clock runs only while the sampler does."""
    model, seconds = tomotopy.LDAModel(k=n_topics, eta=eta, seed=seed), 0.0
    _add_documents(model, counts)
    for done, total in zip([0, *sweeps], sweeps, strict=False):
        with threadpool_limits(threads):
            start = perf_counter()
            _train(model, total - done, threads)
            seconds += perf_counter() - start
        topics = _topics(model, range(n_topics), counts.shape[1])
        scores = score(topics / topics.sum(axis=1, keepdims=True))
        yield {"method": "gibbs", "seed": seed, "eta": eta, "sweeps": total, "seconds": seconds} | scores


def against(pairs: list[tuple[Row, Row]]) -> tuple[Row, Row]:
    """Our figures and the sampler's, each the worst over the pairs of our row and its row."""
    ours, theirs = (
        {key: max(row[key] for row in side) for key in ("seconds", "found", "perplexity")}
        | {key: min(row[key] for row in side) for key in ("npmi", "diversity")}
        for side in zip(*pairs, strict=True)
    )
    return ours | {
        "speed_up": min(rival["seconds"] / own["seconds"] for own, rival in pairs),
        "perplexity_to_rival": max(own["perplexity"] / rival["perplexity"] for own, rival in pairs),
        "npmi_over_rival": min(own["npmi"] - rival["npmi"] for own, rival in pairs),
        "diversity_over_rival": min(own["diversity"] - rival["diversity"] for own, rival in pairs),
    }, theirs
