"""One rule turns a claim's checks into its verdict."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

RULE = (
    "Each claim is a list of checks on the stored runs. It **holds** if all pass, holds **partly** if at least "
    "half do, and **fails** otherwise. With no check it is **not run**."
)


@dataclass(frozen=True)
class Claim:
    """What the talk says, what was measured and on what, the test in words, and its outcomes."""

    claim: str
    published: str
    measured: str = ""
    data: str = ""
    test: str = ""
    checks: Collection[Any] = ()

    @property
    def outcomes(self) -> list[bool]:
        return [bool(check) for check in self.checks]

    @property
    def verdict(self) -> str:
        passed, total = sum(self.outcomes), len(self.outcomes)
        if total == 0:
            return "not run"
        return "holds" if passed == total else "partly" if 2 * passed >= total else "fails"
