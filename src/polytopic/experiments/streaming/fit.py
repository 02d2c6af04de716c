"""The fit step for a corpus with periods: the topics of each period, with the time that they all took."""

import json
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from polytopic._files import replacing
from polytopic.experiments.corpora import Corpus, read_corpora
from polytopic.experiments.fit import timed_fit, warm_up
from polytopic.experiments.methods import TopicsAt
from polytopic.experiments.runs import provenance


def timed_stream(
    method: dict[str, Any], corpus: Corpus, threads: int, **settings: Any
) -> tuple[TopicsAt, dict[str, float]]:
    """The topics by period, and the seconds spent. A method that is not `dated` sees the documents pooled."""
    if not method.get("dated"):
        warm_up_seconds = warm_up(method["adapter"], threads, **settings)
        topics, timing = timed_fit(method["adapter"], corpus.train, threads, **settings)
        return lambda _: topics, timing | {"warm_up_seconds": warm_up_seconds}
    load, labels = resolve_name(method["adapter"]), {"times": corpus.train_times, "groups": corpus.train_groups}
    with threadpool_limits(threads):
        start = perf_counter()
        fit = load(corpus.train, threads=threads, **labels, **settings)
        loaded = perf_counter()
        topics_at = fit()
        return topics_at, {"loading_seconds": loaded - start, "seconds": perf_counter() - loaded}


def store_fits(inputs: list[Path], output: Path, *, threads: int, method: dict[str, Any], seed: int) -> None:
    """Store each variant's topics, as `variant.period`, for the periods in which they changed."""
    (corpus,) = read_corpora(inputs[0])
    arrays: dict[str, Any] = {}
    rows = []
    for number, variant in enumerate(method["variants"]):
        topics_at, timing = timed_stream(method, corpus, threads, **variant, seed=seed)
        rows.append({"point": 0, "settings": variant} | timing)
        stored: np.ndarray = np.empty(0)
        for period in np.unique(np.asarray(corpus.train_times)):
            if not np.array_equal(topics := topics_at(period).astype(np.float32), stored):
                arrays[f"{number}.{period}"] = stored = topics
    with replacing(output) as scratch, scratch.open("wb") as file:
        np.savez(file, record=json.dumps(provenance(threads) | {"rows": rows}), **arrays)
