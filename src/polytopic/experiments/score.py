"""The score step: one evaluator for every method, from its topic matrix alone."""

from pathlib import Path
from typing import Any

import numpy as np

from polytopic.experiments.corpora import Corpus, read_corpora
from polytopic.experiments.fit import read_fits
from polytopic.metrics import (
    diversity,
    geometric_loss,
    minimum_matching_distance,
    npmi,
    perplexity,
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


def describe(corpus: Corpus) -> dict[str, int]:
    """The sizes that a figure's caption gives."""
    n_documents, n_words = corpus.train.shape
    return {"n_documents": n_documents, "n_words": n_words, "n_tokens": int(corpus.train.sum())}


def score_fits(inputs: list[Path], threads: int, **labels: Any) -> dict[str, Any]:
    """The fits' record, with each fit's scores and `labels` added to its row."""
    corpora, fits = inputs
    topics, record = read_fits(fits)
    for point, corpus in enumerate(read_corpora(corpora)):
        for fitted, row in zip(topics, record["rows"], strict=True):
            if row["point"] == point:
                row |= labels | describe(corpus) | score(fitted, corpus, threads)
    return record
