"""The documents that the report holds: each topic's examples, and those with most of it, overall and at its peak."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.timelines import Peak
from polytopic.analysis.output.sets import period_labels
from polytopic.analysis.summaries import shares
from polytopic.batches import Batch
from polytopic.io.dates import UNDATED

_LEADING, _AT_PEAK = 10, 3
_MAIN_TOPICS, _LEAST_SHARE = 6, 0.01  # Which of a document's shares are held, besides those that it is listed for.
_CELL, _LINK = 200, 2000  # Characters of a kept column. A link is of no use unless it is whole.


def listed_content(findings: Conclusions, has_trends: bool) -> dict[str, Any]:
    peaks = findings.peaks if has_trends else [None] * len(findings.numbers)
    examples = [np.array([one.document for one in own], np.intp) for own in findings.examples]
    leading = shares.leading(findings.corpus, findings.average, _LEADING)
    chosen = list(map(np.concatenate, zip(examples, leading, _at_peaks(findings, peaks), strict=True)))
    rows = np.unique(np.concatenate(chosen))
    values = findings.corpus.cells(attrgetter("shares"), rows)
    is_held = values >= np.maximum(np.sort(np.nan_to_num(values))[:, -_MAIN_TOPICS:][:, :1], _LEAST_SHARE)
    for topic, own in enumerate(chosen):
        is_held[np.searchsorted(rows, own), topic] = True
    is_held &= ~np.isnan(values)

    columns, roles = _columns(findings, rows)
    periods = findings.drawn_periods[rows]
    groups = findings.ranked_groups[0][rows] if findings.state.settings.grouped else np.full(len(rows), -1)
    held: list[dict[int, float]] = [{} for _ in rows]
    for place, topic, share in zip(*map(np.ndarray.tolist, (*np.nonzero(is_held), values[is_held])), strict=True):
        held[place][findings.numbers[topic]] = round(share, 6)
    cells = zip(*(map(_shortened, column) for column in columns.values()), strict=True)
    documents = [
        {"row": row, "cells": list(own), "period": None if period == UNDATED else period, "group": group, "shares": its}
        for row, own, period, group, its in zip(
            rows.tolist(), cells, periods.tolist(), groups.tolist(), held, strict=True
        )
    ]
    excerpts = {
        number: [{"row": int(one.document), "text": one.text} for one in own]
        for number, own in zip(findings.numbers, findings.examples, strict=True)
    }
    return {"fields": list(columns), "roles": roles, "documents": documents, "examples": excerpts}


def _at_peaks(findings: Conclusions, peaks: Sequence[Peak | None]) -> list[np.ndarray]:
    found = [(np.empty(0, np.intp), np.empty(0, np.float32))] * len(peaks)
    for own, batch in findings.corpus.slices():
        values, periods = batch.shares, findings.drawn_periods[own]
        spans = {
            peak[:2]: np.flatnonzero((periods >= peak.first) & (periods <= peak.last)) for peak in set(peaks) if peak
        }
        for topic, (peak, (rows, held)) in enumerate(zip(peaks, found, strict=True)):
            if peak:
                within = spans[peak[:2]]
                rows, held = np.append(rows, own.start + within), np.append(held, values[within, topic])
                best = shares.largest(np.nan_to_num(held), _AT_PEAK)
                found[topic] = rows[best], held[best]
    return [rows for rows, _ in found]


def _columns(findings: Conclusions, rows: np.ndarray) -> tuple[dict[str, Any], dict[str, int]]:
    """The id, time, group and kept columns, under the input's own names; and the places of those with a role."""
    settings, periods, names = findings.state.settings, findings.periods[rows], {}
    columns: dict[str, Any] = {settings.columns.get("id", "document"): findings.corpus.cells(attrgetter("ids"), rows)}
    if settings.timed:
        names["period"] = settings.period or settings.columns.get("time", "time")
        columns[names["period"]] = dates = np.full(len(rows), "", dtype=object)
        dates[periods != UNDATED] = period_labels(findings, periods[periods != UNDATED])
    if settings.grouped:
        names["group"] = settings.columns.get("group", "group")
        columns[names["group"]] = findings.groups[1][findings.groups[0][rows]]
    columns |= {name: findings.corpus.cells(partial(_kept, name), rows) for name in settings.kept}
    if any(titles := findings.titles(rows)):
        names["title"] = findings.title_column or "title"
        columns.setdefault(names["title"], titles)
    return columns, {role: list(columns).index(name) for role, name in names.items()}


def _kept(name: str, batch: Batch) -> np.ndarray:
    return batch.kept[name]


def _shortened(cell: str) -> str:
    is_link = _CELL < len(cell) <= _LINK and cell.lower().startswith(("http://", "https://")) and " " not in cell
    return cell if len(cell) <= _CELL or is_link else f"{cell[:_CELL]} …"
