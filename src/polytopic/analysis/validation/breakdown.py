"""The sets of documents that a validation can be divided into."""

from collections import Counter

import numpy as np

from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.covariates import names_of
from polytopic.analysis.output.sets import era_labels, period_labels
from polytopic.io.dates import UNDATED
from polytopic.io.header import plain_name
from polytopic.io.spellings import usual_spellings
from polytopic.io.table import some


def sets_by(findings: Conclusions, by: str | None) -> tuple[np.ndarray, list[str]]:
    """Each document's set, or −1; and the sets' labels."""
    settings, periods = findings.state.settings, findings.periods
    if by is None:
        return np.zeros(len(periods), int), [""]
    kept, name = {plain_name(name): name for name in settings.kept}, plain_name(str(by))
    has_periods = settings.timed or findings.state.n_updates > 0
    if name in names_of(settings, "group"):
        return findings.groups[0], [label or "(blank)" for label in findings.groups[1]]
    if has_periods and name in {"period", *names_of(settings, "time")}:
        distinct = np.unique(periods[periods != UNDATED])
        return np.where(periods == UNDATED, -1, np.searchsorted(distinct, periods)), period_labels(findings, distinct)
    if name in kept:
        spellings = usual_spellings(Counter(cells := findings.corpus.kept_columns()[kept[name]]))
        places = {label: place for place, label in enumerate(sorted(set(spellings.values())))}
        return np.array([places[spellings[cell]] for cell in cells]), [label or "(blank)" for label in places]
    if has_periods and name == "era":
        return findings.eras, era_labels(findings)
    offered = [*["group"] * settings.grouped, *["period", "era"] * has_periods, *settings.kept]
    has = f"Give one of {some(list(map(repr, offered)))}" if offered else "It has no time, group or kept column"
    raise ValueError(f"The analysis cannot be divided by {by!r}. {has}.")
