"""Find the header among a sheet's first rows, below any title; and know the rows that are not data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

TEXT_NAMES = ("text", "body", "content", "contents", "document", "message", "description", "abstract")

_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal")
_TITLE_ROWS = 30
_LONGEST_NAME, _NAME_WORDS = 200, 4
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
    """The row with the most of the names that the user gave; or else one with a usual name, below titles alone."""
    given = {plain_name(name) for name in wanted if not name.isdecimal() or len(name) >= 4}  # Not a column's place.
    scores = [(len(given.intersection(map(plain_name, row))), filled(row) > 1) for row in rows[:_TITLE_ROWS] if given]
    if scores and max(scores)[0]:
        return scores.index(max(scores))
    for place, row in enumerate(rows[:_TITLE_ROWS]):
        if _are_names(row) and {*TEXT_NAMES, "id"}.intersection(map(plain_name, row)):
            width = max(filled(row), 2)
            return None if any(_are_names(above) and filled(above) >= width for above in rows[:place]) else place
    return None


def find_header(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> tuple[int, bool]:
    """Where the table starts, and whether that row is a header and not data."""
    if (place := named_row(rows, wanted)) is not None:
        return place, True
    width, most = usual_width(rows), max(map(filled, rows))
    start = next((place for place, row in enumerate(rows) if len(row) >= width and filled(row) > most / 2), 0)
    first, below = rows[start], rows[start + 1 :]
    if below and _heads(below[0], below[1:]):  # The first is a title if it ends early, or is wordier than a lone name.
        words = [len(row[0].split()) for row in (first, below[0], below[-1])]
        if (not first[-1].strip() and filled(below[0]) > filled(first)) or (most == 1 == words[1] < min(words[::2])):
            return start + 1, True
    if _heads(first, below):
        return start, True
    if start and filled(rows[start - 1]) > 1 and _are_names(rows[start - 1]):
        return start - 1, True  # A header that is narrower than its body, which the caller will report.
    return start, False


def is_total(row: Sequence[str]) -> bool:
    """Whether a row is a spreadsheet's sums: the word for them, then only numbers."""
    label, *others = [cell.strip() for cell in row if cell.strip()] or [""]
    return plain_name(label).rstrip(":") in _TOTALS and bool(others) and all(map(_NUMBER_OR_DATE.fullmatch, others))


def survey_rows(rows: Sequence[Sequence[str]]) -> int:
    """How many rows below the header, which is the first, a survey tool has filled with its questions and codes.

    Qualtrics and SurveyMonkey are known by the labels that they put there.
    """
    for place, row in enumerate(rows[1:], 1):
        if any(re.match(r"""\{\s*["']ImportId""", cell) for cell in row):
            return place
    below = dict(zip(map(plain_name, rows[0]), map(plain_name, rows[1]), strict=False)) if len(rows) > 1 else {}
    is_qualtrics = "responseid" in below.values() or below.get("startdate") == "startdate"
    return int(is_qualtrics or "openendedresponse" in below.values() or set(below.values()) == {"", "response"})


def distinct_names(names: Sequence[str]) -> list[str]:
    """A nameless column is named by its place, and one whose name is taken gets its place added."""
    found: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        name = " ".join(name.split()) or str(place)
        while name in found:
            name = f"{name} ({place})"
        found[name] = None
    return list(found)


def _are_names(row: Sequence[str]) -> bool:
    return not any(len(cell) > _LONGEST_NAME or _NUMBER_OR_DATE.fullmatch(cell.strip()) for cell in row)


def _heads(row: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Names head a column of numbers. Over columns of text alone, they are short and do not recur."""
    if not _are_names(row):
        return False
    columns = list(zip(*(other for other in body if len(other) == len(row) and other != row), strict=True))
    if any(sum(bool(_NUMBER_OR_DATE.fullmatch(cell.strip())) for cell in cells) > len(cells) / 2 for cells in columns):
        return True
    recurs = any(name.strip() and cells.count(name) > 1 for name, cells in zip(row, columns, strict=False))
    return not recurs and all(len(name.split()) <= _NAME_WORDS or name.rstrip().endswith("?") for name in row)
