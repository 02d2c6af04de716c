"""The score step: one evaluator for every method, from its topic matrix alone."""

from pathlib import Path
from typing import Any

import numpy as np

from experiments.corpora import Corpus, read_corpora
from experiments.fit import read_fits
from experiments.methods import TopicsAt
from experiments.streaming.story import follow
from polytopic.metrics import (
    diversity,
    geometric_loss,
    minimum_matching_distance,
    npmi,
    perplexity,
    perplexity_over_time,
    top_words,
    umass,
)


def score(topics: np.ndarray, corpus: Corpus, threads: int) -> dict[str, Any]:
    """Held-out perplexity and loss per token; then the distance to the true topics, or the words' coherence."""
    row: dict[str, Any] = {
        "found": len(topics),
        "perplexity": perplexity(topics, corpus.test, corpus.train, n_jobs=threads),
        "loss": geometric_loss(topics, corpus.test, n_jobs=threads) / corpus.test.sum(),
    }
    if corpus.topics is not None:
        row["distance"] = minimum_matching_distance(topics, corpus.topics)
    if corpus.vocabulary is not None:
        row["coherence"] = umass(topics, corpus.train)
        row["npmi"] = npmi(topics, corpus.train)
        row["diversity"] = diversity(topics)
        row["top_words"] = corpus.vocabulary[top_words(topics)].tolist()
    return row


def score_over_time(topics_at: TopicsAt, corpus: Corpus, threads: int) -> dict[str, Any]:
    """Each held-out passage is scored by its own period's topics; the other figures are of the last period's."""
    last = topics_at(corpus.periods[-1])
    return {
        "found": len(last),
        "perplexity": perplexity_over_time(topics_at, corpus.test, corpus.test_times, corpus.train, n_jobs=threads),
        "npmi": npmi(last, corpus.train),
        "diversity": diversity(last),
    }


def score_fits(
    inputs: list[Path], threads: int, *, over_time: bool, seed_words: list[str], **labels: Any
) -> dict[str, Any]:
    """The fits' record, with each fit's scores, its corpus's sizes and `labels` added to its row.

    Where topics change over time, a row also gets the story of the one that has the `seed_words`.
    """
    corpora, stored = inputs
    fits, record = read_fits(stored)
    for point, corpus in enumerate(read_corpora(corpora)):
        (n_documents, n_words), periods = corpus.train.shape, corpus.periods
        sizes: dict[str, Any] = {"n_documents": n_documents, "n_words": n_words, "n_tokens": int(corpus.train.sum())}
        if over_time:
            n_groups = len(np.unique(np.asarray(corpus.train_groups)))
            sizes |= {"periods": [periods[0], periods[-1], len(periods)], "n_groups": n_groups}
        for fit, row in zip(fits, record["rows"], strict=True):
            if row["point"] != point:
                continue
            at = _latest_of(fit)
            row |= labels | sizes
            row |= score_over_time(at, corpus, threads) if over_time else score(at(periods[-1]), corpus, threads)
            if seed_words and len(fit) > 1:
                row["story"] = follow(fit, np.asarray(corpus.vocabulary), seed_words)
    return record


def _latest_of(fit: dict[int, np.ndarray]) -> TopicsAt:
    return lambda time: fit[max(period for period in fit if period <= time)]
