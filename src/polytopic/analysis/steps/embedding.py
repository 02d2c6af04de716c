"""Give each counted row its sentence embedding, if the analysis has those."""

from dataclasses import replace
from typing import Any

import numpy as np

from polytopic._messages.options import option
from polytopic._messages.progress import stage
from polytopic.batches import Corpus
from polytopic.text.embeddings.embedder import Embedder
from polytopic.text.embeddings.rows import embeddings_of
from polytopic.text.rules import TextRules


def for_later(first: Embedder | None, given: Any) -> Embedder | None:
    if first is None and given is not None:
        raise ValueError(f"The model was fitted without {option('embeddings')}, so it cannot take them now.")
    return first and first.again(given)


def with_vectors(corpus: Corpus, given: Any) -> Corpus:
    """An array's rows go with the documents as soon as those are read, since an update may skip some."""
    if not isinstance(given, np.ndarray):
        return corpus
    if len(given) != corpus.size:
        raise ValueError(f"There are {corpus.size:,} documents, but {option('embeddings')} has {len(given):,} rows.")
    return corpus.of(batch.changed(vectors=given[documents]) for documents, batch in corpus.slices())


def embedded(corpus: Corpus, rules: TextRules, embedder: Embedder | None, first_new: int = 0) -> Corpus:
    """The documents from number `first_new`. It is done here and not by Dask's workers, which may lack the model."""
    if embedder is None:
        return corpus
    new = corpus.since(first_new).batches
    with stage("Embedding the texts", sum(len(batch.owners) for batch in new)) as advance:
        done = [
            batch.changed(vectors=()).storing(embeddings=embeddings_of(batch, rules, embedder, corpus.threads, advance))
            for batch in new
        ]
    return corpus.of([*corpus.batches[: -len(new)], *done])


def with_width(embedder: Embedder | None, corpus: Corpus) -> Embedder | None:
    """That of a function's vectors may be known only once it has embedded the documents."""
    return embedder and replace(embedder, width=corpus.batches[0].embeddings.shape[1])
