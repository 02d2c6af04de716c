"""The fit step: run one method on stored corpora, and store its topics and timings."""

import json
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from polytopic._files import replacing
from polytopic.experiments.corpora import read_corpora
from polytopic.experiments.runs import provenance
from polytopic.simulate import simulate_lda


def warm_up(adapter: str, threads: int, **settings: Any) -> float:
    """Fit a toy corpus, so that imports, compilation and worker start-up stay out of later timings."""
    start = perf_counter()
    toy = simulate_lda(600, n_words=200, n_topics=4, length=50, random_state=0)
    timed_fit(adapter, toy.counts, threads, **settings | ({"n_topics": 4} if "n_topics" in settings else {}))
    return perf_counter() - start


def timed_fit(
    adapter: str, counts: sparse.csr_array, threads: int, **settings: Any
) -> tuple[np.ndarray, dict[str, float]]:
    """The topics, with rows that sum to 1, and the seconds spent loading and fitting."""
    load = resolve_name(adapter)
    with threadpool_limits(threads):
        start = perf_counter()
        fit = load(counts, threads=threads, **settings)
        loaded = perf_counter()
        weights = fit()
        done = perf_counter()
    weights = np.asarray(weights, dtype=np.float64)
    weights = weights[weights.sum(axis=1) > 0]
    timing = {"loading_seconds": loaded - start, "seconds": done - loaded}
    return weights / weights.sum(axis=1, keepdims=True), timing


def fit_sweep(
    corpora: Path, threads: int, *, adapter: str, told_k: bool, variants: list[dict[str, Any]], seed: int
) -> Iterator[tuple[np.ndarray, dict[str, Any]]]:
    """Fit each variant of a method's settings to each corpus of a sweep."""
    warm_up_seconds = None
    for point, corpus in enumerate(read_corpora(corpora)):
        told = {"n_topics": len(corpus.topics)} if told_k and corpus.topics is not None else {}
        for variant in variants:
            settings = told | variant | {"seed": seed}
            warm_up_seconds = warm_up_seconds or warm_up(adapter, threads, **settings)
            topics, timing = timed_fit(adapter, corpus.train, threads, **settings)
            yield topics, {"point": point, "settings": settings, "warm_up_seconds": warm_up_seconds} | timing


def store_fits(inputs: list[Path], output: Path, *, threads: int, **settings: Any) -> None:
    """Store the fits of a sweep, with the machine that timed them."""
    topics, rows = zip(*fit_sweep(inputs[0], threads, **settings), strict=True)
    record = json.dumps(provenance(threads) | {"rows": rows})
    with replacing(output) as scratch, scratch.open("wb") as file:
        np.savez(file, *topics, record=record)


def read_fits(path: Path) -> tuple[list[np.ndarray], dict[str, Any]]:
    """The topics and the record that `store_fits` wrote."""
    with np.load(path) as arrays:
        record = json.loads(arrays["record"].item())
        return [arrays[f"arr_{index}"] for index in range(len(record["rows"]))], record
