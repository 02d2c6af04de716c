"""Streaming Dynamic Matching."""

from typing import Any

from polytopic.matching._streamed import StreamedTopics
from polytopic.matching.assignment import Matching
from polytopic.matching.stream import Stream


class SDM(StreamedTopics):
    """Follow topics through time: `fit(X, times=…)`, or `partial_fit(X, time=…)` for one period after another.

    Each period's local topics are matched to the global ones, which then move toward them. A topic held in m of
    the t − 1 earlier periods has the prior odds m / (t − m). The parameters and attributes are those of
    `polytopic.matching._base.MatchedTopics`.
    """

    _uses = frozenset({"times"})
    _published = (2.0, 1.0, 1.0)

    def _match(self, matching: Matching, groups: list[Any], stream: Stream) -> None:
        prior, (earlier, held) = matching.prior, stream.held_by(None, matching.n_old)
        matching.ascend(lambda _, topics: prior.log_odds(held[topics], earlier + 1), prior.log_birth_rate(earlier + 1))
