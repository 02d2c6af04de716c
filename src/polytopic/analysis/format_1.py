"""What an analysis that was first saved in format 1 has in place of its documents' counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from polytopic._checks.sources import with_width
from polytopic._runtime.threads import Workers
from polytopic.analysis.blocks import Block
from polytopic.analysis.summaries.words import Span
from polytopic.io.dates import UNDATED
from polytopic.lda.em import known_words
from polytopic.lda.shares import infer_shares
from polytopic.matching.history import topics_after

_STEPS = 12  # As many as gave the saved shares.


@dataclass(frozen=True)
class Format1:
    """The `estimator`, which may have had other topics in each period; the mean of its prior on a document's shares;
    what one token weighs; the topics' word counts over all periods; a `sample` of the rows; and the words over time."""

    estimator: Any
    concentration: float
    token: float
    word_counts: np.ndarray
    sample: sparse.csr_array
    spans: list[Span]

    def prior(self, n_topics: int) -> np.ndarray:
        return getattr(self.estimator, "doc_topic_prior_", np.full(n_topics, self.concentration))

    def shares(
        self, block: Block, shares: np.ndarray, lengths: np.ndarray, is_latest: bool, threads: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows' `shares` and `lengths` under the latest topics, with those replaced that the estimator covers.

        It covers the rows of its own periods, each with that period's topics; and all others too, if it `is_latest`.
        """
        history, periods = getattr(self.estimator, "history_", []), block.periods[block.owners]
        starts = [record["period"] for record in history]
        ends = np.maximum(1, np.searchsorted(starts, periods, side="right"))
        ends[(periods == UNDATED) | (periods > max(starts, default=UNDATED))] = max(1, len(starts)) if is_latest else 0
        with Workers(threads) as workers:
            for end in np.unique(ends[ends > 0]):
                topics = topics_after(history[:end], history[-1]["n_words"]) if history else self.estimator.components_
                counts = with_width(block.counts[rows := np.flatnonzero(ends == end)], topics.shape[1])
                found = infer_shares(
                    counts, topics, self.prior(len(topics)), workers, self.token, steps=_STEPS, hurry=False
                )
                shares[rows] = np.pad(found, ((0, 0), (0, shares.shape[1] - len(topics))))
                lengths[rows] = counts @ known_words(topics).astype(np.float64)
        return shares, lengths
