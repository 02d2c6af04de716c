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
    target = " and ".join(f"{_BOUNDS[kind][0]} {limit:g}" for kind, limit in bound.items())
    holds = all(_BOUNDS[kind][1](float(value), float(limit)) for kind, limit in bound.items())
    return {"target": target, "met": ("yes" if holds else "NO") if bound else ""}
