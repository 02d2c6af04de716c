"""Distributed Matching."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from scipy.special import gammaln

from polytopic.matching._base import MatchedTopics
from polytopic.matching._docs import PARAMETERS_AND_ATTRIBUTES
from polytopic.matching.assignment import Matching
from polytopic.matching.stream import Stream


class DM(MatchedTopics):
    __doc__ = f"""Distributed Matching, which finds the topics that groups have in common.

    Call `fit(X, groups=…)`. Each group is a shard, with its own local topics. These are matched, one group at a time,
    to those of the other groups. A topic that m of the J − 1 other groups have has prior odds of m / (J − m).

    {PARAMETERS_AND_ATTRIBUTES}
    objective_ : ndarray
        The objective after each matching step.

    Examples
    --------
    >>> from polytopic.simulate import simulate_lda
    >>> counts = simulate_lda(600, n_words=200, n_topics=3, length=200, random_state=0).counts
    >>> DM().fit(counts, groups=["north", "south"] * 300).n_components_
    3
    """

    _uses = frozenset({"groups"})
    _published = (1.0, 2.0, 1.0)  # No topic has a past, so τ₀ plays no part.

    def _match(self, matching: Matching, groups: list[Any], stream: Stream) -> None:
        self.objective_ = np.array(match_groups(matching))


def match_groups(matching: Matching) -> list[float]:
    """Raise `objective` one group at a time.

    The gains leave out how a re-match changes the *other* groups' terms log K_h!, so the best assignment can
    lower the objective. Such a re-match is undone.
    """
    prior, n_groups = matching.prior, len(matching.local)
    return matching.ascend(
        lambda _, topics: prior.log_odds(matching.holders[topics], n_groups), prior.log_birth_rate(n_groups), objective
    )


def objective(matching: Matching) -> float:
    """Σ_i ‖τ₁ Σ (directions matched to i)‖ + the matching's log-probability under the Indian buffet process.

    Up to a constant that is Σ_i log(γ₀ (J − m_i)! (m_i − 1)! / J!) − Σ_h log K_h!, where K_h topics are held by
    just the set of groups h. The first sum is built from the odds, so that it follows a cap on popularity.
    """
    prior, n_groups, held = matching.prior, len(matching.local), matching.holders > 0
    by_count = prior.log_birth_rate(n_groups) + np.cumsum([0, *prior.log_odds(np.arange(1, n_groups), n_groups)])
    holders_of = defaultdict(list)
    for group, labels in enumerate(matching.labels):
        for label in labels.tolist():
            holders_of[label].append(group)
    alike = np.array(list(Counter(map(tuple, holders_of.values())).values()))
    fit = np.sqrt(matching.strengths).sum()
    return float(fit + by_count[matching.holders[held] - 1].sum() - gammaln(alike + 1).sum())
