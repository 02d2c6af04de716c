"""The periods of a trend: those that are drawn, runs of them, and a few long stretches."""

import numpy as np

from polytopic.io.dates import UNDATED

_ERAS = 4
_STRAYS = 0.001


def timeline(periods: np.ndarray, step: int, max_points: int) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced periods, and for each document the place of the last one up to its own, or −1 if it is undated."""
    dated = periods != UNDATED
    first, last = periods[dated].min(), periods[dated].max()
    width = step * -(-((last - first) // step + 1) // max_points)
    return np.arange(first, last + 1, width), np.where(dated, (periods - first) // width, -1)


def runs_of_periods(periods: np.ndarray, least: float) -> np.ndarray:
    """For each row, the first period of its run: neighbouring periods that together have at least `least` rows."""
    distinct, places, sizes = np.unique(periods, return_inverse=True, return_counts=True)
    firsts, first, held, left = np.empty_like(distinct), 0, 0, len(periods)
    for place, size in enumerate(sizes):
        if held >= least and left >= least:
            first, held = place, 0
        firsts[place], held, left = distinct[first], held + size, left - size
    return firsts[places]


def drawn_periods(periods: np.ndarray, has_words: np.ndarray) -> np.ndarray:
    """Each document's period, or `UNDATED` if it is left out of the trends.

    Those are the documents without words, and the earliest and latest thousandth if they have periods to themselves:
    one mistyped year would otherwise stretch every chart.
    """
    periods = np.where(has_words, periods, UNDATED)
    if not (dated := periods != UNDATED).any():
        return periods
    first, last = np.quantile(periods[dated], [_STRAYS, 1 - _STRAYS], method="inverted_cdf")
    return np.where((periods >= first) & (periods <= last), periods, UNDATED)


def eras(periods: np.ndarray) -> np.ndarray:
    """Each document's stretch of time from 0, or −1. They have equal numbers of documents, but no period is divided."""
    found, is_dated = np.full(len(periods), -1), periods != UNDATED
    _, places, sizes = np.unique(periods[is_dated], return_inverse=True, return_counts=True)
    parts = _ERAS * (2 * sizes.cumsum() - sizes) // max(2 * len(places), 1)
    found[is_dated] = np.unique(parts, return_inverse=True)[1][places]
    return found
