"""Dates and times, however they are spelt. A text is a date only if every number and month in it has its place."""

import re
import warnings
from contextlib import suppress
from datetime import date, datetime
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic.io.clocks import without_clocks
from polytopic.io.files import Where
from polytopic.io.spans import ends_of, full_year, part_of_year, with_full_years

# Words may stand around the numbers, such as a weekday in any language, and a zone after them.
_THREE_NUMBERS = re.compile(r"\D*(\d{1,4})\s*[-/.年년]\s*(\d{1,2})\s*[-/.月월]\s*(\d{1,4})(?:[+-]\d\d:\d\d)?\D*")
_COMPACT = r"(1\d{3}|20\d\d)(0[1-9]|1[0-2])(?:([0-3]\d)(?:T?(\d\d)\d\d(?:\d\d)?Z?)?)?(?:\.0+)?"
# Numbers that count time: the range of their median, their unit in seconds, their origin, and what they are.
_COUNTERS = (
    (20_000, 80_000, 86_400, "1899-12-30", "a spreadsheet's day numbers"),
    (1e8, 1e10, 1, "1970-01-01", "seconds since 1970"),
    (1e10, 2e13, 1e-3, "1970-01-01", "milliseconds since 1970"),
    (2e13, 2e16, 1e-6, "1970-01-01", "microseconds since 1970"),
    (2e16, 2e19, 1e-9, "1970-01-01", "nanoseconds since 1970"),
)
_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs sk sl hr hu ro ca tr el ru uk bg id vi ar he hi ja ko zh"
# What says nothing about the day in `Saturday the 4th of Sept`. A group holds what stays.
_FILLER = (
    r"(?i)\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|the|of|on|at|ad|(sep)t)\b"
    r"|(\d)(?:st|nd|rd|th)\b"
)
_ERAS = {
    "明治": 1867,
    "大正": 1911,
    "昭和": 1925,
    "平成": 1988,
    "令和": 2018,
    "民國": 1911,
    "民国": 1911,
}  # Each one's year 0.
_MARKED_YEAR = re.compile(rf"({'|'.join(_ERAS)})\s*(\d{{1,3}}|元)\s*年|(?<!\d)(\d\d)\s*[年년]")
_EDITION = r"(?i)(\d{4},? [a-z]{3,6}day)\b\D*$"  # News databases name it after the weekday.


def read_moments(texts: pl.Series, where: Where, order: str | None) -> tuple[np.ndarray, str | None]:
    """The moments, with NaT for a text that is none; and the order of day and month, if it is given or shows."""
    if (moments := _from_counter(texts)) is not None:
        return moments, order
    texts, clocks = without_clocks(texts)  # Few dates are then distinct, and only those are parsed.
    texts = texts.str.replace(r"^(\d+) +(\d+) +(\d+)$", "$1/$2/$3")
    days = texts.unique(maintain_order=True).to_list()
    codes = texts.cast(pl.Enum(days)).to_physical().to_numpy()
    ranges = list(map(ends_of, with_full_years(list(map(_with_western_year, days)))))
    order = order or _order_of([first for first, _ in ranges], lambda day: where(int(np.argmax(codes == day))))
    read = {day: _in_numbers(day, order) for day in dict.fromkeys(chain.from_iterable(ranges))}
    for reader in (_in_english, _in_parts_of_years, _in_other_languages):
        read |= reader([day for day, found in read.items() if found is None], order)
    starts, ends = np.array([[read[first], read[last]] for first, last in ranges], dtype="datetime64[s]").T
    return np.where(starts <= ends, starts, np.datetime64("NaT", "s"))[codes] + clocks, order


def _with_western_year(text: str) -> str:
    """A short year that is marked as one, as in `21年3月4日` or `令和3年3月4日`, must not pass for a day or a month."""

    def year(found: re.Match[str]) -> int:
        return _ERAS[found[1]] + int(found[2].replace("元", "1")) if found[1] else full_year(found[3])

    return _MARKED_YEAR.sub(lambda found: f"{year(found)}年", text)


def _from_counter(texts: pl.Series) -> np.ndarray | None:
    numbers = texts.cast(pl.Float64, strict=False).to_numpy()
    sizes, is_number = np.abs(numbers), np.isfinite(numbers)
    if is_number.mean() <= 0.5 or texts.str.contains(f"^{_COMPACT}$").to_numpy().mean() > 0.5:
        return None
    for low, high, unit, origin, name in _COUNTERS:
        if low <= np.median(sizes[is_number]) < high:
            notes.info(f"The times are read as {name}.")
            seconds, is_usual = np.round(numbers * unit, 3), (sizes >= low / 2) & (sizes < high)
            # A far smaller number is a placeholder or in another unit, unless the others reach back to the 1970s.
            fits = sizes < high if unit <= 1 and (seconds[is_usual] < 4e8).any() else is_usual
            return np.datetime64(origin, "s") + np.where(fits, seconds, np.nan).astype("timedelta64[s]")
    return None


def _order_of(days: list[str], where: Where) -> str | None:
    """Whether dates such as 03/04/2021 start with the day or the month: one above 12 settles it for the column."""
    found = ((place, _THREE_NUMBERS.fullmatch(day)) for place, day in enumerate(days))
    numbers = {place: (int(match[1]), int(match[2])) for place, match in found if match and len(match[1]) <= 2}
    unsure = [place for place, (first, second) in numbers.items() if first != second and max(first, second) <= 12]
    orders = {"dmy" if first > 12 else "mdy" for first, second in numbers.values() if max(first, second) > 12}
    if numbers and all(re.fullmatch(r"([0-2]\d|3[01])-(0\d|1[0-2])-([0-2]\d|3[01])", days[p]) for p in numbers):
        place, doubt, choices = min(numbers), "start or end with the year", ["ymd", "dmy", "mdy"]
    elif unsure and len(orders) != 1:
        place, doubt, choices = unsure[0], "start with the day or the month", ["dmy", "mdy"]
    else:
        _warn_of_leading_years([days[place] for place in numbers], orders)
        return orders.pop() if len(orders) == 1 else None
    advice = " or ".join(option("date_order", choice) for choice in choices)
    raise ValueError(f"{where(place)}: the date {days[place]!r} is ambiguous, as it may {doubt}. Give {advice}.")


