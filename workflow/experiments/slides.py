"""The talk's slides, as `workflow/report/slides.yaml` lists them."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import yaml


@dataclass(frozen=True)
class Slide:
    """An entry of `slides.yaml`, which describes the fields."""

    slide: str
    published: str
    figures: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    until: str = "Origin"
    claims: list[str] = field(default_factory=list)

    def among(self, claims: pd.DataFrame) -> pd.DataFrame:
        """Its own rows of the table of claims."""
        matches = pd.DataFrame({phrase: claims.claim.str.contains(phrase, regex=False) for phrase in self.claims})
        return claims[matches.any(axis=1)] if self.claims else claims[:0]


def read_slides(path: str) -> dict[str, list[Slide]]:
    """By section, in order."""
    sections = yaml.safe_load(Path(path).read_text(encoding="utf-8"))
    return {heading: [Slide(**entry) for entry in entries] for heading, entries in sections.items()}
