"""SDM, DM and SDDM on the same real documents, cut into larger and larger shards."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

from experiments.causes.stopwatch import Stopwatch, makespan
from experiments.corpora import Corpus, read_corpora
from experiments.methods.matched import ESTIMATORS, warm_up
from polytopic.metrics import perplexity_over_time


def measure(inputs: list[Path], *, cuts: list[dict[str, int]], test_every: int, **settings: Any) -> dict[str, Any]:
    """Each cut joins `join` periods into one, and keeps one training document in `every`.

    Joining makes the shards larger and the stream shorter. Thinning them again tells those two effects apart.
    """
    (corpus,) = read_corpora(inputs[0])
    corpus = corpus.thinned("test", test_every)
    rows = []
    for cut in cuts:
        joined: dict[str, Any] = {
            key: np.searchsorted(corpus.periods, getattr(corpus, key)) // cut["join"]
            for key in ("train_times", "test_times")
        }
        own = replace(corpus, **joined).thinned("train", cut["every"])
        labels = {"times": own.train_times, "groups": own.train_groups}
        n_shards = len(set(zip(*map(np.asarray, labels.values()), strict=True)))
        sizes = {"shard_size": own.train.shape[0] / n_shards, "n_periods": len(own.periods)}
        rows += [cut | sizes | row for row in compare(own.train, labels, own, **settings)]
    return {"rows": rows}


def compare(
    documents: Any,
    labels: dict[str, Any],
    corpus: Corpus,
    *,
    variants: list[dict[str, Any]],
    n_workers: int,
    clock: Callable[[], float] = process_time,
) -> Iterator[dict[str, Any]]:
    """Fit each estimator to `documents` with each variant of its settings, and score it on the corpus's test part.

    `seconds` is the CPU time of the shards' fits, spread over `n_workers`, plus the `serial_seconds`.
    """
    warm_up(ESTIMATORS["SDM"](n_jobs=1))
    for name, estimator in ESTIMATORS.items():
        stopwatch = Stopwatch(clock)
        for variant in variants:
            model = estimator(client=stopwatch, random_state=0, n_jobs=1, **variant)
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of shards that are too small.
                serial = stopwatch.serial_seconds(model.fit, documents, **labels)
            yield {
                "method": name.lower(),
                "published": variant.get("concentrations") == "published",
                "found": model.n_components_,
                "local_topics": model.matches_.groupby(["period", "group"], dropna=False).size().mean(),
                "perplexity": perplexity_over_time(
                    model.topics_at, corpus.test, corpus.test_times, corpus.train, n_jobs=1
                ),
                "serial_seconds": serial,
                "parallel_seconds": sum(stopwatch.seconds),
                "seconds": serial + makespan(stopwatch.seconds, n_workers),
            }
