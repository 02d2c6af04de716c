"""The score step for a corpus with periods."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from polytopic.experiments.corpora import Corpus, read_corpora
from polytopic.experiments.methods import TopicsAt
from polytopic.experiments.score import describe
from polytopic.experiments.streaming.story import follow
from polytopic.metrics import diversity, npmi, perplexity_over_time


def score(topics_at: TopicsAt, corpus: Corpus, threads: int) -> dict[str, Any]:
    """Each held-out passage is scored by its own period's topics; the other figures are of the last period's."""
    last = topics_at(np.max(np.asarray(corpus.train_times)))
    return {
        "found": len(last),
        "perplexity": perplexity_over_time(topics_at, corpus.test, corpus.test_times, corpus.train, n_jobs=threads),
        "npmi": npmi(last, corpus.train),
        "diversity": diversity(last),
    }


def score_fits(inputs: list[Path], threads: int, seed_words: list[str], **labels: Any) -> dict[str, Any]:
    """The fits' record with scores, and, where topics change, the story of the one that has the `seed_words`."""
    (corpus,) = read_corpora(inputs[0])
    periods, groups = np.unique(np.asarray(corpus.train_times)), np.unique(np.asarray(corpus.train_groups))
    sizes = describe(corpus) | {"periods": [periods[0], periods[-1], len(periods)], "n_groups": len(groups)}
    with np.load(inputs[1]) as arrays:
        record = json.loads(arrays["record"].item())
        for number, row in enumerate(record["rows"]):
            stored = {period: arrays[key] for period in periods if (key := f"{number}.{period}") in arrays}
            row |= labels | sizes | score(_latest_of(stored), corpus, threads)
            if seed_words and len(stored) > 1:
                row["story"] = follow(stored, np.asarray(corpus.vocabulary), seed_words)
    return record


def _latest_of(stored: dict[int, np.ndarray]) -> TopicsAt:
    return lambda time: stored[max(period for period in stored if period <= time)]
