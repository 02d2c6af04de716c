"""The fit step: run one method on stored corpora, and store its topics and timings."""

import json
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from experiments.corpora import Corpus, read_corpora
from experiments.methods import TopicsAt
from experiments.recipes import resolve
from experiments.runs import provenance
from polytopic._runtime.files import replacing
from polytopic.simulate import simulate_lda

Timing = dict[str, float]


def warm_up(adapter: str, threads: int, **settings: Any) -> float:
    """Fit a toy corpus, so that imports, compilation and worker start-up stay out of later timings."""
    start = perf_counter()
    toy = simulate_lda(600, n_words=200, n_topics=4, length=50, random_state=0)
    few = dict.fromkeys(settings.keys() & {"n_topics", "n_components"}, 4)
    timed_fit(adapter, toy.counts, threads, **settings | few)
    return perf_counter() - start


def timed_fit(adapter: str, counts: sparse.csr_array, threads: int, **settings: Any) -> tuple[np.ndarray, Timing]:
    """The topics, with rows that sum to 1, and the seconds spent loading and fitting."""
    fitted, timing = _timed(adapter, counts, threads, settings)
    weights = np.asarray(fitted, dtype=np.float64)
    weights = weights[weights.sum(axis=1) > 0]
    return weights / weights.sum(axis=1, keepdims=True), timing


def timed_stream(method: dict[str, Any], corpus: Corpus, threads: int, **settings: Any) -> tuple[TopicsAt, Timing]:
    """The topics by period, and the seconds spent. A method that is not `dated` sees the documents pooled."""
    if method["dated"]:
        labels = {"times": corpus.train_times, "groups": corpus.train_groups}
        return _timed(method["adapter"], corpus.train, threads, labels | settings)
    topics, timing = timed_fit(method["adapter"], corpus.train, threads, **settings)
    return lambda _: topics, timing


def _timed(adapter: str, counts: sparse.csr_array, threads: int, settings: dict[str, Any]) -> tuple[Any, Timing]:
    load = resolve(adapter)
    with threadpool_limits(threads):
        start = perf_counter()
        fit = load(counts, threads=threads, **settings)
        loaded = perf_counter()
        return fit(), {"loading_seconds": loaded - start, "seconds": perf_counter() - loaded}


def fit_sweep(
    corpora: Path, threads: int, method: dict[str, Any], seed: int
) -> Iterator[tuple[dict[int, np.ndarray], dict[str, Any]]]:
    """Fit each variant of a method to each corpus of a sweep. Give its topics in each period in which they change."""
    warm_up_seconds = 0.0
    for point, corpus in enumerate(read_corpora(corpora)):
        told = {"n_topics": len(corpus.topics)} if method["told_k"] and corpus.topics is not None else {}
        for variant in method["variants"]:
            settings = told | variant | {"seed": seed}
            if not (warm_up_seconds or method["dated"]):
                warm_up_seconds = warm_up(method["adapter"], threads, **settings)
            topics_at, timing = timed_stream(method, corpus, threads, **settings)
            row = {"point": point, "settings": settings, "warm_up_seconds": warm_up_seconds} | timing
            yield _changes(topics_at, corpus.periods), row


def _changes(topics_at: TopicsAt, periods: np.ndarray) -> dict[int, np.ndarray]:
    changes, latest = {}, np.empty(0)
    for period in periods:
        if not np.array_equal(topics := topics_at(period), latest):
            changes[int(period)] = latest = topics
    return changes


def store_fits(inputs: list[Path], output: Path, *, threads: int, method: dict[str, Any], seed: int) -> None:
    """Store the topics of a sweep's fits as `FIT.PERIOD`, with their timings and the machine that took them."""
    fits, rows = zip(*fit_sweep(inputs[0], threads, method, seed), strict=True)
    arrays: dict[str, Any] = {f"{n}.{period}": topics for n, fit in enumerate(fits) for period, topics in fit.items()}
    with replacing(output) as scratch, scratch.open("wb") as file:
        np.savez(file, record=json.dumps(provenance(threads) | {"rows": rows}), **arrays)


def read_fits(path: Path) -> tuple[list[dict[int, np.ndarray]], dict[str, Any]]:
    """Each fit's topics by period, and the record, that `store_fits` wrote."""
    with np.load(path) as arrays:
        record = json.loads(arrays["record"].item())
        fits: list[dict[int, np.ndarray]] = [{} for _ in record["rows"]]
        for key in sorted(set(arrays) - {"record"}):
            number, period = map(int, key.split("."))
            fits[number][period] = arrays[key]
    return [dict(sorted(fit.items())) for fit in fits], record


def time_table(inputs: list[Path], threads: int, *, studies: dict[str, dict[str, Any]], seed: int) -> dict[str, Any]:
    """Time every method of a table in this one job, so that their times compare. Each study has one of `inputs`."""
    rows = [
        {"study": study, "method": key, "fit": number} | row
        for corpora, (study, methods) in zip(inputs, studies.items(), strict=True)
        for key, method in methods.items()
        for number, (_, row) in enumerate(fit_sweep(corpora, threads, method, seed))
    ]
    return {"rows": rows}
