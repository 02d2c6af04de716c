"""A column of times, however it is spelt, as the numbers of calendar periods."""

import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
from dateutil import parser

from polytopic._periods import FREQUENCIES, period_index
from polytopic._progress import notes

PERIODS = ("decade", *FREQUENCIES)
DATE_ORDERS = ("dmy", "mdy", "ymd")
UNDATED = np.iinfo(np.int64).min

_BLANKS = ["", "na", "n/a", "nan", "nat", "null", "none", "unknown", "undated", "n.d.", "-", "?", "#n/a"]
_CLOCK = (
    r"(?i)(?:t|,?\s+(?:at\s+)?)(\d{1,2})[:h](\d\d)(?::\d\d(?:[.,]\d+)?)?\s*([ap]\.?m\.?)?"
    r"\s*(?:z|utc|gmt|[a-z]{1,3}t)?\s*(?:[+-]\d\d:?(?:\d\d)?)?"
)
_THREE_NUMBERS = re.compile(r"(?<![\d:])(\d{1,4})\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*(\d{1,4})(?!\d)")
_FIRST_YEAR = 100  # Exports write the year 0 or 1 for a date that they lack.
# Whole numbers that stand for moments: their range, their unit in seconds, their origin, and what they are.
_COUNTERS = (
    (20_000, 80_000, 86_400, "1899-12-30", "a spreadsheet's day numbers"),
    (1e8, 1e10, 1, "1970-01-01", "seconds since 1970"),
    (3e11, 1e13, 1e-3, "1970-01-01", "milliseconds since 1970"),
)

Where = Callable[[int], str]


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
        names = period_index(np.asarray(numbers, dtype=np.int64), self.unit).astype(str)
        return [f"{name}s" if self.period == "decade" else name.partition("/")[0] for name in names]


class _PastYears(parser.parserinfo):
    """Documents are from the past, so the year 65 is 1965."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        latest = date.today().year + 1
        return year if century_specified or year >= 100 else latest - (latest - year) % 100


def read_periods(
    cells: Sequence[str], where: Where, period: str | None, order: str | None, skip_bad: bool
) -> tuple[np.ndarray, Calendar]:
    """Each cell's period, or `UNDATED`. Without a `period`, dates fall into the longest of which they span three."""
    if order not in (None, *DATE_ORDERS):
        raise ValueError(f"--date-order cannot be {order!r}. Choose from {', '.join(DATE_ORDERS)}.")
    texts = pl.Series(cells, dtype=pl.String).str.normalize("NFKC").str.strip_chars().str.strip_prefix("'")
    rows = np.flatnonzero(~texts.str.to_lowercase().is_in(_BLANKS).to_numpy())
    texts, periods = texts.gather(rows), np.full(len(cells), UNDATED)
    numbers = texts.cast(pl.Float64, strict=False).to_numpy()
    if (whole := (numbers == np.rint(numbers)) & (np.abs(numbers) < 10_000)).all():
        if len(rows) and period not in (None, "year", "decade"):
            raise ValueError(f"Periods of a {period} need dates, but the times are numbers such as {texts[0]}.")
        if len(rows) and _FIRST_YEAR < np.median(numbers) <= date.today().year:
            _warn_of_the_future(numbers, lambda place: where(rows[place]))
        periods[rows] = numbers // Calendar(period).step * Calendar(period).step
        return periods, Calendar(period, order)

    moments = _from_counter(numbers)
    if moments is None:
        moments, order = _from_spellings(texts, lambda place: where(rows[place]), order)
    if (bad := np.isnat(moments)).any():
        first = int(bad.argmax())
        cause = f"{where(rows[first])}: {texts[first][:40]!r} is not a date ({bad.sum()} of {len(bad)} times are not)."
        if not skip_bad:
            raise ValueError(f"{cause} Write it like 2021-03-04, or give --skip-bad-dates to leave those undated.")
        warnings.warn(cause, stacklevel=2)
    real = moments >= np.datetime64(f"{_FIRST_YEAR:04}-01-01")
    index = pd.DatetimeIndex(moments[real])
    _warn_of_the_future(index.year.to_numpy(), lambda place: where(rows[real][place]))
    if period is None and len(index):
        spanned = (name for name in ("year", "month") if np.ptp(_ordinals(index, name)) >= 2)
        period = "year" if whole.any() else next(spanned, "day")
        notes.info(f"Dates are grouped by {period}; --period changes that.")
    periods[rows[real]] = _ordinals(index, period or "year")
    return periods, Calendar(period, order or None)


def _warn_of_the_future(years: np.ndarray, where: Where) -> None:
    if 0 < (late := years > date.today().year + 1).sum() <= len(years) / 10:
        first = int(late.argmax())
        warnings.warn(
            f"{late.sum()} dates lie in the future (the first: {years[first]:.0f}, {where(first)}).", stacklevel=3
        )


