"""Read one input's documents and their periods, by the settings that a model keeps from its first input."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._messages.options import option, uses_flags
from polytopic._messages.progress import notes
from polytopic._messages.remarks import heard, repeat
from polytopic.io.dates import PERIODS, UNDATED, Calendar, read_periods
from polytopic.io.documents import Documents, Reading, read_documents
from polytopic.io.header import plain_name
from polytopic.io.headers import first_rows, with_header
from polytopic.io.parts import Parts, read_tables
from polytopic.io.paths import table_files


@dataclass(frozen=True)
class InputSettings:
    """The first input's name, its `columns` by role, the columns `kept` beside them, and how its dates were read.

    `header` has the names that the user gave to its columns, if it had none of its own.
    """

    source: str
    columns: dict[str, str]
    kept: list[str]
    timed: bool
    grouped: bool
    period: str | None
    date_order: str | None
    skip_bad_dates: bool
    header: list[str]

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.period)


def check_period(how: Reading, period: str | None) -> None:
    if period not in (None, *PERIODS):
        raise ValueError(f"{option('period')} cannot be {period!r}. Choose from {', '.join(PERIODS)}.")
    if period and how.time is None:
        raise ValueError(f"{option('period')} needs {option('time')}, the column of dates.")


def first_settings(
    sample: Documents, period: str | None, order: str | None, skip_bad_dates: bool, header: Sequence[str]
) -> InputSettings:
    """The settings for the first input and all later ones, from a sample of its documents."""
    kept = [name for name in sample.kept if not name == sample.names.get("id") == "id"]
    if clashes := [name for name in kept if re.fullmatch(r"id|topic_\d+", name)]:
        raise ValueError(
            f"{option('keep')} cannot take the column {clashes[0]!r}, as the results have one of that name."
        )
    timed, grouped, calendar = "time" in sample.cells, "group" in sample.cells, Calendar(period, order)
    if timed:  # Its faults are told with those of the other documents, once their periods are read.
        (_, calendar), said = heard(read_periods, uses_flags(), sample.cells["time"], sample.where, period, order, True)
        repeat(remark for remark in said if not remark.is_warning)
    name = Path(sample.source).name or sample.source
    return InputSettings(
        name, sample.names, kept, timed, grouped, calendar.period, calendar.order, skip_bad_dates, list(header or ())
    )


def periods_of(documents: Documents, settings: InputSettings) -> np.ndarray:
    """All 0 if the documents have no times."""
    if "time" not in documents.cells:
        return np.zeros(documents.size, dtype=np.int64)
    period = settings.period or "year"  # Whole numbers stay themselves, and dates join a model of years.
    times = documents.cells["time"]
    return read_periods(times, documents.where, period, settings.date_order, settings.skip_bad_dates)[0]


def check_dated(periods: np.ndarray, parts: Parts) -> None:
    if (undated := periods == UNDATED).all():
        raise ValueError(f"No document of {parts.source} has a time.")
    if undated.any():
        warnings.warn(
            f"{undated.sum()} of {len(undated)} documents have no date (the first: "
            f"{parts.take(undated.argmax(keepdims=True)).where(0)}). They get shares, but belong to no period.",
            stacklevel=4,
        )


def read_later(
    source: Any, how: Reading, first: InputSettings, words: list[str], date_order: str | None, skip_bad_dates: bool
) -> tuple[Documents, np.ndarray | None]:
    """The documents, and their periods if they have times. `words` are the model's, for counts that come without."""
    for role, used in (("time", first.timed), ("group", first.grouped)):
        if getattr(how, role) is not None and not used:
            raise ValueError(f"The model was fitted without {option(role)}, so it cannot take one now. Leave it out.")
    documents = _later_documents(source, how, first, words)
    if "id" in first.columns and "id" not in documents.cells:
        notes.info(f"{documents.source} has no column {first.columns['id']!r}, so its documents are numbered.")
    if "time" not in documents.cells:
        return documents, None
    dates: dict[str, Any] = {
        "date_order": date_order or first.date_order,
        "skip_bad_dates": skip_bad_dates or first.skip_bad_dates,
    }
    check_dated(periods := periods_of(documents, replace(first, **dates)), Parts.of(documents))
    return documents, periods


def _later_documents(source: Any, how: Reading, first: InputSettings, words: list[str]) -> Documents:
    """By the first input's column names, where the input has them and `how` names no others."""
    paths, asked = table_files(source, how.format, how.encoding), list(how.names.values())
    how = with_header(how, paths, first.header, asked)
    if len(paths) > 1:
        usual = {role: name for role, name in first.columns.items() if getattr(how, role) is None}
        if table := first_rows(paths, how, asked, [*usual.values(), *first.kept]):
            found: dict[str, Any] = {role: name for role, name in usual.items() if table.find(name)}
            how = replace(how, **found, keep=list(filter(table.find, first.kept)))
        documents = read_tables(source, paths, how)
    else:
        words = [] if "text" in first.columns else words
        documents = read_documents(paths[0] if paths else source, how, first.columns, words, first.kept)
    spelt = {plain_name(name): name for name in first.kept}  # A later input may write `title` as `Title`.
    kept = {name if name in first.kept else spelt[plain_name(name)]: cells for name, cells in documents.kept.items()}
    return replace(documents, kept=kept)
