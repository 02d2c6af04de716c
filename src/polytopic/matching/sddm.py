"""Streaming Dynamic Distributed Matching."""

from typing import Any

import numpy as np

from polytopic.matching._streamed import StreamedTopics
from polytopic.matching.assignment import Matching
from polytopic.matching.stream import Stream


class SDDM(StreamedTopics):
    """Follow topics through time and across groups: `fit(X, times=…, groups=…)`, or `partial_fit` by period.

    Within a period, each group's local topics are matched in turn to the global ones, which their past and the
    other groups pull on. A topic that a group held in m of its t − 1 earlier periods has the prior odds
    (1 + m) / (t − m) there. The parameters and attributes are those of `polytopic.matching._base.MatchedTopics`.
    """

    _uses = frozenset({"times", "groups"})
    _published = (4.0, 2.0, 2.0)

    def _match(self, matching: Matching, groups: list[Any], stream: Stream) -> None:
        def log_odds(group: int, topics: np.ndarray) -> np.ndarray:
            earlier, held = stream.held_by(groups[group], len(matching.pulls))
            return matching.prior.log_odds(held[topics], earlier + 1, pseudo_count=1)

        matching.ascend(log_odds, matching.prior.log_birth_rate(len(groups)))
