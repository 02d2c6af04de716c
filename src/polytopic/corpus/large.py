"""Read a large CSV file's body with Polars, several times faster than row by row, if it is plainly regular."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import polars as pl

from polytopic.corpus.delimited import delimited_rows, separator_of
from polytopic.corpus.header import is_total
from polytopic.corpus.table import Table

LARGE_BYTES, SAMPLE_LINES = 10_000_000, 5000
_LONG_CELL = 200


def read_delimited(text: bytes, source: str, wanted: Sequence[str], usual: str, names: Sequence[str]) -> Table:
    """Polars names no line of a fault and lets short rows pass, so anything doubtful is read row by row."""
    rows = delimited_rows(text, source, wanted, usual)
    if len(text) >= LARGE_BYTES and text.endswith(b"\n"):
        opening = Table.of_rows(takewhile(lambda row: row[0] <= SAMPLE_LINES, rows), source, wanted, names)
        if table := _like(opening, text, separator_of(text, wanted, usual)):
            return table
        rows = delimited_rows(text, source, wanted, usual)
    return Table.of_rows(rows, source, wanted, names)


def _like(opening: Table, text: bytes, separator: str) -> Table | None:
    """The whole table, if it opens as `opening` does, and has no short, blank or header row, nor one of totals."""
    if not len(opening) or len(opening.columns) < 2:
        return None
    schema = dict.fromkeys(opening.columns, pl.String)
    try:
        frame = pl.read_csv(text, has_header=False, separator=separator, schema=schema, skip_lines=opening.lines[0] - 1)
    except pl.exceptions.PolarsError:
        return None
    if frame[:, -1].has_nulls():
        return None
    frame = frame.fill_null("")
    start = frame.head(len(opening)).select(pl.all().str.replace_all(r"\r\n?", "\n")).to_dict(as_series=False)
    is_odd = pl.all_horizontal(pl.nth(n).str.strip_chars().is_in(["", name]) for n, name in enumerate(schema))
    if start != {name: list(cells) for name, cells in opening.columns.items()}:
        return None
    if is_total(frame.row(-1)) or frame.select(is_odd.any()).item():
        return None
    # Long texts stay with Polars, which will count their words.
    columns: dict[str, Any] = {c.name: c if c.estimated_size() > _LONG_CELL * len(c) else c.to_list() for c in frame}
    return replace(opening, columns=columns, lines=range(1, len(frame) + 1), unit="row")
