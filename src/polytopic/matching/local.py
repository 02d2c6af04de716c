"""Fit each shard's own topics, on threads or on a Dask cluster. Only topics and word sums come back."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from polytopic._checks.counts import is_whole
from polytopic._messages.warnings import FRACTIONS, quiet
from polytopic._runtime.tasks import in_order
from polytopic._runtime.threads import Workers
from polytopic.lda.estimator import TopicModel
from polytopic.matching.shards import Shard, Shards
from polytopic.topics.cosac import CoSAC
from polytopic.topics.recover_kl import DOCUMENTS_FOR_AN_ANCHOR, RecoverKL

_MANY_DOCUMENTS, _SHORT_LENGTH = 5000, 40
_ANCHOR_CANDIDATES = 1000
_DOCUMENTS_FOR_A_LONE_TOPIC = 100  # With fewer, a scan that fills no cones says that the shard is small, not pure.


@dataclass(frozen=True)
class LocalFit:
    """A shard's topics with their shares of it, and the sum of its normalised documents that are not empty."""

    period: int
    group: Any
    n_documents: int
    word_sums: np.ndarray
    whole_counts: bool
    topics: np.ndarray
    shares: np.ndarray


def word_sums(counts: sparse.csr_array) -> np.ndarray:
    """The sum of the documents that are not empty, each scaled to sum to 1."""
    lengths = counts.sum(axis=1, dtype=np.float64)
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0) @ counts


def fit_shard(shard: Shard, threads: int, estimator: Any, min_documents: int, seed: int) -> LocalFit:
    """A shard with too few documents gives no topics. The seed depends on the shard, not on its turn."""
    counts = shard.read()
    lengths = counts.sum(axis=1, dtype=np.float64)
    n_documents = int(np.count_nonzero(lengths))
    bare = LocalFit(
        shard.period,
        shard.group,
        n_documents,
        word_sums(counts),
        is_whole(counts),
        np.empty((0, counts.shape[1])),
        np.empty(0),
    )
    estimator = _default_for(counts, lengths[lengths > 0]) if estimator is None else estimator
    settings = estimator.get_params(deep=False)
    if n_documents < max(min_documents, settings.get("n_components") or 0):
        return bare
    model = clone(estimator)
    if hasattr(model, "set_output"):  # A clone would keep the user's choice of frames, where arrays are needed.
        model.set_output(transform="default")
    if isinstance(model, TopicModel):  # A small group's communities are its own authors, and match no other group's.
        model._by_neighbours = shard.group is None
    if settings.get("random_state", 0) is None:
        model.set_params(random_state=zlib.crc32(repr((seed, shard.period, shard.group)).encode()))
    if settings.get("n_jobs", 1) is None:
        model.set_params(n_jobs=threads)
    try:
        with quiet():  # The coordinator warns, once, whichever machine this is.
            topics = np.asarray(model.fit(counts).components_, dtype=np.float64)
    except ValueError as error:
        error.add_note(f"This was the local fit of period number {shard.period}, group {shard.group!r}.")
        raise
    if len(topics) == 1 and not settings.get("n_components") and n_documents < _DOCUMENTS_FOR_A_LONE_TOPIC:
        return bare
    shares = getattr(model, "mean_proportions_", np.full(len(topics), 1 / len(topics)))
    return replace(bare, topics=topics / topics.sum(axis=1, keepdims=True), shares=shares)


def concerns(fit: LocalFit) -> Iterator[str]:
    """What a user should hear of a fit. `{}` stands for the number of shards that it is true of."""
    if not fit.whole_counts:
        yield FRACTIONS
    if fit.n_documents and len(fit.topics) == 0:
        yield (
            "{} periods or groups have too few documents for topics of their own. Their documents get shares of the "
            "other topics."
        )
    if len(fit.topics) == 1:
        yield "Only one topic was found in {} periods or groups. Another `local` estimator may find more."


def _default_for(counts: sparse.csr_array, lengths: np.ndarray) -> CoSAC | RecoverKL:
    """Very short documents lie nearer to their own words than to their topics, and cones about them find words.
    Given enough of them, the scan goes over the words' co-occurrences instead, which length does not blur.
    An anchor's row must be precise; where few words are in enough documents for that, the most widespread will do."""
    if len(lengths) >= _MANY_DOCUMENTS and lengths.mean() < _SHORT_LENGTH:
        spread = np.sort(np.bincount(counts.indices))
        widespread = max(spread[-_ANCHOR_CANDIDATES:][0], spread[spread > 0].mean())
        return RecoverKL(min_document_share=min(DOCUMENTS_FOR_AN_ANCHOR, widespread) / len(lengths))
    return CoSAC(cone_width=0.7)


def fit_shards(shards: Shards, workers: Workers, client: Any, *settings: Any) -> Iterator[LocalFit]:
    """`fit_shard` on each, in order. A lone shard gets all the threads."""
    if client is None and len(shards) == 1:
        return (fit_shard(shard, workers.count, *settings) for shard in shards)
    return in_order(partial(_fit_on_one_thread, settings), shards, workers, client)


def _fit_on_one_thread(settings: tuple[Any, ...], shard: Shard) -> LocalFit:
    return fit_shard(shard, 1, *settings)
