"""One rule turns a claim's checks into its verdict."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

RULE = (
    "Each claim is checked on the stored runs, in every setting that was tried. It **holds** if it is so in all of "
    "them, holds **partly** if it is so in some, and **fails** if in none. A claim that a method is the best or the "
    "worst, or that something helps, is simply so or not; and one counterexample fails a proposition. Where the "
    "talk gives its settings, they and our defaults are judged apart."
)
CAUSES = (
    "Beside a claim that does not hold stands its cause: our code, our stand-in data, the scale, the baseline's "
    "library, or the claim itself. A cause's figures come from the stored runs, and it is shown only where those runs "
    "bear it out."
)
NOT_TESTABLE = "not testable here"
SETTINGS = {True: "published settings", False: "our defaults"}  # By whether they are the published ones.


def cause(
    blame: Literal["Our code", "Our data", "The scale", "The baseline", "The claim"], finding: str, supported: Any
) -> str:
    """One sentence on why a claim does not hold, or nothing unless every truth value in `supported` is true.

    `finding` is what an experiment showed, without a capital or a full stop. `supported` tests what it says.
    """
    return f"{blame}: {finding}." if np.size(supported) and np.all(supported) else ""


class Gap(NamedTuple):
    """The figure on which a claim turns, and the value at which its verdict changes."""

    name: str
    value: float
    bound: float
    is_ratio: bool = True


@dataclass(frozen=True)
class Claim:
    """What the talk says, what was measured and on what, and the test in words.

    `checks` is one truth value, or one for each setting that was tried. Conditions that must all hold are one check.
    `cause` comes from the function of that name. A claim that is followed across the corpus's sizes has a `gap`.
    """

    claim: str
    published: str
    measured: str = ""
    data: str = ""
    test: str = ""
    checks: Any = ()
    cause: str = ""
    gap: Gap | None = None
    is_testable: bool = True

    @property
    def outcomes(self) -> np.ndarray:
        return np.asarray(self.checks, dtype=bool).ravel()

    @property
    def verdict(self) -> str:
        if not self.is_testable:
            return NOT_TESTABLE
        if not self.outcomes.size:
            return "not run"
        return "holds" if self.outcomes.all() else "partly" if self.outcomes.any() else "fails"

    @property
    def shown_cause(self) -> str:
        """A claim that holds needs no cause."""
        return self.cause if self.verdict in ("partly", "fails", NOT_TESTABLE) else ""

    @property
    def count(self) -> str:
        """In how many of its settings it holds, where that is not plain from the verdict."""
        return f" (holds in {self.outcomes.sum()} of {self.outcomes.size} settings)" if self.verdict == "partly" else ""
