"""Updates against one fit to the same documents: on random dates, on real ones, and in time."""

import copy
from typing import Any

import numpy as np
import pandas as pd

from experiments.benchmarks.trends import against_word_rate
from experiments.meters import timed
from polytopic.analysis import TopicAnalysis, fit_topics
from polytopic.analysis.api.topics import findings_of

Figures = dict[str, float]


def by_updates(dated: pd.DataFrame, n_updates: int, **options: Any) -> TopicAnalysis:
    """The documents in the order of their years, in a first fit and updates of equal size."""
    first, *later = (dated.iloc[rows] for rows in np.array_split(np.argsort(dated.year, kind="stable"), n_updates + 1))
    found = fit_topics(first, time="year", **options)
    for part in later:
        found.update(part, threads=options.get("threads"))
    return found


def with_random_years(texts: list[str], size: int, n_runs: int, **options: Any) -> Figures:
    """Three years of `size` random texts each. The first is fitted, and the others come as updates."""
    runs = []
    for rng in map(np.random.default_rng, range(n_runs)):
        chosen = [texts[place] for place in rng.choice(len(texts), 3 * size, replace=False)]
        dated = pd.DataFrame({"text": chosen, "year": np.repeat([1, 2, 3], size)})
        found = findings_of(by_updates(dated, 2, **options))
        runs.append(found.era_differences.is_clear.any() or any(found.births))
    return {"false_changes": sum(map(bool, runs)) / n_runs}


def with_real_dates(dated: pd.DataFrame, subjects: list[str], n_updates: int, **options: Any) -> Figures:
    """How well each subject's topic follows its word, on average. Only the subjects that one fit finds count."""
    whole, updated = fit_topics(dated, time="year", **options), by_updates(dated, n_updates, **options)
    pairs = np.array(
        [[against_word_rate(one, dated, word)["correlation"] for one in (whole, updated)] for word in subjects]
    )
    at_once, in_steps = pairs[pairs[:, 0] > 0].mean(axis=0)
    return {
        "found": len(updated.topics),
        "k_to_one_fit": abs(len(updated.topics) / len(whole.topics) - 1),
        "correlation": in_steps,
        "correlation_lost": at_once - in_steps,
    }


def with_one_more_in_a_hundred(texts: list[str], **options: Any) -> Figures:
    found = fit_topics(texts[: (size := len(texts) * 100 // 101)], **options)
    copy.copy(found).update(texts[size : size + 1])  # Compiles.
    _, updating = timed(lambda: found.update(texts[size:], threads=options.get("threads")))
    _, fitting = timed(lambda: fit_topics(texts, **options))
    return {"seconds": updating, "update_to_fit": updating / fitting}
