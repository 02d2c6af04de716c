"""Scores over a few seeds, as bars and as a table's cells."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes


def mean_and_range(values: pd.Series, digits: int = 3) -> str:
    """Such as "0.950 (0.940 to 0.960)"; the mean alone if the range rounds to nothing."""
    if values.isna().all():
        return ""
    mean, low, high = (f"{value:z.{digits}f}" for value in (values.mean(), values.min(), values.max()))
    return mean if low == high else f"{mean} ({low} to {high})"


def grouped_bars(
    axes: Axes, rows: pd.DataFrame, value: str, kinds: dict[str, str], methods: dict[str, tuple[str, str]]
) -> None:
    """The mean and range of `value`, by the columns `kind` and `method`. A method has a label and a colour."""
    rows = rows.dropna(subset=value)
    shown, ticks = [method for method in methods if method in set(rows.method)], list(rows.kind.unique())
    width = 0.84 / len(shown)
    for number, method in enumerate(shown):
        scores = rows[rows.method == method].groupby("kind", sort=False)[value]
        mean, (label, colour) = scores.mean(), methods[method]
        errors = np.abs([mean - scores.min(), scores.max() - mean])
        places = np.arange(len(ticks)) - 0.42 + (number + 0.5) * width
        bars = axes.bar(places, mean, width, yerr=errors, color=colour, label=label, error_kw={"lw": 0.8})
        axes.bar_label(bars, fmt="{:z.2f}", fontsize=6.5, padding=1)
    axes.set_xticks(range(len(ticks)), [kinds[kind] for kind in ticks])
    axes.grid(visible=False, axis="x")
