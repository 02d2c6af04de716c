"""An embedding for each row of a counted batch, from the same text as its counts."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from polytopic._messages.progress import Advance
from polytopic._runtime.threads import Workers
from polytopic.batches import Batch
from polytopic.text.embeddings.embedder import Embedder
from polytopic.text.rules import TextRules


def embeddings_of(
    batch: Batch, rules: TextRules, embedder: Embedder, threads: int | None, advance: Advance = lambda _: None
) -> np.ndarray:
    """A row that says nothing gets zeros. Given `vectors` stand for each of their document's passages."""
    says_something = np.diff(batch.counts.indptr) > 0
    texts = [] if batch.words else rules.rows(batch)[0]
    if len(unknown := np.flatnonzero(~says_something)) and not batch.words:  # Their words may only be rare.
        again = rules.count(Batch(len(unknown), texts=[texts[row] for row in unknown.tolist()]), threads, copies=True)
        if again.rare_counts.nnz:
            says_something[unknown[again.owners[np.diff(again.rare_counts.indptr) > 0]]] = True
    if embedder.kind == "array":
        return np.asarray(batch.vectors)[batch.owners] * says_something[:, np.newaxis]
    if batch.words:
        raise ValueError(f"{batch.source} holds word counts, and only texts can be embedded. Give their vectors.")
    rows, without = np.flatnonzero(says_something), _without(rules.pipeline.boilerplate)
    advance(len(texts) - len(rows))
    if not len(rows):
        return np.zeros((len(texts), embedder.width), np.float16)
    with Workers(threads) as workers:
        vectors = embedder([without(texts[row]) for row in rows.tolist()], workers, advance)
    embeddings = np.zeros((len(texts), vectors.shape[1]), vectors.dtype)
    embeddings[rows] = vectors
    return embeddings


def _without(boilerplate: list[str]) -> Callable[[str], str]:
    """A footer would draw its documents together. Its words are found whatever stands between them but other words."""
    runs = [[word for word in run.split() if any(map(str.isalpha, word))] for run in boilerplate]
    patterns = [
        r"(?:[\W\d_]|'\w\w?\b|\S+@\S+|https?://\S+)*?".join(map(re.escape, run))
        for run in sorted(runs, key=len, reverse=True)
        if run
    ]
    return partial(re.compile(rf"\b(?:{'|'.join(patterns)})\b", re.IGNORECASE).sub, "") if patterns else str
