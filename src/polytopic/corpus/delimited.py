"""The rows of a CSV or TSV file, whichever separator it was saved with."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from polytopic._progress import notes
from polytopic.corpus.files import fault, lines_of
from polytopic.corpus.header import filled, find_header, named_row, usual_width

Row = tuple[int, list[str]]

_SEPARATORS = "\t;,|"  # Of two that fit a file as well, the rarer in prose comes first.
_SAMPLE_BYTES, _SAMPLE_ROWS = 2_000_000, 200
_HINT = re.compile(rb'"?sep=(.)"?(?=[\r\n])')  # Excel's own.
_AGREEING = 0.5
_CUT_OFF = "unexpected end of data"


def delimited_rows(text: bytes, name: object, wanted: Collection[str], usual: str = ",") -> Iterator[Row]:
    """Each row with its first line's number. `wanted` are column names that the user gave."""
    separator = separator_of(text, wanted, usual)
    text = text[declared.end() :] if (declared := _HINT.match(text)) else text
    reader, line = _reader(text, separator, strict=True, quoted=separator != "\t" or _keeps_quoting(text)), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        cut = _CUT_OFF in str(error)
        cause = "a quoted cell never closes: the file may be cut off" if cut else "a quotation mark is out of place"
        raise fault(name, line, cause) from error
    if not text.endswith((b"\n", b"\r", b'"')):
        notes.info(f"{name}, line {reader.line_num} has no line end. Check that the file is not cut off.")


def separator_of(text: bytes, wanted: Collection[str], usual: str) -> str:
    if declared := _HINT.match(text):
        return declared[1].decode("latin-1")
    return max(_SEPARATORS, key=lambda mark: (*_fit(text[:_SAMPLE_BYTES], mark, wanted), mark == usual))


def _reader(text: bytes, separator: str, strict: bool, quoted: bool = True) -> Any:
    csv.field_size_limit(2**31 - 1)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(lines_of(text), delimiter=separator, skipinitialspace=True, strict=strict, quoting=quoting)


def _keeps_quoting(text: bytes) -> bool:
    """Spreadsheets quote tab-separated cells as in CSV. Other programs do not, and a quotation mark is just text:
    then the quoting breaks, or a cell swallows whole rows."""
    try:
        rows = _reader(text, "\t", strict=True) if b'"' in text else ()
        swallows = any("\t" in cell and "\n" in cell for row in rows for cell in row)
    except csv.Error as error:
        return _CUT_OFF in str(error) and not text.endswith((b"\n", b"\r"))
    return not swallows or len({line.count("\t") for line in lines_of(text) if line.strip()}) > 1


def _fit(sample: bytes, separator: str, wanted: Collection[str]) -> tuple[bool, bool, float]:
    """Whether the names turn up; whether there are columns; and the share of rows as wide as the header."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(filled, _reader(sample, separator, strict=False)), _SAMPLE_ROWS))
    header = named_row(rows, wanted)
    width = usual_width(rows) if header is None else len(rows[header])
    agreeing = sum(len(row) == width for row in rows[header:]) / max(1, len(rows[header:]))
    has_columns = width > 1 and (header is not None or agreeing > _AGREEING)
    if has_columns and header is None and len(rows[0]) == 1 == len(rows[0][0].split()):
        has_columns = find_header(rows, wanted)[1]  # Or else this is one name over texts with as many commas each.
    return header is not None, has_columns, agreeing
