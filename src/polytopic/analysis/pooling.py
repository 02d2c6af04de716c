"""Pool periods and groups that are too small to show topics of their own."""

import numpy as np
import pandas as pd

_OTHERS = "(small groups)"


def runs_of_periods(periods: np.ndarray, least: float) -> np.ndarray:
    """For each row, the first period of its run: neighbouring periods that together have at least `least` rows."""
    distinct, places, sizes = np.unique(periods, return_inverse=True, return_counts=True)
    firsts, first, held, left = np.empty_like(distinct), 0, 0, len(periods)
    for place, size in enumerate(sizes):
        if held >= least and left >= least:
            first, held = place, 0
        firsts[place], held, left = distinct[first], held + size, left - size
    return firsts[places]


def pooled_groups(groups: np.ndarray, least: float) -> np.ndarray:
    """The groups, with those under `least` rows as one. If that one is still under it, it takes in the next too."""
    codes, _ = pd.factorize(groups, sort=True)
    sizes = np.bincount(codes)
    small = sizes < least
    if 0 < sizes[small].sum() < least and not small.all():
        small[np.where(small, np.inf, sizes).argmin()] = True
    return np.where(small[codes], _OTHERS, groups)
