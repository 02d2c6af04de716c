"""The sets of documents that the report compares: the points of its trends, a few stretches of time, and groups."""

from typing import Any

import numpy as np

from polytopic.analysis.inference.comparisons import Comparisons
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.intervals import Averages
from polytopic.analysis.inference.timelines import Timeline
from polytopic.analysis.inference.units import Unit
from polytopic.analysis.summaries.trends import round_numbers
from polytopic.io.dates import UNDATED

_PARTS = 100_000  # A share is a whole number of these, which keeps the page small.
_MAX_GROUPS = 2000
_TO_END = {"week": np.timedelta64(6, "D"), "hour": np.timedelta64(59, "m")}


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


def end_labels(findings: Conclusions, periods: Any) -> list[str]:
    """What ends a range. A week goes by its first day, but a range of weeks ends on the last."""
    labels, settings = period_labels(findings, periods), findings.state.settings
    if not settings.timed or settings.period not in _TO_END:
        return labels
    return [str(np.datetime64(label) + _TO_END[settings.period]).replace("T", " ") for label in labels]


def span_labels(findings: Conclusions, firsts: Any, lasts: Any) -> list[str]:
    alone = "week of " * (findings.state.settings.timed and findings.state.settings.period == "week")
    spans = zip(np.equal(firsts, lasts), period_labels(findings, firsts), end_labels(findings, lasts), strict=True)
    return [
        alone + start if is_one else f"{start}{'–' if start.isdigit() else ' to '}{end}" for is_one, start, end in spans
    ]


def era_labels(findings: Conclusions) -> list[str]:
    periods = [findings.drawn_periods[findings.eras == era] for era in range(findings.eras.max() + 1)]
    return span_labels(findings, [own.min() for own in periods], [own.max() for own in periods])


def point_name(findings: Conclusions, timeline: Timeline) -> str:
    """Such as "one week" or "5 years"."""
    unit, count = period_unit(findings, timeline.firsts[0]), timeline.width // findings.state.settings.calendar.step
    return f"one {unit}" if count == 1 else f"{count} {unit}{'es' if unit == 'batch' else 's'}"


def time_content(findings: Conclusions) -> dict[str, Any] | None:
    """The trends in up to three degrees of detail, and the stretches of time. None unless there are two periods."""
    if (
        findings.periods == findings.periods[0]
    ).all():  # Most have no times, and then need neither averages nor `scipy.special`.
        return None
    if (usual := findings.usual_timeline) is None or usual.firsts[0] == usual.lasts[-1]:
        return None
    widths, labels, has_words = findings.timeline_widths[0], era_labels(findings), findings.has_words
    is_undated = findings.periods == UNDATED
    return {
        "timelines": [_timeline(findings, usual if one == usual.width else findings.timeline(one)) for one in widths],
        "usual": widths.index(usual.width),
        "rounds": round_numbers(findings.state.settings.period),
        "eras": _sets(findings.time_averages(findings.eras, len(labels)), labels)
        | _tests(findings.era_differences, len(labels), findings.mix and "the mix of groups")
        | _unit(findings.time_unit, findings),
        "notDrawn": {
            "empty": int(np.sum(~has_words)),
            "undated": int(np.sum(has_words & is_undated)),
            "stray": int(np.sum(has_words & ~is_undated & (usual.codes < 0))),
        },
    }


def groups_content(findings: Conclusions) -> dict[str, Any]:
    """The groups that have words, the largest first."""
    (codes, names), settings = findings.ranked_groups, findings.state.settings
    n_groups, column = int(codes[findings.has_words].max()) + 1, settings.columns.get("group", "group")
    # A bare number would read as a count or a topic.
    labels = [f"{column} {name}" if name.isdigit() else name or "(blank)" for name in names[:n_groups][:_MAX_GROUPS]]
    return (
        _sets(findings.group_averages(np.where(codes < len(labels), codes, -1), len(labels)), labels)
        | _tests(findings.group_differences, len(labels), "time" if settings.timed else None)
        | _unit(findings.unit, findings)
        | {"column": column, "leftOut": n_groups - len(labels)}
    )


def _timeline(findings: Conclusions, timeline: Timeline) -> dict[str, Any]:
    starts, point = timeline.firsts // timeline.width * timeline.width, point_name(findings, timeline)
    steady = findings.at_constant_mix(timeline.codes, timeline.averages)
    return _sets(timeline.averages, span_labels(findings, timeline.firsts, timeline.lasts)) | {
        "steady": [None if np.isnan(own).all() else _in_parts(own) for own in steady.T],
        "thin": np.flatnonzero(timeline.is_thin).tolist(),
        "highest": timeline.highest,
        "first": int(starts[0]),
        "width": timeline.width,
        "starts": period_labels(findings, starts),
        "point": point,
        "axis": f"Each point is {point}"
        + ", named by its start" * (point == "one week" or not point.startswith("one")),
    }


def _unit(unit: Unit, findings: Conclusions) -> dict[str, str]:
    return {"unit": unit.describe(findings.has_words)}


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
