"""A column of times, however it is spelt, as the numbers of calendar periods."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import takewhile

import numpy as np
import polars as pl

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic.io.files import Where
from polytopic.io.moments import read_moments
from polytopic.io.periods import FREQUENCIES, period_names, period_numbers
from polytopic.io.spans import part_of_year

PERIODS = ("decade", *FREQUENCIES)
DATE_ORDERS = ("dmy", "mdy", "ymd")
UNDATED = np.iinfo(np.int64).min

_BLANKS = ["", "na", "n/a", "nan", "nat", "null", "none", "unknown", "undated", "n.d.", "-", "?", "#n/a"]
_FIRST_YEAR = 100  # Exports write the year 0 or 1 for a date that they lack.
_YEARS_FROM = 1000  # Whole numbers with a lower median may count anything, such as weeks from 0.


@dataclass(frozen=True)
class Calendar:
    """Periods of one length. A year's number is the year, and a decade's its first. None: plain whole numbers.

    `order` is that of day and month in the dates that were read, where they showed it.
    """

    period: str | None = None
    order: str | None = None

    @property
    def step(self) -> int:
        return 10 if self.period == "decade" else 1

    @property
    def unit(self) -> str | None:
        """The period as the matching estimators know it."""
        return "year" if self.period == "decade" else self.period

    def labels(self, numbers: Sequence[int] | np.ndarray) -> list[str]:
        names = period_names(np.asarray(numbers, dtype=np.int64), self.unit)
        return [f"{name}s" for name in names] if self.period == "decade" else names


def read_periods(
    cells: Sequence[str], where: Where, period: str | None, order: str | None, skip_bad: bool
) -> tuple[np.ndarray, Calendar]:
    """Each cell's period, or `UNDATED`. Without a `period`, dates fall into the longest of which they span three."""
    if order not in (None, *DATE_ORDERS):
        raise ValueError(f"{option('date_order')} cannot be {order!r}. Choose from {', '.join(DATE_ORDERS)}.")
    texts = pl.Series(cells, dtype=pl.String).str.normalize("NFKC").str.strip_chars().str.strip_prefix("'")
    rows = np.flatnonzero(~texts.str.to_lowercase().is_in(_BLANKS).to_numpy())
    texts, periods = _without_gaps(texts.gather(rows)), np.full(len(cells), UNDATED)
    numbers = texts.cast(pl.Float64, strict=False).to_numpy()
    if (whole := (numbers == np.rint(numbers)) & (np.abs(numbers) < 10_000)).all():
        if len(rows) and period not in (None, "year", "decade"):
            raise ValueError(f"Periods of a {period} need dates, but the times are numbers such as {texts[0]}.")
        if len(rows) and _FIRST_YEAR < np.median(numbers) <= date.today().year:
            _warn_of_the_future(numbers, lambda place: where(rows[place]))
        real = (numbers >= _FIRST_YEAR) | (not len(rows) or np.median(numbers) < _YEARS_FROM)
        periods[rows[real]] = numbers[real] // Calendar(period).step * Calendar(period).step
        return periods, Calendar(period, order)

    moments, order = read_moments(texts, lambda place: where(rows[place]), order)
    if (bad := np.isnat(moments)).any():
        first = int(bad.argmax())
        cause = f"{where(rows[first])}: {texts[first][:40]!r} is not a date ({bad.sum()} of {len(bad)} times are not)."
        if not skip_bad:
            advice = f"Write it like 2021-03-04, or give {option('skip_bad_dates', True)} to leave those undated."
            raise ValueError(f"{cause} {advice}")
        warnings.warn(cause, stacklevel=2)
    real = moments >= np.datetime64(f"{_FIRST_YEAR:04}-01-01")
    moments = moments[real]
    _warn_of_the_future(period_numbers(moments, "year"), lambda place: where(rows[real][place]))
    if period is None and len(moments):
        period = "year" if (whole & (numbers != 0)).any() else _usual_period(moments, texts.filter(real))
        notes.info(f"Dates are grouped by {period}; {option('period')} changes that.")
    calendar = Calendar(period, order)
    periods[rows[real]] = period_numbers(moments, calendar.unit or "year") // calendar.step * calendar.step
    return periods, calendar


def _without_gaps(texts: pl.Series) -> pl.Series:
    """RIS and catalogues leave a place for a month or day that they lack: `2018/03//`, `2018///Fall`, `2018-03-00`."""
    texts = texts.str.replace(r"^([12]\d{3})(?:///(.+)|//?/?|[-/]00[-/]00/?)$", "$1 $2").str.strip_chars_end()
    return texts.str.replace(r"^([12]\d{3}[-/]\d\d?)(?:/|//\D*|[-/]00/?)$", "$1")


def _usual_period(moments: np.ndarray, texts: pl.Series) -> str:
    """The longest of which the dates span three; but none shorter than the quarters, months or weeks they name."""
    spanned = (name for name in ("year", "month") if np.ptp(period_numbers(moments, name)) >= 2)
    named = [part[1] for part in takewhile(bool, map(part_of_year, texts.unique())) if part]
    are_months = np.ptp(moments) > np.timedelta64(0, "s") and (moments == moments.astype("datetime64[M]")).all()
    shortest = max(named, key=PERIODS.index) if len(named) == texts.n_unique() else "month" if are_months else "day"
    return min(next(spanned, "day"), shortest, key=PERIODS.index)


def _warn_of_the_future(years: np.ndarray, where: Where) -> None:
    if 0 < (late := years > date.today().year + 1).sum() <= len(years) / 10:
        first = int(late.argmax())
        warnings.warn(
            f"{late.sum()} dates lie in the future (the first: {years[first]:.0f}, {where(first)}).", stacklevel=3
        )
