"""SDM, DM and SDDM on the same real documents, cut into larger and larger shards."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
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
        rows += [cut | row for row in compare(replace(corpus, **joined).thinned("train", cut["every"]), **settings)]
    return {"rows": rows}


def compare(corpus: Corpus, *, variants: list[dict[str, Any]], n_workers: int) -> Iterator[dict[str, Any]]:
    """Each estimator's scores, with each variant of its settings. `shard_size` is the mean size of SDDM's shards.

    `seconds` is the critical path: the shards' fits spread over `n_workers`, and then all the serial work.
    """
    labels = {"times": corpus.train_times, "groups": corpus.train_groups}
    n_shards = len(set(zip(*map(np.asarray, labels.values()), strict=True)))
    sizes = {"shard_size": corpus.train.shape[0] / n_shards, "n_periods": len(corpus.periods)}
    warm_up(ESTIMATORS["SDM"](n_jobs=1))
    for name, estimator in ESTIMATORS.items():
        stopwatch = Stopwatch()
        for variant in variants:
            model = estimator(client=stopwatch, random_state=0, n_jobs=1, **variant)
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of shards that are too small.
                serial = stopwatch.serial_seconds(model.fit, corpus.train, **labels)
            yield sizes | {
                "method": name.lower(),
                "published": variant.get("concentrations") == "published",
                "found": model.n_components_,
                "local_topics": model.matches_.groupby(["period", "group"], dropna=False).size().mean(),
                "perplexity": perplexity_over_time(
                    model.topics_at, corpus.test, corpus.test_times, corpus.train, n_jobs=1
                ),
                "serial_seconds": serial,
                "seconds": serial + makespan(stopwatch.seconds, n_workers),
            }
