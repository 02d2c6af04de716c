"""A method that finds K against a tuned Gibbs sampler at that K, on real text."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.benchmarks.chains import Row, against, best_chain
from experiments.benchmarks.timing import median_fit
from experiments.corpora import read_corpora
from experiments.fit import timed_fit
from experiments.score import score
from polytopic.geometry.cloud import unit


def measure(
    inputs: list[Path],
    threads: int,
    *,
    methods: dict[str, dict],
    sampler: dict[str, Any],
    seeds: list[int],
    k_seeds: list[int],
    passes: list[int],
) -> dict[str, Any]:
    """The duel on each of `seeds`; K over `k_seeds` and resolutions; and a fit with each budget of `passes`.

    The last budget is set against the sampler's last sweep.
    """
    (corpus,), ((name, method),) = read_corpora(inputs[0]), methods.items()

    def scores(topics: np.ndarray) -> Row:
        return {key: value for key, value in score(topics, corpus, threads).items() if key != "top_words"}

    def changed(**changes: Any) -> dict[str, Any]:
        return method | {"variants": [method["variants"][0] | changes]}

    def timed(seed: int, **changes: Any) -> Row:
        topics, seconds = median_fit(changed(**changes), corpus.train, threads, seed, None)
        return {"method": name, "seed": seed, "seconds": seconds} | changes | scores(topics)

    def fitted(seed: int, **changes: Any) -> np.ndarray:
        return timed_fit(method["adapter"], corpus.train, threads, seed=seed, **changed(**changes)["variants"][0])[0]

    pairs, rows = [], []
    for seed in seeds:
        own = timed(seed)
        rival, chains = best_chain(corpus.train, scores, own["found"], seed, threads, **sampler)
        pairs.append((own, rival))
        rows += [own, *chains]
    settled = max((row for row in rows if row.get("best") and row["seed"] == seeds[0]), key=lambda row: row["sweeps"])
    rows += [timed(seeds[0], n_components=rows[0]["found"], max_passes=count, tol=0.0) for count in passes]

    fits, (ours, theirs) = [fitted(seed) for seed in k_seeds], against(pairs)
    found = np.array([len(topics) for topics in fits])
    ours |= {
        "k_spread": np.abs(found / np.median(found) - 1).max(),
        "nearest_pair": max(np.triu(unit(topics) @ unit(topics).T, 1).max() for topics in fits),
        "coarser": len(fitted(seeds[0], resolution=0.5)),
        "finer": len(fitted(seeds[0], resolution=2.0)),
        "patient_speed_up": settled["seconds"] / rows[-1]["seconds"],
        "patient_perplexity": rows[-1]["perplexity"] / settled["perplexity"],
    }
    words = score(fitted(seeds[0]), corpus, threads)["top_words"]
    return {"rows": rows, "figures": {name: ours, "gibbs": theirs}, "found": found, "top_words": words}