def _warn_of_leading_years(days: list[str], orders: set[str]) -> None:
    """Dates such as 21/03/25 that vary more in their last part than in their first may well end with the day."""
    if orders == {"dmy"} and all(re.fullmatch(r"\d\d[/.]\d\d[/.]([0-2]\d|3[01])", day) for day in days):
        firsts, lasts = {day[:2] for day in days}, {day[-2:] for day in days}
        if len(lasts) > len(firsts):
            advice = f"If they start with the year, give {option('date_order', 'ymd')}."
            warnings.warn(f"Dates such as {days[0]!r} are read as day, month and year. {advice}", stacklevel=4)


def _in_numbers(text: str, order: str | None) -> date | None:
    """A month or a year stands for its first day. A time of day that is still in the text is kept."""
    with suppress(ValueError, OverflowError):
        if match := _THREE_NUMBERS.fullmatch(text):  # dateparser would swap day and month where the order does not fit.
            order = "ymd" if len(match[1]) > 2 else order or ("dmy" if int(match[1]) > 12 else "mdy")
            year, month, day = (match[order.index(part) + 1] for part in "ymd")
            return date(full, int(month), int(day)) if (full := full_year(year)) else date.min
        if match := re.fullmatch(rf"(\d{{4}})(?:\.0+|s|年|년)?|{_COMPACT}", text):
            return datetime(int(match[1] or match[2]), int(match[3] or 1), int(match[4] or 1), int(match[5] or 0))
        if match := re.fullmatch(r"(\d{4})(?:[-/ ]|[年년] ?)(\d\d?)[月월]?|(\d\d?(?=[-/ ])|\d\d)[-/ .](\d{4})", text):
            return date(int(match[1] or match[4]), int(match[2] or match[3]), 1)
    return None


def _in_parts_of_years(days: list[str], _: str | None) -> dict[str, date | None]:
    return {day: part[0] for day in days if (part := part_of_year(day))}


def _in_english(days: list[str], order: str | None) -> dict[str, date | None]:
    """Polars reads these many times as fast as dateparser."""
    texts = pl.Series(days, dtype=pl.String).str.replace(_EDITION, "$1").str.replace_all(_FILLER, "$1$2")
    texts = texts.str.extract_all(r"\d+|\pL+").list.join("/")
    texts = texts.str.replace(r"^\pL+/\d{4}$", "1/$0").str.replace(r"^\d{4}/\pL+$", "$0/1")  # A month's first day.
    short = ("%y/%B/%d" if order == "ymd" else "%d/%B/%y", "%B/%d/%y")
    read: dict[str, date | None] = {}
    for form in (*short, "%d/%B/%Y", "%B/%d/%Y", "%Y/%B/%d"):
        for text, day in zip(days, texts.str.to_date(form, strict=False).to_numpy().tolist(), strict=True):
            if isinstance(day, date) and day.year >= 100:  # %Y takes any number for a year, even 0.
                read.setdefault(text, day.replace(year=full_year(f"{day:%y}")) if form in short else day)
    return read


def _in_other_languages(days: list[str], order: str | None) -> dict[str, date | None]:
    """The language that reads most of the column goes first: `listopad` is November in Polish, October in Croatian."""
    days = [day for day in days if len(day) < 60 and re.search(r"[^\W\d]", day)]
    if not (days := [day for day in days if re.search(r"\d{4}|\d\D+\d\d", day)]):  # Or `March 14` would be in 2014.
        return {}
    from dateparser.date import DateDataParser

    settings: dict[str, Any] = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"]}
    settings |= {"PREFER_DAY_OF_MONTH": "last", "PREFER_DATES_FROM": "past"}
    settings |= {"DATE_ORDER": "YMD"} if order == "ymd" else {}

    def read(language: DateDataParser, day: str) -> date | None:
        with suppress(ValueError, OverflowError):
            moment = language.get_date_data(day).date_obj
            if moment and not moment.tzinfo:  # It takes some words for time zones.
                return _as_written(moment.date(), day)
        return None

    sample = list({re.sub(r"\d", "", day): day for day in days}.values())[:24]
    languages = [DateDataParser(languages=[code], settings=settings) for code in _LANGUAGES.split()]
    scores = {language: sum(bool(read(language, day)) for day in sample) for language in languages}
    likely = sorted(filter(scores.get, languages), key=scores.__getitem__, reverse=True)
    return {day: next(filter(None, (read(language, day) for language in likely)), None) for day in days}


def _as_written(found: date, text: str) -> date | None:
    """What dateparser `found`, if it has each of the text's numbers and no other.

    dateparser skips letters and numbers that it cannot place, and takes a second month for a day. Where it sees no day
    it gives the month's last, which no month's number can pass for.
    """
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    years = found.year, found.year % 100
    if any(numbers == sorted([year, found.month, found.day]) for year in years):
        return found
    if any(numbers == sorted([year, found.day]) for year in years):
        return None if re.fullmatch(r"[\W\d]*[A-Za-z][\W\d]*", text) else found  # A lone letter is no month.
    months = [[found.year], *[[found.month, found.year]] * ("tháng" in text.lower())]  # Vietnamese numbers its months.
    return found.replace(day=1) if numbers in months and found.day >= 28 else None
