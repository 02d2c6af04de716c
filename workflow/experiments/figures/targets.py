"""Measured figures beside the bounds that the config sets for them."""

from typing import Any

import pandas as pd

from experiments.phrases import rounded

_BOUNDS = {"at_most": ("≤", float.__le__), "at_least": ("≥", float.__ge__), "under": ("<", float.__lt__)}


def against_targets(figures: list[tuple[str, str, float]], targets: dict[str, Any]) -> pd.DataFrame:
    """A row for each figure, given as the key of its target, its description and its value."""
    return pd.DataFrame(
        {"figure": description, "measured": rounded(value)} | verdict(value, targets.get(key, {}))
        for key, description, value in figures
    )


def verdict(value: float, bound: dict[str, float]) -> dict[str, str]:
    for kind, limit in bound.items():
        sign, holds = _BOUNDS[kind]
        return {"target": f"{sign} {limit:g}", "met": "yes" if holds(float(value), float(limit)) else "NO"}
    return {"target": "", "met": ""}
