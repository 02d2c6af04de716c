"""Streaming methods and a rival on the same dated corpus."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from experiments.benchmarks.timing import repeated
from experiments.corpora import read_corpora
from experiments.fit import timed_stream
from experiments.score import score_over_time


def measure(inputs: list[Path], threads: int, *, methods: dict[str, dict], rival: str, seeds: list[int]) -> dict:
    """Each method's worst figure over the seeds, against the rival and against the first method.

    A rival whose settings give no K is told the K that the first method ends with.
    """
    (corpus,) = read_corpora(inputs[0])
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in methods}
    first = next(iter(methods))
    for seed in seeds:
        for name, method in methods.items():
            told = {"n_topics": rows[first][-1]["found"]} if method["told_k"] else {}
            settings = told | method["variants"][0] | {"seed": seed}
            topics_at, seconds = repeated(partial(timed_stream, method, corpus, threads, **settings))
            rows[name].append(
                {"method": name, "seed": seed, "seconds": seconds} | score_over_time(topics_at, corpus, threads)
            )

    def worst_ratio(key: str, name: str, other: str) -> float:
        return np.max([ours[key] / theirs[key] for ours, theirs in zip(rows[name], rows[other], strict=True)])

    figures = {}
    for name, own in rows.items():
        figures[name] = {key: max(row[key] for row in own) for key in ("seconds", "perplexity", "found")}
        if name == first:
            figures[name]["speed_up"] = 1 / worst_ratio("seconds", name, rival)
            figures[name]["perplexity_to_rival"] = worst_ratio("perplexity", name, rival)
        elif name != rival:
            figures[name] |= {f"{key}_to_first": worst_ratio(key, name, first) for key in ("seconds", "perplexity")}
    return {"rows": [row for own in rows.values() for row in own], "figures": figures}
