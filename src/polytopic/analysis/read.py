"""Read one input's documents and their periods, by the settings that a model keeps from its first input."""

import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._options import option
from polytopic._progress import notes
from polytopic.corpus.dates import PERIODS, UNDATED, Calendar, read_periods
from polytopic.corpus.documents import Documents, Reading, read_documents


@dataclass(frozen=True)
class InputSettings:
    """The first input's name, its `columns` by role, the columns `kept` beside them, and how its dates were read."""

    source: str
    columns: dict[str, str]
    kept: list[str]
    timed: bool
    grouped: bool
    period: str | None
    date_order: str | None
    skip_bad_dates: bool

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.period)


def read_first(
    source: Any, how: Reading, period: str | None, date_order: str | None, skip_bad_dates: bool
) -> tuple[Documents, np.ndarray, InputSettings]:
    """The documents, their periods (all 0 if they have no times), and the settings for later inputs."""
    if period not in (None, *PERIODS):
        raise ValueError(f"{option('period')} cannot be {period!r}. Choose from {', '.join(PERIODS)}.")
    if period and how.time is None:
        raise ValueError(f"{option('period')} needs {option('time')}, the column of dates.")
    documents = read_documents(source, how, {})
    kept = [name for name in documents.kept if not name == documents.names.get("id") == "id"]
    if clashes := [name for name in kept if re.fullmatch(r"id|topic_\d+", name)]:
        raise ValueError(
            f"{option('keep')} cannot take the column {clashes[0]!r}, as the results have one of that name."
        )
    timed, grouped = "time" in documents.cells, "group" in documents.cells
    periods, calendar = np.zeros(documents.size, dtype=np.int64), Calendar(period, date_order)
    if timed:
        periods, calendar = _periods(documents, period, date_order, skip_bad_dates)
    name = Path(documents.source).name or documents.source
    settings = InputSettings(
        name, documents.names, kept, timed, grouped, calendar.period, calendar.order, skip_bad_dates
    )
    return documents, periods, settings


def read_later(
    source: Any, how: Reading, first: InputSettings, words: list[str], date_order: str | None, skip_bad_dates: bool
) -> tuple[Documents, np.ndarray | None]:
    """The documents, and their periods if they have times. `words` are the model's, for counts that come without."""
    for role, used in (("time", first.timed), ("group", first.grouped)):
        if getattr(how, role) is not None and not used:
            raise ValueError(f"The model was fitted without {option(role)}, so it cannot take one now. Leave it out.")
    if how.keep:
        raise ValueError(f"The kept columns are those of the first fit, so leave {option('keep')} out.")
    documents = read_documents(source, how, first.columns, () if "text" in first.columns else words, first.kept)
    if "id" in first.columns and "id" not in documents.cells:
        notes.info(f"{documents.source} has no column {first.columns['id']!r}, so its documents are numbered.")
    if "time" not in documents.cells:
        return documents, None
    period = first.period or "year"  # Whole numbers stay themselves, and dates join a model of years.
    return documents, _periods(
        documents, period, date_order or first.date_order, skip_bad_dates or first.skip_bad_dates
    )[0]


def _periods(
    documents: Documents, period: str | None, order: str | None, skip_bad: bool
) -> tuple[np.ndarray, Calendar]:
    periods, calendar = read_periods(documents.cells["time"], documents.where, period, order, skip_bad)
    if (undated := periods == UNDATED).all():
        raise ValueError(f"No document of {documents.source} has a time.")
    if undated.any():
        warnings.warn(
            f"{undated.sum()} of {len(undated)} documents have no date (the first: "
            f"{documents.where(int(undated.argmax()))}). They get shares, but belong to no period.",
            stacklevel=4,
        )
    return periods, calendar
