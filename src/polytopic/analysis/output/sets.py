"""The sets of documents that the report compares: the points of its trends, a few stretches of time, and groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polytopic.analysis.inference.intervals import share_intervals
from polytopic.analysis.summaries.findings import Findings
from polytopic.analysis.summaries.shares import sizes_by, sums_by
from polytopic.batches import Corpus
from polytopic.io.dates import UNDATED

_PARTS = 100_000  # A share is a whole number of these, which keeps the page small.
_MAX_POINTS, _MAX_VALUES = 2400, 150_000  # In a trend, and in those of all the topics.
_MAX_GROUPS = 2000
_USUAL_POINTS, _FEW_POINTS, _COARSE_POINTS = 130, 12, 30
_ENOUGH = 5  # Documents behind a typical point.
_ERAS = 4
_STRAYS = 0.001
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


def period_labels(findings: Findings, periods: Any) -> list[str]:
    """Without times, each update is a period."""
    return (
        findings.state.settings.calendar.labels(periods)
        if findings.state.settings.timed
        else [f"batch {n + 1}" for n in periods]
    )


def period_unit(findings: Findings, first: int) -> str:
    """What a period is called. Plain numbers are taken for years if the `first` looks like one."""
    if not findings.state.settings.timed:
        return "batch"
    return findings.state.settings.period or ("year" if 1000 < first < 2200 else "period")


def span_labels(findings: Findings, firsts: Any, lasts: Any) -> list[str]:
    ends = zip(period_labels(findings, firsts), period_labels(findings, lasts), strict=True)
    return [first if first == last else f"{first}{'–' if first.isdigit() else ' to '}{last}" for first, last in ends]


def drawn_periods(findings: Findings) -> np.ndarray:
    """Each document's period, or `UNDATED` if it is left out of the trends.

    Those are the documents without words, and the earliest and latest thousandth if they have periods to themselves:
    one mistyped year would otherwise stretch every chart.
    """
    periods = np.where(findings.has_words, findings.periods, UNDATED)
    if not (dated := periods != UNDATED).any():
        return periods
    first, last = np.quantile(periods[dated], [_STRAYS, 1 - _STRAYS], method="inverted_cdf")
    return np.where((periods >= first) & (periods <= last), periods, UNDATED)


def time_content(findings: Findings, periods: np.ndarray) -> dict[str, Any] | None:
    """The trends in up to three degrees of detail, and the stretches of time. None unless there are two periods."""
    dated = np.sort(periods[periods != UNDATED])
    if not len(dated) or dated[0] == dated[-1]:
        return None
    rounds = _ROUND_NUMBERS.get(findings.state.settings.period or "", _TENS)
    widths, usual = _widths(dated, rounds, min(_MAX_POINTS, _MAX_VALUES // len(findings.word_counts)))
    # Equal numbers of documents, but no period is divided.
    eras = (_ERAS * (np.searchsorted(dated, periods) + np.searchsorted(dated, periods, "right"))) // (2 * len(dated))
    eras = np.where(periods == UNDATED, -1, np.searchsorted(np.unique(eras[periods != UNDATED]), eras))
    ends = np.array([(periods[eras == era].min(), periods[eras == era].max()) for era in range(eras.max() + 1)])
    return {
        "timelines": [_timeline(findings, periods, dated[0], dated[-1], width) for width in widths],
        "usual": widths.index(usual),
        "rounds": rounds,
        "eras": _sets(findings.corpus, eras, span_labels(findings, *ends.T)),
        "leftOut": int(findings.has_words.sum() - len(dated)),
    }


def usual_width(findings: Findings, dated: np.ndarray) -> int:
    """How many periods a point of a trend pools, unless the reader chooses otherwise."""
    return _widths(np.sort(dated), _ROUND_NUMBERS.get(findings.state.settings.period or "", _TENS), _MAX_POINTS)[1]


def groups_content(findings: Findings) -> dict[str, Any]:
    """The groups that have words, the largest first."""
    codes, names = findings.groups
    sizes = sizes_by(findings.corpus, codes, len(names))
    shown = np.argsort(-sizes, kind="stable")[: min(_MAX_GROUPS, np.count_nonzero(sizes))]
    places = np.full(len(names), -1)
    places[shown] = np.arange(len(shown))
    column = findings.state.settings.columns.get("group", "group")
    # A bare number would read as a count or a topic.
    labels = [f"{column} {name}" if name.isdigit() else name or "(blank)" for name in names[shown]]
    return _sets(findings.corpus, places[codes], labels) | {
        "column": column,
        "leftOut": int(np.count_nonzero(sizes) - len(shown)),
    }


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


def _timeline(findings: Findings, periods: np.ndarray, first: int, last: int, width: int) -> dict[str, Any]:
    step, starts = findings.state.settings.calendar.step, np.arange(first // width, last // width + 1) * width
    codes = np.where(periods == UNDATED, -1, periods // width - first // width)
    labels = span_labels(findings, np.maximum(starts, first), np.minimum(starts + width - step, last))
    unit = period_unit(findings, first)
    point = f"one {unit}" if width == step else f"{width // step} {unit}{'es' if unit == 'batch' else 's'}"
    named = width > step or unit == "week"
    return _sets(
        findings.corpus, codes, [f"week of {label}" for label in labels] if point == "one week" else labels
    ) | {
        "first": int(starts[0]),
        "width": width,
        "starts": period_labels(findings, starts),
        "point": point,
        "axis": f"Each point is {point}" + ", named by its start" * named,
    }


def _sets(corpus: Corpus, codes: np.ndarray, labels: list[str]) -> dict[str, Any]:
    sizes, sums = sizes_by(corpus, codes, len(labels)), sums_by(corpus, codes, len(labels))
    means, (lows, highs) = sums.means, share_intervals(sums)
    matrices = {"shares": np.rint(_PARTS * means), "lows": np.floor(_PARTS * lows), "highs": np.ceil(_PARTS * highs)}
    return {"labels": labels, "sizes": sizes.tolist()} | {name: _by_topic(parts) for name, parts in matrices.items()}


def _by_topic(parts: np.ndarray) -> list[list[int | None]]:
    """A share that was not measured is None."""
    whole = np.nan_to_num(parts).astype(int).astype(object)
    whole[np.isnan(parts)] = None
    return whole.T.tolist()
