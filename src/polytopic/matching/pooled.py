"""Topics that were fitted to all the documents at once, as each period and each group uses them.

The records here are plain dictionaries, so that a model file can hold them. Their keys belong to its format.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypedDict

import numpy as np
from scipy import sparse

from polytopic._checks.sources import with_width
from polytopic._runtime.lazy import pd
from polytopic.geometry.rows import proportions
from polytopic.lda.attribution import Attribution
from polytopic.lda.em import known_words
from polytopic.lda.fit import LDA, document_shares
from polytopic.lda.tokens import as_rows
from polytopic.storage.archive import Stored, fetched

_DECAY, _REACH = 0.5, 6  # A period counts half as much as the next nearer one, and the seventh not at all.
_POOLED_TOKENS = 3000  # What the pooled topic weighs against a period's own counts.
_EVEN_USES = 10  # Added to a word's actual and expected uses in a period, so that a few say little.


class PooledBlock(TypedDict):
    """Word counts, with the `periods` and `groups` of those `rows` that have a period.

    `batch` numbers the blocks that came together, and `model` is the place of the topics that measure this one.
    """

    counts: sparse.csr_array | Stored
    rows: np.ndarray
    periods: np.ndarray
    groups: np.ndarray | Stored | None
    batch: int
    model: int


class Pooled(TypedDict):
    """The fitted topics, the latest last; their `word_tokens`, the tokens behind those; and the documents."""

    models: list[LDA]
    word_tokens: float
    blocks: list[PooledBlock]


def in_memory(pooled: Pooled) -> Pooled:
    """With the counts and groups that wait on disk read in."""
    blocks = [
        block | {"counts": fetched(block["counts"]), "groups": fetched(block["groups"])} for block in pooled["blocks"]
    ]
    return pooled | {"blocks": blocks}


def with_topics(model: LDA, topics: np.ndarray, prior: np.ndarray) -> LDA:
    """A fitted model like `model`, but with these topics and this prior on a document's shares."""
    return model.from_topics(topics, prior, model.token_size_, model.emphasis_, **model.get_params())


def shares_of(model: LDA, counts: sparse.csr_array, threads: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The shares of counts of any width, and each row's number of known tokens. A row with none gets zeros."""
    counts = with_width(counts, model.n_features_in_)
    lengths = counts @ known_words(model.components_).astype(np.float64)
    shares = document_shares(model, counts, threads)
    shares[lengths == 0] = 0
    return shares, lengths


def word_counter(model: LDA) -> Callable[[sparse.csr_array], np.ndarray]:
    """A function from some rows to the expected count of each word in each of the model's topics (K × V)."""
    attribution = Attribution(model.components_, model.doc_topic_prior_)
    return lambda counts: attribution.counts(as_rows(with_width(counts, model.n_features_in_), model.token_size_))


def periods_of(pooled: Pooled) -> np.ndarray:
    """The periods that have documents, in order."""
    return np.unique(np.concatenate([block["periods"] for block in pooled["blocks"]]))


def topics_in_period(pooled: Pooled, period: int) -> LDA:
    """The topics bent toward a period's words, or toward those of the last period before it that has documents.

    Later batches have no say, so that an update leaves the past as it was.
    """
    periods = periods_of(pooled)
    period = periods[periods <= period][-1]
    own = next(block for block in pooled["blocks"] if period in block["periods"])
    blocks = [block for block in pooled["blocks"] if block["batch"] <= own["batch"]]
    periods = periods_of(pooled | {"blocks": blocks})
    step = max(1, np.gcd.reduce(np.diff(periods)))  # Decades are numbered by their first years.
    distances = [np.abs(block["periods"] - period) // step for block in blocks]
    weights = [np.where(distance <= _REACH, _DECAY**distance, 0) for distance in distances]
    return _bent(pooled["models"][own["model"]], blocks, weights)


def topics_in_group(pooled: Pooled, group: object) -> LDA:
    """The latest topics, bent toward a group's words."""
    weights = [np.asarray(fetched(block["groups"]) == group, dtype=np.float64) for block in pooled["blocks"]]
    if not any(weight.any() for weight in weights):
        raise ValueError(f"No document is of the group {group!r}.")
    return _bent(pooled["models"][-1], pooled["blocks"], weights)


def shard_shares(pooled: Pooled, threads: int | None) -> pd.DataFrame:
    """Each topic's mean share in each period and group, laid out as `matches_`."""
    parts = []
    for block in pooled["blocks"]:
        shares, lengths = shares_of(pooled["models"][block["model"]], fetched(block["counts"])[block["rows"]], threads)
        groups = np.full(len(lengths), None) if block["groups"] is None else fetched(block["groups"])
        keys = pd.MultiIndex.from_arrays([block["periods"], groups], names=["period", "group"])
        by_shard = pd.DataFrame(shares, keys)[lengths > 0].groupby(level=keys.names, dropna=False)
        sums = by_shard.sum().assign(n_documents=by_shard.size()).reset_index()
        parts.append(sums.melt(["period", "group", "n_documents"], var_name="topic", value_name="share"))
    frame = pd.concat(parts).groupby(["period", "group", "topic"], dropna=False, as_index=False).sum()
    named = frame.group if frame.group.notna().any() else None
    frame = frame.assign(group=named, topic=frame.topic.astype(np.int64), share=frame.share / frame.n_documents)
    return frame[["period", "group", "topic", "share", "n_documents"]]


def _bent(model: LDA, blocks: list[PooledBlock], weights: list[np.ndarray]) -> LDA:
    """The topics' expected counts in the rows, each row with its weight, plus some tokens of the pooled topics.

    Those first follow the rows' use of each word as a whole, so that a topic with few counts borrows from the others.
    """
    count_words, counts = word_counter(model), np.zeros_like(model.components_)
    for block, weight in zip(blocks, weights, strict=True):
        for value in np.unique(weight[weight > 0]):
            counts += value * count_words(fetched(block["counts"])[block["rows"][weight == value]])
    use = (counts.sum(axis=0) + _EVEN_USES) / (counts.sum(axis=1) @ model.components_ + _EVEN_USES)
    totals = (counts + _POOLED_TOKENS * proportions(use * model.components_)) * known_words(model.components_)
    return with_topics(model, proportions(totals), model.doc_topic_prior_)
