"""Dates that name a stretch of time, such as `2021T4`, `2018 Spring` or `2018 Mar-Apr`. Each stands for its start."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

# The words and initials for a part of a year, in the languages of statistical offices, and its length in months.
_PARTS = {
    "q|qtr|quarter|quartal|t|trim|trimestre|k|kv|kvartal|kwartaal": 3,
    "h|hy|half|hj|halbjahr|s|sem|semester|semestre": 6,
    "m": 1,
}
_WEEK = "w|wk|week|cw|kw|woche|semaine|semana"
_SEASONS = {"win(?:ter)?": 1, "spr(?:ing)?": 4, "sum(?:mer)?": 7, "fall?|aut(?:umn)?": 10}  # As the year's quarters.
_GAP, _YEAR, _ORDINAL = r"[-/:.,_' ]*", r"(?P<year>\d{4})", r"(?:st|nd|rd|th|er|e|ème|o)?\.? ?"
_WORD, _DAY = r"[^\W\d_]{3,}\.?", r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
_TO = r" ?(?:[-–/]|\bto\b) ?"
# Ranges, and how to write out their first and last dates.
_RANGES = (
    (rf"(\d{{4}}){_TO}(\d{{4}})", r"\1", r"\2"),
    (rf"(\d{{4}}){_TO}(\d{{4}}) Winter", r"\1 Dec", r"\2 Winter"),
    (rf"({_DAY}){_TO}({_DAY})", r"\1", r"\2"),
    (rf"(\d{{4}} {_WORD}(?: \d\d?)?){_TO}(\d{{4}} {_WORD}(?: \d\d?)?)", r"\1", r"\2"),
    (rf"({_WORD} \d{{4}}){_TO}({_WORD} \d{{4}})", r"\1", r"\2"),
    (rf"({_WORD}){_TO}({_WORD}),? (\d{{4}})", r"\1 \3", r"\2 \3"),
    (rf"(\d{{4}} {_WORD}) (\d\d?)-(\d\d?)", r"\1 \2", r"\1 \3"),
    # The year is that of the start, so the end may lie in the next. Any late leap year will do for it.
    (rf"(\d{{4}}) ({_WORD}(?: \d\d?)?){_TO}({_WORD}(?: \d\d?)?)", r"\1 \2", r"\3 2996"),
)
_SHORT_MONTH = re.compile(rf"({_WORD})( ?['’]|[-/ ]|(?<=\.))?(\d\d)")


def full_year(digits: str) -> int:
    """Documents are from the past, so the year 65 is 1965."""
    latest = date.today().year + 1
    return int(digits) if len(digits) > 2 else latest - (latest - int(digits)) % 100


def part_of_year(text: str) -> tuple[date, str] | None:
    """The start of a half-year, season, quarter, month or week, and the period that fits it best."""
    with suppress(ValueError):  # No year has a fifth quarter.
        return _part_of_year(text)
    return None


def _part_of_year(text: str) -> tuple[date, str] | None:
    for names, months in _PARTS.items():
        if match := _numbered(names, text):
            start = date(full_year(match["year"]), months * (int(match["number"]) - 1) + 1, 1)
            return start, "month" if months == 1 else "quarter"
    for names, month in _SEASONS.items():
        if match := re.fullmatch(rf"(?i)(\d{{4}}){_GAP}(?:{names})|(?:{names}){_GAP}(\d{{4}})", text):
            return date(int(match[1] or match[2]), month, 1), "quarter"
    if match := _numbered(_WEEK, text):
        return date.fromisocalendar(full_year(match["year"]), int(match["number"]), 1), "week"
    if re.fullmatch(r"\d{4}-?W\d\d-?\d", text):
        return date.fromisoformat(text), "day"
    return None


def ends_of(text: str) -> tuple[str, str]:
    """The first and last date of a range. Any other text is both."""
    for pattern, first, last in _RANGES:
        if match := re.fullmatch(pattern, text):
            return match.expand(first), match.expand(last)
    return text, text


def with_full_years(texts: Sequence[str]) -> list[str]:
    """`Jan-21` is how spreadsheets show a month. `Jan 21` is one only if its column shows that it is no day."""
    if not (found := {text: match for text in texts if (match := _SHORT_MONTH.fullmatch(text))}):
        return list(texts)
    months, numbers = {match[1].lower() for match in found.values()}, {int(match[3]) for match in found.values()}
    lacks_last_days = len(months) >= 12 and max(numbers) < 29
    are_years = max(numbers) > 31 or max(numbers) - min(numbers) < len(months) or lacks_last_days
    if not (are_years and len(months) > 1):
        found = {text: match for text, match in found.items() if match[2] != " " or int(match[3]) > 31}
    if found and not are_years:
        warnings.warn(
            f"Dates such as {next(iter(found))!r} are read as a month and a year. If they are days, add their year.",
            stacklevel=4,
        )
    return [f"{match[1]} {full_year(match[3])}" if (match := found.get(text)) else text for text in texts]


def _numbered(names: str, text: str) -> re.Match[str] | None:
    """As in 2021Q4, Q4 '21 or 4th quarter of 2021."""
    after, before = rf"(?:{names})[-. ]*(?P<number>\d\d?)", rf"(?P<number>\d\d?){_ORDINAL}(?:{names})"
    of, short = rf"(?:{_GAP}| of | de )", r"(?P<year>\d\d)"
    forms = _YEAR + _GAP + after, after + of + _YEAR, before + of + _YEAR, rf"{_YEAR}[-/ ]{before}"
    forms_if_short = rf"{after}[-/' ]+{short}", rf"(?=\d\D){before}{_GAP}{short}"
    return next(filter(None, (re.fullmatch(form, text, re.IGNORECASE) for form in (*forms, *forms_if_short))), None)
