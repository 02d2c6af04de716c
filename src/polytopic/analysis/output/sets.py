"""The sets of documents that the report compares: the points of its trends, a few stretches of time, and groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polytopic.analysis.inference.comparisons import Comparisons
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.intervals import Averages
from polytopic.io.dates import UNDATED

_PARTS = 100_000  # A share is a whole number of these, which keeps the page small.
_MAX_POINTS, _MAX_VALUES = 2400, 150_000  # In a trend, and in those of all the topics.
_MAX_GROUPS = 2000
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


def period_labels(findings: Conclusions, periods: Any) -> list[str]:
    """Without times, each update is a period."""
    return (
        findings.state.settings.calendar.labels(periods)
        if findings.state.settings.timed
        else [f"batch {n + 1}" for n in periods]
    )


def period_unit(findings: Conclusions, first: int) -> str:
    """What a period is called. Plain numbers are taken for years if the `first` looks like one."""
    if not findings.state.settings.timed:
        return "batch"
    return findings.state.settings.period or ("year" if 1000 < first < 2200 else "period")


def span_labels(findings: Conclusions, firsts: Any, lasts: Any) -> list[str]:
    ends = zip(period_labels(findings, firsts), period_labels(findings, lasts), strict=True)
    return [first if first == last else f"{first}{'–' if first.isdigit() else ' to '}{last}" for first, last in ends]


def time_content(findings: Conclusions) -> dict[str, Any] | None:
    """The trends in up to three degrees of detail, and the stretches of time. None unless there are two periods."""
    periods, eras = findings.drawn_periods, findings.eras
    dated = np.sort(periods[periods != UNDATED])
    if not len(dated) or dated[0] == dated[-1]:
        return None
    rounds = _ROUND_NUMBERS.get(findings.state.settings.period or "", _TENS)
    widths, usual = _widths(dated, rounds, min(_MAX_POINTS, _MAX_VALUES // len(findings.word_counts)))
    ends = np.array([(periods[eras == era].min(), periods[eras == era].max()) for era in range(eras.max() + 1)])
    return {
        "timelines": [_timeline(findings, periods, dated[0], dated[-1], width) for width in widths],
        "usual": widths.index(usual),
        "rounds": rounds,
        "eras": _sets(findings.time_averages(eras, len(ends)), span_labels(findings, *ends.T))
        | _tests(findings.era_differences, len(ends), findings.mix and "the mix of groups"),
        "leftOut": int(findings.has_words.sum() - len(dated)),
    }


def usual_width(findings: Conclusions, dated: np.ndarray) -> int:
    """How many periods a point of a trend pools, unless the reader chooses otherwise."""
    return _widths(np.sort(dated), _ROUND_NUMBERS.get(findings.state.settings.period or "", _TENS), _MAX_POINTS)[1]


def groups_content(findings: Conclusions) -> dict[str, Any]:
    """The groups that have words, the largest first."""
    (codes, names), settings = findings.ranked_groups, findings.state.settings
    n_groups, column = int(codes[findings.has_words].max()) + 1, settings.columns.get("group", "group")
    # A bare number would read as a count or a topic.
    labels = [f"{column} {name}" if name.isdigit() else name or "(blank)" for name in names[:n_groups][:_MAX_GROUPS]]
    return (
        _sets(findings.group_averages(np.where(codes < len(labels), codes, -1), len(labels)), labels)
        | _tests(findings.group_differences, len(labels), "time" if settings.timed else None)
        | {"column": column, "leftOut": n_groups - len(labels)}
    )


def _widths(dated: np.ndarray, rounds: Sequence[int], max_points: int) -> tuple[list[int], int]:
    """How many periods a point may pool; and the usual number, at which most points have enough documents."""
    points = {width: dated[-1] // width - dated[0] // width + 1 for width in rounds}
    finest, *coarser = (width for width in rounds if points[width] <= max_points)
    offered = [finest, *(width for width in coarser if points[width] >= _FEW_POINTS)]

    def is_steady(width: int) -> bool:
        sizes = np.bincount(dated // width - dated[0] // width)
        return len(sizes) <= _USUAL_POINTS and float(np.median(sizes)) >= _ENOUGH

    usual = next(filter(is_steady, offered), offered[-1])
    coarse = next((width for width in offered if width >= usual and points[width] <= _COARSE_POINTS), usual)
    return sorted({finest, usual, coarse}), usual


def _timeline(findings: Conclusions, periods: np.ndarray, first: int, last: int, width: int) -> dict[str, Any]:
    step, starts = findings.state.settings.calendar.step, np.arange(first // width, last // width + 1) * width
    codes = np.where(periods == UNDATED, -1, periods // width - first // width)
    labels = span_labels(findings, np.maximum(starts, first), np.minimum(starts + width - step, last))
    unit = period_unit(findings, first)
    point = f"one {unit}" if width == step else f"{width // step} {unit}{'es' if unit == 'batch' else 's'}"
    named = width > step or unit == "week"
    steady = findings.at_constant_mix(codes, raw := findings.time_averages(codes, len(labels)))
    return _sets(raw, [f"week of {label}" for label in labels] if point == "one week" else labels) | {
        "steady": [None if np.isnan(own).all() else _in_parts(own) for own in steady.T],
        "first": int(starts[0]),
        "width": width,
        "starts": period_labels(findings, starts),
        "point": point,
        "axis": f"Each point is {point}" + ", named by its start" * named,
    }


def _sets(found: Averages, labels: list[str]) -> dict[str, Any]:
    return {
        "labels": labels,
        "sizes": found.sizes.tolist(),
        "shares": _in_parts(found.shares.T),
        "lows": _in_parts(found.lows.T, np.floor),
        "highs": _in_parts(found.highs.T, np.ceil),
    }


def _tests(found: Comparisons, n_sets: int, held: str | None) -> dict[str, Any]:
    """`held` is what the differences hold constant."""
    rows = zip(found.pairs, _in_parts(found.values), _in_parts(found.margins, np.ceil), found.is_clear, strict=True)
    tests = [
        {"a": a, "b": b, "values": values, "margins": margins, "clear": np.flatnonzero(is_clear).tolist()}
        for (a, b), values, margins, is_clear in rows
    ]
    return {"tests": tests, "few": np.flatnonzero(found.has_few[:n_sets]).tolist(), "held": held}


def _in_parts(shares: np.ndarray, rounded: np.ufunc = np.rint) -> list[list[int | None]]:
    """A share that was not measured is None."""
    whole = np.nan_to_num(rounded(_PARTS * shares)).astype(int).astype(object)
    whole[np.isnan(shares)] = None
    return whole.tolist()
