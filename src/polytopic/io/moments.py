"""Dates and times, however they are spelt. Each is read on its own clock, since converting time zones would move
documents between periods."""

import re
import warnings
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np
import polars as pl

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic.io.files import Where

# A time of day and its zone. A zone's name ends in T, but is not Oct or Sept.
_CLOCK = (
    r"(?i)(?:^|t|,?\s+(?:at\s+)?)(\d{1,2})[:h](\d\d)?(?::\d\d(?:[.,]\d+)?)?\s*([ap]\.?m\b\.?)?"
    r"\s*(?:(?:z|utc|[a-z]{0,2}[abd-oq-z]t|[cp]t)\b)?\s*(?:[+-]\d\d:?(?:\d\d)?)?\s*(?:\([a-z].*\)|\[.*\])?"
)
_THREE_NUMBERS = re.compile(r"(?<![\d:])(\d{1,4})\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*(\d{1,4})(?!\d)")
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


def read_moments(texts: pl.Series, where: Where, order: str | None) -> tuple[np.ndarray, str | None]:
    """The moments, with NaT for a text that is none; and the order of day and month, if it is given or shows."""
    if (moments := _from_counter(texts)) is not None:
        return moments, order
    texts = texts.str.replace(r"(\d{4}):(\d\d:\d\d:\d\d)", "$1 $2")  # As web servers and SAS write it.
    texts = texts.str.replace(r"(?i)((?:^|\s)\d\d?)(?:\.(\d\d))?\s*([ap]\.?m\b)", "$1:$2$3")  # 5 PM, 5.30 PM
    # Without their times of day few dates are distinct, and only those are parsed.
    hours, minutes, half = texts.str.extract_groups(_CLOCK).struct.unnest().fill_null("0")
    hour, noon = hours.cast(pl.Int64).to_numpy(), half.str.to_lowercase().str.head(1).to_numpy()
    hour = np.where(noon == "0", hour, hour % 12 + 12 * (noon == "p"))
    texts = texts.str.replace(_CLOCK, " ").str.strip_chars().str.replace(r"^(\d+) +(\d+) +(\d+)$", "$1/$2/$3")
    days = texts.unique(maintain_order=True).to_list()
    codes = texts.cast(pl.Enum(days)).to_physical().to_numpy()
    order = order or _order_of(days, lambda day: where(int(np.argmax(codes == day))))
    read = {day: _in_numbers(day, order) for day in days}
    for reader in (_in_english, _in_other_languages):
        read |= reader([day for day in days if read[day] is None], order)
    starts = np.array(list(read.values()), dtype="datetime64[s]")
    return starts[codes] + (60 * hour + minutes.cast(pl.Int64).to_numpy()).astype("timedelta64[m]"), order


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
    found = ((place, _THREE_NUMBERS.search(day)) for place, day in enumerate(days))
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


def _past_year(year: int) -> int:
    """Documents are from the past, so the year 65 is 1965."""
    latest = date.today().year + 1
    return latest - (latest - year) % 100


def _in_numbers(text: str, order: str | None) -> date | None:
    """A month, a quarter or a year stands for its first day. A time of day that is still in the text is kept."""
    with suppress(ValueError, OverflowError):
        if match := _THREE_NUMBERS.search(text):  # dateparser would swap day and month where the order does not fit.
            order = "ymd" if len(match[1]) > 2 else order or ("dmy" if int(match[1]) > 12 else "mdy")
            year, month, day = (match[order.index(part) + 1] for part in "ymd")
            full = int(year) if len(year) > 2 else _past_year(int(year))
            return date(full, int(month), int(day)) if full else date.min
        if match := re.fullmatch(rf"(\d{{4}})(?:\.0+|s)?|{_COMPACT}", text):
            return datetime(int(match[1] or match[2]), int(match[3] or 1), int(match[4] or 1), int(match[5] or 0))
        if match := re.fullmatch(r"(\d{4})[-/ ](\d\d?)|(\d\d?)[-/ ](\d{4})", text):
            return date(int(match[1] or match[4]), int(match[2] or match[3]), 1)
        if match := re.fullmatch(r"(\d{4})[- ]?Q([1-4])|Q([1-4])[- /]?(\d{4})", text, re.IGNORECASE):
            return date(int(match[1] or match[4]), 3 * int(match[2] or match[3]) - 2, 1)
        if re.fullmatch(r"\d{4}-W\d\d(-\d)?", text):
            return date.fromisoformat(text)
    return None


def _in_english(days: list[str], order: str | None) -> dict[str, date | None]:
    """Polars reads these many times as fast as dateparser."""
    texts = pl.Series(days, dtype=pl.String).str.replace_all(_FILLER, "$1$2")
    texts = texts.str.extract_all(r"\d+|\pL+").list.join("/")
    # A month gets its first day, if the number beside it can only be a year.
    texts = texts.str.replace(r"^\pL+/(\d{4}|3[2-9]|[4-9]\d)$", "1/$0").str.replace(r"^\d{4}/\pL+$", "$0/1")
    short = ("%y/%B/%d" if order == "ymd" else "%d/%B/%y", "%B/%d/%y")
    read: dict[str, date | None] = {}
    for form in (*short, "%d/%B/%Y", "%B/%d/%Y", "%Y/%B/%d"):
        for text, day in zip(days, texts.str.to_date(form, strict=False).to_numpy().tolist(), strict=True):
            if isinstance(day, date) and day.year >= 100:  # %Y takes any number for a year, even 0.
                read.setdefault(text, day.replace(year=_past_year(day.year)) if form in short else day)
    return read


def _in_other_languages(days: list[str], order: str | None) -> dict[str, date | None]:
    """The language that reads most of the column goes first: `listopad` is November in Polish, October in Croatian."""
    days = [day for day in days if len(day) < 60 and re.search(r"[^\W\d]", day)]
    if not (days := [day for day in days if re.search(r"\d{4}|\d\D+\d\d", day)]):  # Or `March 14` would be in 2014.
        return {}
    from dateparser.date import DateDataParser

    settings: dict[str, Any] = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"]}
    settings |= {"PREFER_DAY_OF_MONTH": "first", "PREFER_DATES_FROM": "past"}
    settings |= {"DATE_ORDER": "YMD"} if order == "ymd" else {}

    def read(language: DateDataParser, day: str) -> date | None:
        with suppress(ValueError, OverflowError):
            moment = language.get_date_data(day).date_obj
            return moment.date() if moment and not moment.tzinfo else None  # It takes some words for time zones.
        return None

    sample = list({re.sub(r"\d", "", day): day for day in days}.values())[:24]
    languages = [DateDataParser(languages=[code], settings=settings) for code in _LANGUAGES.split()]
    scores = {language: sum(bool(read(language, day)) for day in sample) for language in languages}
    likely = sorted(filter(scores.get, languages), key=scores.__getitem__, reverse=True)
    return {day: next(filter(None, (read(language, day) for language in likely)), None) for day in days}
