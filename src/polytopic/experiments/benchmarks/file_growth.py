"""The command line's time and memory on a file of short documents, and on one a tenth as long."""

import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from polytopic.experiments.benchmarks.commands import run_fit
from polytopic.experiments.datasets.simulated import as_texts
from polytopic.simulate import simulate_lda


def measure(threads: int, *, simulation: dict[str, Any], repeats: int, seed: int) -> dict[str, Any]:
    """The documents are simulated, and their words are three syllables each."""
    sizes = {key: value for key, value in simulation.items() if key != "n_test"}
    texts = as_texts(simulate_lda(**sizes, random_state=seed).counts, seed)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for size, count in ((100, 1), (len(texts) // 10, repeats), (len(texts), repeats)):  # The first compiles.
            pd.DataFrame({"text": texts[:size]}).to_csv(table := Path(folder, "short.csv"), index_label="id")
            rows.append({"n_documents": size} | run_fit(table, threads, count))
    _, small, large = rows
    figures = {key: large[key] for key in ("seconds", "gigabytes", "found")}
    data = (
        f"`polytopic fit` on a CSV file of {len(texts):,} simulated documents of {sizes['length']} words, with "
        f"K = {sizes['n_topics']} and V = {sizes['n_words']:,}"
    )
    figures["time_ratio"] = large["seconds"] / small["seconds"]
    return {"rows": [small, large], "figures": {"topic_model": figures}, "data": data}
