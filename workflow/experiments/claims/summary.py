"""The table of claims in one screen: a row for each slide."""

import re
from collections.abc import Iterable

import pandas as pd

from experiments.claims.verdict import NOT_TESTABLE
from experiments.slides import Slide

INTRODUCTION = "Each row is a slide, shown by its weakest claim. The sections below give every claim and cause in full."

_WEAKEST_FIRST = {"fails": 0, "partly": 1, NOT_TESTABLE: 2, "not run": 3, "holds": 4}
_EVIDENCE = re.compile(r"(?:[:;]|, (?:and|since|so|which|though)) .*")


def summary(claims: pd.DataFrame, slides: Iterable[Slide]) -> pd.DataFrame:
    """`claims` has the columns of `claims.csv`."""
    rows = []
    for slide in slides:
        if len(own := slide.among(claims)):
            weakest = own.iloc[own.verdict.map(_WEAKEST_FIRST).argmin()]
            rows.append(
                {
                    "Claim": weakest.claim,
                    "Verdict": f"**{weakest.verdict}**",
                    "Cause": _in_short(str(weakest.cause)),
                    "The slide's claims that hold": f"{(own.verdict == 'holds').sum()} of {len(own)}",
                }
            )
    return pd.DataFrame(rows)


def _in_short(cause: str) -> str:
    """Without the figures that follow its first clause."""
    blame, colon, finding = cause.partition(": ")
    return blame + colon + _EVIDENCE.sub(".", finding)
