"""Our methods and a rival on the same corpus."""

from pathlib import Path
from typing import Any

from experiments.benchmarks.timing import median_fit
from experiments.corpora import read_corpora
from experiments.datasets.simulated import lda
from experiments.score import score


def measure(
    inputs: list[Path],
    threads: int,
    *,
    methods: dict[str, dict],
    rival: str,
    seeds: list[int],
    simulation: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """Each method's worst figure over the seeds. On real text, K is what the first method finds."""
    rows: list[dict[str, Any]] = []
    for seed in seeds:
        corpus = lda(**simulation, seed=seed) if simulation else next(read_corpora(inputs[0]))
        n_topics = None if corpus.topics is None else len(corpus.topics)
        for name, method in methods.items():
            topics, seconds = median_fit(method, corpus.train, threads, seed, n_topics)
            n_topics = n_topics or len(topics)
            scores = {key: value for key, value in score(topics, corpus, threads).items() if key != "top_words"}
            rows.append({"method": name, "seed": seed, "n_topics": n_topics, "seconds": seconds} | scores)

    rivals, figures = [row for row in rows if row["method"] == rival], {}
    for name in methods:
        own = [row for row in rows if row["method"] == name]
        figures[name] = {key: max(row[key] for row in own) for key in ("seconds", "perplexity")}
        if simulation:
            figures[name]["distance"] = max(row["distance"] for row in own)
        if not methods[name]["told_k"]:
            errors = {"k_error": max(abs(row["found"] - row["n_topics"]) for row in own)}
            figures[name] |= errors if simulation else {"found": own[0]["found"]}
        if name != rival:
            pairs = zip(own, rivals, strict=True)
            figures[name]["speed_up"] = min(theirs["seconds"] / ours["seconds"] for ours, theirs in pairs)
    return {"rows": rows, "figures": figures}
