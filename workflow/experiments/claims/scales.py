"""Judge a claim again at the talk's size, on semi-synthetic text, if that text can speak for the real."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import pandas as pd

from experiments.claims.verdict import Claim, cause
from experiments.phrases import listed, rounded
from experiments.published import SIZES
from experiments.talk_scale.semi_synthetic import DRAWN, REAL

AT_SCALE = " (at the talk's size)"
RULE = (
    "The claims of the talk's three large corpora are judged twice: on a real stand-in, and at the talk's size on "
    "semi-synthetic text that is drawn from a Gibbs sampler's fit to that stand-in. That text speaks for the real only "
    "if, at the real one's size, it gives about the same gap: the logarithms of the two ratios differ by at most "
    "0.02, or by a third of the real one's. Where the gap is no ratio, the two verdicts must agree. Otherwise the "
    "claim is **not testable here** at the talk's size."
)
_NEAR, _PART_OF_THE_GAP = 0.02, 1 / 3


class Sweep:
    """What `judge` makes of the methods' `rows` for each text and size, in the study `name` of `talk_scale`."""

    def __init__(self, name: str, rows: pd.DataFrame, judge: Callable[[pd.DataFrame], Iterable[Claim]]) -> None:
        self.name, self.talks_size, self.rows = name, SIZES[name], rows
        self.judged: dict[str, dict[str, dict[int, Claim]]] = {}  # By statement, text and size.
        for _, table in self.rows.groupby(["text", "n_documents"]):
            text, size = table.text.iloc[0], int(table.n_documents.iloc[0])
            for claim in judge(table):
                self.judged.setdefault(claim.claim, {}).setdefault(text, {})[size] = claim

    def largest(self, text: str) -> pd.DataFrame:
        rows = self.rows[self.rows.text == text]
        return rows[rows.n_documents == rows.n_documents.max()]

    @property
    def data(self) -> str | None:
        """The corpus of the talk's size in words, or None if none was that large."""
        first = self.largest(DRAWN).iloc[0]
        described = f"Semi-synthetic, {first.n_documents:,} training documents, {first.n_words:,.0f} words"
        return described if first.n_documents >= self.talks_size else None

    def speaks(self, statement: str) -> bool:
        real, twin = self._at_the_real_size(statement)
        if not (real.gap and twin.gap and real.gap.is_ratio and min(real.gap.value, twin.gap.value) > 0):
            return real.verdict == twin.verdict
        apart, whole = abs(math.log(twin.gap.value / real.gap.value)), abs(math.log(real.gap.value))
        return apart <= max(_NEAR, _PART_OF_THE_GAP * whole)

    def beside(self, claim: Claim) -> Iterator[Claim]:
        """The claim on the stand-in, with a cause if it had none; and then the same claim at the talk's size."""
        if self.data is None:
            yield claim
            return
        drawn = self.judged[claim.claim][DRAWN]
        large, (real, twin) = drawn[max(drawn)], self._at_the_real_size(claim.claim)
        name = large.gap.name if large.gap else ""
        on_real, there = (
            f"{rounded(_value(real))} on real text",
            f"at the talk's size, where {name} is {_value(large):.4g}",
        )
        course = (
            f"it is {listed(map(_value, drawn.values()))} on {listed(drawn)} semi-synthetic documents, and "
            f"{on_real} of {max(self.judged[claim.claim][REAL]):,}"
        )
        if not self.speaks(claim.claim):
            gaps = f"at the real size, {name} is {rounded(_value(twin))} on it and {on_real}"
            own = cause("Our data", f"the semi-synthetic text cannot speak for the real: {gaps}", True)
            small = cause("Our data", f"the stand-in is small and the semi-synthetic text is unlike it: {gaps}", True)
            large = replace(large, is_testable=False, cause=own)
        elif large.verdict == "holds":
            small = cause("The scale", f"it holds {there}: {course}", True)
        else:
            small = cause("The claim", f"it fails {there}: {course}", large.is_testable)
            large = replace(large, cause=large.cause or claim.cause or small)
        yield replace(claim, cause=claim.cause or small or large.cause)
        yield replace(large, claim=claim.claim + AT_SCALE, data=self.data)

    def _at_the_real_size(self, statement: str) -> tuple[Claim, Claim]:
        real, drawn = self.judged[statement][REAL], self.judged[statement][DRAWN]
        return real[max(real)], drawn[max(real)]


def _value(claim: Claim) -> float:
    return claim.gap.value if claim.gap else math.nan
