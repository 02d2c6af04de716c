"""The periods of a trend: those that are drawn, runs of them, and a few long stretches."""

from collections.abc import Sequence

import numpy as np

from polytopic.io.dates import UNDATED

_ERAS = 4
_STRAYS = 0.001
_MAX_POINTS, _MAX_VALUES = 2400, 150_000  # In a trend, and in those of all the topics.
_USUAL_POINTS, _FEW_POINTS, _COARSE_POINTS = 130, 12, 30
_ENOUGH = 5  # Documents behind a typical point.
_TENS = [factor * 10**power for power in range(10) for factor in (1, 2, 5)]
_ROUND_NUMBERS = {
    "quarter": [1, 2, *(4 * years for years in _TENS)],
    "month": sorted([1, 3, 6, 36, *(12 * years for years in _TENS)]),
    "week": [1, 2, 4, 13, 26, *(52 * years for years in _TENS)],
    "day": [1, 7, 14, 28, 91, 182, *(364 * years for years in _TENS)],
    "hour": [1, 3, 6, 12, *(24 * days for days in _TENS)],
    "minute": [1, 5, 15, 30, 60, 180, 360, 720, *(1440 * days for days in _TENS)],
    "decade": [10 * decades for decades in _TENS],
}


def timeline(periods: np.ndarray, step: int, max_points: int) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced periods, and for each document the place of the last one up to its own, or −1 if it is undated."""
    dated = periods != UNDATED
    first, last = periods[dated].min(), periods[dated].max()
    width = step * -(-((last - first) // step + 1) // max_points)
    return np.arange(first, last + 1, width), np.where(dated, (periods - first) // width, -1)


def round_numbers(period: str | None) -> list[int]:
    """The numbers of periods that a point may pool, or that may lie between the ticks of an axis."""
    return _ROUND_NUMBERS.get(period or "", _TENS)


def widths(dated: np.ndarray, rounds: Sequence[int], n_topics: int) -> tuple[list[int], int]:
    """How many periods a point may pool; and the usual number, at which most points have enough documents."""
    first, last, max_points = dated.min(), dated.max(), min(_MAX_POINTS, _MAX_VALUES // n_topics)
    points = {width: last // width - first // width + 1 for width in rounds}
    finest, *coarser = (width for width in rounds if points[width] <= max_points)
    offered = [finest, *(width for width in coarser if points[width] >= _FEW_POINTS)]

    def is_steady(width: int) -> bool:
        sizes = np.bincount(dated // width - first // width)
        return len(sizes) <= _USUAL_POINTS and float(np.median(sizes)) >= _ENOUGH

    usual = next(filter(is_steady, offered), offered[-1])
    coarse = next((width for width in offered if width >= usual and points[width] <= _COARSE_POINTS), usual)
    return sorted({finest, usual, coarse}), usual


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
