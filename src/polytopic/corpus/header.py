"""Find the header among a sheet's first rows, below any title; and know a row of totals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

TEXT_NAMES = ("text", "body", "content", "contents", "document", "message", "description", "abstract")

_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal")
_TITLE_ROWS = 30
_LONGEST_NAME = 200
_NUMBER_OR_DATE = re.compile(r"[-+]?[\d.,/: -]*\d(e[-+]?\d+)?", re.IGNORECASE)


def plain_name(name: str) -> str:
    """What the spellings of a column's name share: `Ticket ID` and `ticket_id` are one."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of cells; of two as common, the greater."""
    return max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(0, 0))[0]


def named_row(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> int | None:
    """The row that holds the most of the names that the user gave, or else a usual name for the texts."""
    given = {plain_name(name) for name in wanted if not name.isdecimal() or len(name) >= 4}  # Not a column's place.
    for names in (given, set(TEXT_NAMES)):
        scores = [(len(names.intersection(map(plain_name, row))), _are_names(row)) for row in rows[:_TITLE_ROWS]]
        if scores and (best := max(scores))[0] and (best[1] or names is given):
            # Of a title that is just such a name, and a wider row that repeats it, the header is the second.
            places = [place for place, score in enumerate(scores) if score == best]
            return next((place for place in places if filled(rows[place]) > 1), places[0])
    return None


def find_header(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> tuple[int, bool]:
    """Where the table starts, and whether that row is a header and not data."""
    if (place := named_row(rows, wanted)) is not None:
        return place, True
    width, most = usual_width(rows), max(map(filled, rows))
    start = next((place for place, row in enumerate(rows) if len(row) >= width and filled(row) > most / 2), 0)
    if _are_names(rows[start]):
        return start, True
    if start and filled(rows[start - 1]) > 1 and _are_names(rows[start - 1]):
        return start - 1, True  # A header that is narrower than its body, which the caller will report.
    return start, False


def is_total(row: Sequence[str]) -> bool:
    """Whether a row is a spreadsheet's sums: the word for them, then only numbers."""
    label, *others = [cell.strip() for cell in row if cell.strip()] or [""]
    return plain_name(label).rstrip(":") in _TOTALS and bool(others) and all(map(_NUMBER_OR_DATE.fullmatch, others))


def _are_names(row: Sequence[str]) -> bool:
    return not any(len(cell) > _LONGEST_NAME or _NUMBER_OR_DATE.fullmatch(cell.strip()) for cell in row)
