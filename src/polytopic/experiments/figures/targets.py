"""Measured figures beside the bounds that the config sets for them."""

from typing import Any

import pandas as pd

from polytopic.experiments.tidy import rounded

_BOUNDS = {"at_most": ("≤", float.__le__), "at_least": ("≥", float.__ge__), "under": ("<", float.__lt__)}


def against_targets(figures: list[tuple[str, str, float]], targets: dict[str, Any]) -> pd.DataFrame:
    """A row for each figure, given as the key of its target, its description and its value."""
    rows = []
    for key, description, value in figures:
        row = {"figure": description, "measured": rounded(value), "target": "", "met": ""}
        for kind, limit in targets.get(key, {}).items():
            sign, holds = _BOUNDS[kind]
            row |= {"target": f"{sign} {limit:g}", "met": "yes" if holds(float(value), float(limit)) else "NO"}
        rows.append(row)
    return pd.DataFrame(rows)