def _ordinals(moments: pd.DatetimeIndex, period: str) -> np.ndarray:
    if period in ("year", "decade"):
        return moments.year.to_numpy(np.int64) // Calendar(period).step * Calendar(period).step
    return moments.to_period(FREQUENCIES[period]).astype(np.int64).to_numpy()


def _from_counter(numbers: np.ndarray) -> np.ndarray | None:
    for low, high, seconds, origin, name in _COUNTERS:
        if ((numbers >= low) & (numbers < high)).all():
            notes.info(f"The times are read as {name}.")
            return np.datetime64(origin, "s") + (numbers * seconds).astype("timedelta64[s]")
    return None


def _from_spellings(texts: pl.Series, where: Where, order: str | None) -> tuple[np.ndarray, str]:
    """The moments, and the order of their numbers.

    Each is read on its own clock, since converting time zones would move documents between periods.
    """
    hours, minutes, half = texts.str.extract_groups(_CLOCK).struct.unnest().fill_null("0")
    hour, noon = hours.cast(pl.Int64).to_numpy(), half.str.to_lowercase().str.head(1).to_numpy()
    hour = np.where(noon == "0", hour, hour % 12 + 12 * (noon == "p"))
    texts = texts.str.replace(_CLOCK, " ").str.strip_chars().str.replace(r"^(\d+) +(\d+) +(\d+)$", "$1/$2/$3")
    codes, days = pd.factorize(texts.to_numpy())
    order = _order_of(days, lambda day: where(int(np.argmax(codes == day))), order)
    starts = np.array([_read_day(day, order) for day in days], dtype="datetime64[s]")
    return starts[codes] + (60 * hour + minutes.cast(pl.Int64).to_numpy()).astype("timedelta64[m]"), order


def _order_of(days: np.ndarray, where: Where, given: str | None) -> str:
    """Whether dates such as 03/04/2021 start with the day or the month: one above 12 settles it for the column."""
    found = ((place, _THREE_NUMBERS.search(day)) for place, day in enumerate(days))
    numbers = {place: (int(match[1]), int(match[2])) for place, match in found if match and len(match[1]) <= 2}
    unsure = [place for place, (first, second) in numbers.items() if first != second and max(first, second) <= 12]
    orders = {"dmy" if first > 12 else "mdy" for first, second in numbers.values() if max(first, second) > 12}
    dashed = [p for p in numbers if re.fullmatch(r"([0-2]\d|3[01])-(0\d|1[0-2])-([0-2]\d|3[01])", days[p])]
    if dashed and len(dashed) == len(numbers) and not given:
        raise ValueError(
            f"{where(dashed[0])}: the date {days[dashed[0]]!r} is ambiguous, as it may start or end with the year. "
            "Give --date-order ymd, dmy or mdy."
        )
    if given or len(orders) == 1 or not unsure:
        return given or (orders.pop() if len(orders) == 1 else "")
    raise ValueError(
        f"{where(unsure[0])}: the date {days[unsure[0]]!r} is ambiguous, as it may start with the day or the month. "
        "Give --date-order dmy or --date-order mdy."
    )


def _read_day(text: str, order: str) -> date | None:
    """A month, a quarter or a year stands for its first day."""
    with suppress(ValueError, OverflowError):
        if match := _THREE_NUMBERS.search(text):
            order = "ymd" if len(match[1]) > 2 else order or ("dmy" if int(match[1]) > 12 else "mdy")
            year, month, day = (match[order.index(part) + 1] for part in "ymd")
            full = _PastYears().convertyear(int(year), len(year) > 2)
            return date(full, int(month), int(day)) if full else date.min
        if match := re.fullmatch(r"(\d{4})(?:\.0+|s)?|(1\d{3}|20\d\d)([01]\d)(?:([0-3]\d)(?:T?\d{4,6}Z?)?)?", text):
            return date(int(match[1] or match[2]), int(match[3] or 1), int(match[4] or 1))
        if match := re.fullmatch(r"(\d{4})[- ]?Q([1-4])|Q([1-4])[- /]?(\d{4})", text, re.IGNORECASE):
            return date(int(match[1] or match[4]), 3 * int(match[2] or match[3]) - 2, 1)
        if re.fullmatch(r"\d{4}-W\d\d(-\d)?", text):
            return date.fromisoformat(text)
        if not re.fullmatch(r"[-+]?\d*[.,]?\d*", text):
            # dateutil takes what a text lacks from the default, so a year of 1 shows that it names none.
            day = parser.parse(text, _PastYears(), default=pd.Timestamp(date.min).to_pydatetime(), ignoretz=True).date()
            return day if day.year > 1 else None
    return None
