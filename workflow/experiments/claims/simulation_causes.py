"""Why the claims of the simulation slides fail, where they do."""

import pandas as pd

from experiments.claims.verdict import cause
from experiments.phrases import SYMBOLS, listed, percentages
from experiments.tidy import SWEEPS, Runs

_MENDED = 0.8  # A change explains an error if it leaves at most this share of it.
_TIED = 0.01  # Losses this near to each other, relative to their size, rank the methods by chance.
_FEW_IN_CONES = 0.05


def diagnosed(runs: Runs, sweep: str) -> pd.DataFrame:
    """For each setting of a sweep, the medians of CoSAC's scores and of their diagnosis. Without that, no rows."""
    diagnosis, scores = runs.rows(f"causes-{sweep}"), runs.scores(sweep)
    if diagnosis.empty:
        return diagnosis
    varied, cosac = SWEEPS[sweep][0], scores.query("method == 'cosac'")
    table = cosac.groupby("point")[[varied, "distance"]].median().join(diagnosis.groupby("point").median())
    table["gibbs"] = scores.query("method == 'gibbs'").groupby("point").distance.median()
    table["wrong_cones"] = (cosac.found != cosac.n_topics).groupby(cosac.point).mean()
    return table.set_index(varied)


def accuracy(table: pd.DataFrame, holds: pd.Series) -> str:
    """Where CoSAC mostly finds the right number of topics, their distance from the centre must explain the failure."""
    if table.empty:
        return ""
    failing = table[~holds]
    misplaced, others, parts = failing[failing.wrong_cones <= 0.5], failing[failing.wrong_cones > 0.5], []
    if len(misplaced):
        parts.append(
            f"at {_settings(misplaced)}, CoSAC's rule of going out to the farthest document puts its topics at "
            f"{percentages(misplaced.reach)} of the right distance, and at that distance the same directions would "
            f"have {listed((misplaced.placed_distance / misplaced.gibbs).round(1))} times Gibbs's error"
        )
    if len(others):
        parts.append(
            f"at {_settings(others)} there are too few words for its cones, which miss or invent topics in "
            f"{percentages(others.wrong_cones)} of the runs"
        )
    return cause(
        "The claim", "; ".join(parts), [len(failing), *(misplaced.placed_distance <= _MENDED * misplaced.distance)]
    )


def count(table: pd.DataFrame, holds: pd.Series) -> str:
    if table.empty or holds.all() or not holds.any():
        return ""
    failing, nearest = table[~holds], table[holds].nsmallest(1, "in_cones")
    return cause(
        "The claim",
        f"at {_settings(failing)}, noise scatters the documents so widely that cones about the true topics hold only "
        f"{percentages(failing.in_cones)} of them, against {percentages(nearest.in_cones)} at {_settings(nearest)}",
        failing.in_cones < min(_FEW_IN_CONES, nearest.in_cones.min()),
    )


def surrogate(scores: pd.DataFrame, holds: pd.Series) -> str:
    """The loss may follow the likelihood without ranking methods that it can hardly tell apart."""
    if holds.all():
        return ""
    failing = scores[scores.study.isin(holds.index[~holds])]
    corpora = failing.groupby(["study", "point", "seed"])
    linear = corpora.loss.apply(lambda loss: loss.corr(failing.perplexity[loss.index])).median()
    spread = (corpora.loss.median() / corpora.loss.min() - 1).median()
    return cause(
        "Our data",
        f"in the sweep of {', '.join(failing.study.unique()).replace('_', ' ')}, half of the methods lie within "
        f"{spread:.2%} of the least loss, which is too near to rank them, though the loss's linear correlation with "
        f"perplexity is {linear:.2f}",
        [spread < _TIED, linear >= 0.7],
    )


def _settings(rows: pd.DataFrame) -> str:
    return f"{SYMBOLS[str(rows.index.name)]} = {listed(rows.index)}"
