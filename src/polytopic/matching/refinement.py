"""After a period's matching, fit the global topics to that period's documents."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry.cloud import unit
from polytopic.geometry.rows import with_width
from polytopic.lda.em import refine, smoothed
from polytopic.lda.tokens import as_rows, shuffled_documents, token_size
from polytopic.matching.shards import Shard

_PASSES = 6
_MIN_SHARE = 0.05  # Of an even share. A topic with less in a period is dormant, and stays as it was.
_LEASH = 0.7  # A cosine.


@dataclass(frozen=True)
class Refined:
    """The `numbers` of the topics in use, their new values, and their new evidence."""

    numbers: np.ndarray
    topics: np.ndarray
    evidence: np.ndarray


def refine_period(
    shards: list[Shard], topics: np.ndarray, evidence: np.ndarray, anchors: np.ndarray, memory: float, threads: int
) -> Refined:
    """EM from the matched `topics`, with `memory` times their `evidence`: the word counts of their past (K × V).

    A topic that would stray from its row of `anchors` stays as it was. Otherwise other subjects would slowly take over
    one whose own has gone.
    """
    counts = sparse.vstack([with_width(shard.read(), topics.shape[1]) for shard in shards], format="csr")
    rows, past = as_rows(counts, token_size(counts)), np.float32(memory) * evidence
    documents = shuffled_documents(rows, np.random.default_rng(0))
    with Workers(threads) as workers:
        fresh = refine(rows, documents, topics, workers, max_passes=_PASSES, memory=past).counts
    sizes = fresh.sum(axis=1)
    near = np.sum(unit(past + fresh) * unit(anchors), axis=1) >= _LEASH
    numbers = np.flatnonzero((sizes >= _MIN_SHARE * sizes.mean()) & (near | ~anchors.any(axis=1)))
    renewed = past[numbers] + fresh[numbers]
    return Refined(numbers, smoothed(renewed), renewed)
