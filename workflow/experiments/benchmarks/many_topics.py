"""What very many topics cost beside a usual number, and whether they are as good as a Gibbs sampler's."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.benchmarks.chains import Row, against, best_chain
from experiments.benchmarks.timing import median_fit
from experiments.corpora import read_corpora
from experiments.score import score
from polytopic.lda.pruning import merging


def measure(
    inputs: list[Path],
    threads: int,
    *,
    methods: dict[str, dict],
    n_documents: int,
    few: int,
    many: int,
    chain: dict[str, Any],
    seed: int,
) -> dict[str, Any]:
    """On `n_documents` drawn from the corpus."""
    (corpus,), ((name, method),) = read_corpora(inputs[0]), methods.items()
    counts = corpus.train[np.sort(np.random.default_rng(seed).permutation(corpus.train.shape[0])[:n_documents])]

    def scores(topics: np.ndarray) -> Row:
        found = {key: value for key, value in score(topics, corpus, threads).items() if key != "top_words"}
        return found | {"distinct": len(merging(topics))}

    def timed(n_topics: int) -> tuple[np.ndarray, float]:
        told = method | {"variants": [method["variants"][0] | {"n_components": n_topics}]}
        return median_fit(told, counts, threads, seed, None)

    (_, few_seconds), (topics, seconds) = timed(few), timed(many)
    growth = {"many_to_few": seconds / few_seconds}
    own = {"method": name, "seconds": seconds} | scores(topics)
    rival, rows = best_chain(counts, scores, many, seed, threads, **chain)
    ours, theirs = against([(own, rival)])
    data = (
        f"{many:,} topics, and {few:,} for comparison, on {counts.shape[0]:,} documents of the corpus. Rival: LDA "
        f"Gibbs, {chain['judged_at']} sweeps at the same K, with α learnt and η = {rival['eta']}"
    )
    figures = {name: ours | growth | {"distinct": own["distinct"]}, "gibbs": theirs | {"distinct": rival["distinct"]}}
    return {"rows": [own, *rows], "figures": figures, "data": data}
