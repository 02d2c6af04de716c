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
    documents = [
        {
            "row": int(row),
            "cells": [_shortened(column[place]) for column in columns.values()],
            "period": None if periods[place] == UNDATED else int(periods[place]),
            "group": int(groups[place]),
            "shares": {
                findings.numbers[topic]: round(float(values[place, topic]), 6)
                for topic in np.flatnonzero(is_held[place])
            },
        }
        for place, row in enumerate(rows)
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
        for topic, (peak, (rows, held)) in enumerate(zip(peaks, found, strict=True)):
            if peak:
                within = np.flatnonzero((periods >= peak.first) & (periods <= peak.last))
                rows, held = np.append(rows, own.start + within), np.append(held, values[within, topic])
                best = np.argsort(-held, kind="stable")[:_AT_PEAK]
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
    is_link = cell.lower().startswith(("http://", "https://")) and len(cell) <= _LINK and " " not in cell
    return cell if len(cell) <= _CELL or is_link else f"{cell[:_CELL]} …"
