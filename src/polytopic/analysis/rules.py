"""A model's settings, fixed at its first fit."""

from dataclasses import dataclass

from polytopic.analysis.vectorise import TextRules


@dataclass(frozen=True)
class Rules:
    """`names` are the first input's columns."""

    names: dict[str, str]
    text: TextRules
    period: str | None
    date_order: str | None
    skip_bad_dates: bool
    resolution: float
    seed: int
    timed: bool
    grouped: bool
