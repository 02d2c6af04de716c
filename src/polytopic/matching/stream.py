"""The global topics of SDM, DM and SDDM, and how one period moves them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import numpy as np

from polytopic.geometry.rows import padded
from polytopic.matching.assignment import Matching
from polytopic.matching.history import Record, advanced, as_last_matched
from polytopic.matching.local import LocalFit
from polytopic.matching.prior import Prior
from polytopic.matching.refinement import refine_period
from polytopic.matching.shards import Shard
from polytopic.matching.sphere import to_simplex, to_sphere


@dataclass
class Stream:
    """The state between two periods. Its arrays may be a fitted model's too, so they are replaced and never changed.

    `word_sums` is the sum of all the documents so far, each scaled to sum to 1. `evidence` is None until a refinement.
    """

    history: list[Record]
    topics: np.ndarray
    word_sums: np.ndarray
    popularity: dict[Any, tuple[int, np.ndarray]]
    evidence: np.ndarray | None

    def step(self, fits: list[LocalFit], prior: Prior, match: Callable[[Matching, list[Any], "Stream"], None]) -> None:
        """One period: move the centre, map every topic to the sphere, match, and map the matched ones back."""
        period, n_words = fits[0].period, max(len(fit.word_sums) for fit in fits)
        self.word_sums = sum((padded(fit.word_sums, n_words) for fit in fits), padded(self.word_sums, n_words))
        if not self.word_sums.any():
            return
        centre = self.word_sums / self.word_sums.sum()
        fitted = [fit for fit in fits if len(fit.topics)]
        if not fitted and not self.history:  # The documents need some topic, and may not wait for later ones.
            fitted = [replace(max(fits, key=attrgetter("n_documents")), topics=centre[np.newaxis], shares=np.ones(1))]

        local = [to_sphere(padded(fit.topics, n_words), centre) for fit in fitted]
        matching = Matching(local, to_sphere(padded(self.topics, n_words), centre), prior)
        if fitted:
            match(matching, [fit.group for fit in fitted], self)
        moved, shards = np.flatnonzero(matching.holders), []
        for fit, labels in zip(fitted, matching.labels, strict=True):
            seen, held = self.held_by(fit.group, len(matching.pulls))
            self.popularity[fit.group] = seen + 1, held + np.bincount(labels, minlength=len(held))
            shards.append({"group": fit.group, "n_documents": fit.n_documents, "labels": labels, "shares": fit.shares})

        topics = to_simplex(matching.pulls[moved], centre).astype(np.float32)
        sizes = {"n_words": n_words, "n_topics": len(matching.pulls)}
        self.history.append({"period": period, **sizes, "numbers": moved, "topics": topics, "shards": shards})
        self.topics = advanced(self.topics, self.history[-1])

    def refine(self, shards: list[Shard], memory: float, client: Any, threads: int) -> None:
        """Replace what the latest matching made of the topics with their fit to its documents, if there are any."""
        evidence = np.zeros(self.topics.shape, dtype=np.float32)
        if self.evidence is not None:
            evidence[: len(self.evidence), : self.evidence.shape[1]] = self.evidence
        self.evidence = evidence
        if not shards:
            return
        record, anchors = self.history[-1], as_last_matched(self.history)
        anchors[record["numbers"]] = 0  # This period's own topics vouch for these.
        arguments = shards, self.topics, evidence, anchors, memory
        if client is None:
            refined = refine_period(*arguments, threads)
        else:
            refined = client.submit(refine_period, *arguments, 1, pure=False).result()
        topics, numbers = self.topics.copy(), np.union1d(record["numbers"], refined.numbers)
        topics[refined.numbers], evidence[refined.numbers] = refined.topics, refined.evidence
        self.history[-1] = record | {"numbers": numbers, "topics": topics[numbers].astype(np.float32)}
        self.topics = advanced(self.topics, self.history[-1])

    def held_by(self, group: Any, n_topics: int) -> tuple[int, np.ndarray]:
        """The earlier periods in which a group had local topics, and in how many of them it held each topic."""
        seen, held = self.popularity.get(group, (0, np.empty(0, dtype=np.intp)))
        return seen, padded(held, n_topics)
