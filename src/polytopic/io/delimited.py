"""A CSV or TSV file as a table, whichever separator it was saved with.

Polars splits every file into cells, whatever its size. It is fast, but may misread what is not strictly RFC 4180, so
any other row is first put into that form, or refused with its line.
"""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, dropwhile, islice
from typing import Any

import polars as pl

from polytopic._messages.progress import notes
from polytopic.io.files import File, fault, text_blocks
from polytopic.io.header import filled, find_header, named_row, usual_width
from polytopic.io.sheets import SAMPLE_ROWS, Layout, Row
from polytopic.io.table import Table

_SEPARATORS = "\t;,|"  # Of two that fit a file as well, the rarer in prose comes first.
_HINT = re.compile(rb'"?sep=([^"\w\n\x80-\xff])"?(?=\n)')  # Excel's own.
_CUT_OFF = "unexpected end of data"


def delimited_blocks(
    path: File, encoding: str | None, usual: str, wanted: Collection[str], names: Sequence[str]
) -> Iterator[Table]:
    """`usual` is the separator that the file's name suggests, and `wanted` are column names that the user gave."""
    blocks = text_blocks(path, encoding)
    opening = next(blocks, b"")
    if hint := _HINT.match(opening):
        separator, opening = hint[1].decode(), opening[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda mark: (*_fit(opening, mark, wanted), mark == usual))
    quoted = True
    if separator == "\t":
        held = [] if path.is_file() else list(blocks)  # A pipe can be read only once.
        quoted = _keeps_quoting(text_blocks(path, encoding) if path.is_file() else [opening, *held])
        blocks = chain(held, blocks)
    sample = _sample(opening, separator, quoted)
    layout = Layout.of(sample, str(path), wanted, names)
    line = sample[layout.above][0] if layout.above < len(sample) else opening.count(b"\n") + 2
    body = chain([b"".join(opening.split(b"\n", line - 1)[line - 1 :])], blocks)
    return layout.tables(_cells(body, line, layout, separator, quoted), "line")


def _cells(blocks: Iterable[bytes], line: int, layout: Layout, separator: str, quoted: bool) -> Iterator[pl.DataFrame]:
    header, rest = separator.join(f'"{name}"' for name in layout.schema).encode() + b"\n", b""
    options: dict[str, Any] = {"separator": separator, "quote_char": '"' if quoted else None, "schema": layout.schema}
    for block in filter(None, blocks):
        if rest and b'"' not in block:
            rest += block
            continue
        rows, rest = _regular(rest + block + b"\n" * (not block.endswith(b"\n")), line, layout, separator, quoted)
        cells = pl.read_csv(header + rows if quoted else header.replace(b'"', b"") + rows, **options)
        spans = cells.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)) + 1).to_series()
        cells = cells.with_columns(line=line + spans.cum_sum().cast(pl.Int64) - spans)
        _warn_of_swallowed_rows(cells, spans, layout, separator)
        yield cells
        line += int(spans.sum())
        if not rest and not block.endswith((b"\n", b'"')):
            notes.info(f"{layout.source}, line {line - 1} has no line end. Check that the file is not cut off.")
    if rest:
        raise fault(layout.source, line, "a quoted cell never closes: the file may be cut off")


def _regular(text: bytes, line: int, layout: Layout, separator: str, quoted: bool) -> tuple[bytes, bytes]:
    """The whole rows, strictly quoted and as wide as the header; and the start of a row that the next block ends."""
    mark, width = re.escape(separator), len(layout.first)
    cell = rf'(?:"[^"]*+(?:""[^"]*+)*+"|(?! )[^"{mark}\n]*+)' if quoted else rf"(?! )[^{mark}\n]*+"
    regular = re.compile(rf"(?:(?:(?:{cell}{mark}){{{width - 1}}}{cell})?\n){{1,200}}".encode())
    reader = _reader(stream := io.BytesIO(text), separator, quoted, strict=True)
    parts, start, end = [], 0, 0
    while end < len(text):
        if rows := regular.match(text, end):
            end = rows.end()
            continue
        parts.append(text[start:end])
        stream.seek(end)
        try:
            row = next(reader)
            if filled(row[width:]) or (filled(layout.first[len(row) :]) and filled(row)):
                cause = "the file may be cut off" if len(row) < width else "a cell may lack its quotation marks"
                raise csv.Error(f"the row has {len(row)} cells, but the header has {width}: {cause}")
        except csv.Error as error:
            if _CUT_OFF in str(error):
                return b"".join(parts), text[end:]
            cause = "a quotation mark is out of place" if "expected after" in str(error) else str(error)
            raise fault(layout.source, line + text.count(b"\n", 0, end), cause) from error
        cells = ('"' + cell.replace('"', '""') + '"' if quoted else cell for cell in [*row, *[""] * width][:width])
        parts.append(separator.join(cells).encode() + b"\n")
        start = end = stream.tell()
    return b"".join([*parts, text[start:]]), b""


def _warn_of_swallowed_rows(cells: pl.DataFrame, spans: pl.Series, layout: Layout, separator: str) -> None:
    """Two stray quotation marks make one valid cell of all the rows between them.

    Its lines then have as many separators as rows have, without the space that follows a comma in prose. Where rows
    have no separators, the only sign is a tall cell among cells of one line.
    """
    texts, width = pl.col(pl.String), len(layout.first)
    if width == 1:
        suspects = cells.filter((spans > 10) & ((spans > 1).sum() <= len(spans) / 20))
    else:
        is_prose = pl.any_horizontal(texts.str.contains(rf"\D\x{ord(separator):02x} ")).fill_null(False)
        marks = pl.sum_horizontal(texts.str.count_matches(separator, literal=True))
        lines = pl.sum_horizontal(texts.str.count_matches(r"\n[^\n]|\n\z"))
        suspects = cells.filter(spans > 1).filter(~is_prose).filter((marks / lines / (width - 1)).is_between(0.9, 1.1))
    if len(suspects):
        warnings.warn(
            f"{layout.source}, line {suspects[0, 'line']}: a quotation mark opens a cell whose lines look like rows. "
            "They are read as one. If they are rows, remove the quotation mark.",
            stacklevel=2,
        )


def _keeps_quoting(blocks: Iterable[bytes]) -> bool:
    """Spreadsheets quote tab-separated cells as in CSV. Other programs do not, and a quotation mark is just text:
    then the quoting breaks, or a cell swallows whole rows from lines that all have as many tabs."""
    tabs, is_ended, swallows = set(), True, False

    def lines() -> Iterator[bytes]:
        nonlocal is_ended
        for line in dropwhile(lambda line: b"\t" not in line, chain.from_iterable(map(io.BytesIO, blocks))):
            tabs.update([line.count(b"\t")] if line.strip() else [])
            is_ended = line.endswith(b"\n")
            yield line

    try:
        for cell in (cell for row in _reader(lines(), "\t", strict=True) for cell in row if "\n" in cell):
            if not re.search(r"[^\t\n]\t", cell):
                return True  # Its lines have no tabs but for indentation, so they are not rows.
            swallows = True
    except csv.Error as error:
        return _CUT_OFF in str(error) and not is_ended
    return not swallows or len(tabs) > 1


def _reader(lines: Iterable[bytes], separator: str, quoted: bool = True, strict: bool = False) -> Any:
    csv.field_size_limit(2**31 - 1)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    spaced = separator != " "
    return csv.reader(
        map(bytes.decode, lines), delimiter=separator, skipinitialspace=spaced, strict=strict, quoting=quoting
    )


def _sample(text: bytes, separator: str, quoted: bool = True) -> list[Row]:
    reader, rows, line = _reader(io.BytesIO(text), separator, quoted), [], 1
    with suppress(csv.Error):
        for row in islice(reader, SAMPLE_ROWS):
            rows.append((line, row))
            line = reader.line_num + 1
    return rows


def _fit(text: bytes, separator: str, wanted: Collection[str]) -> tuple[bool, bool, float]:
    """Whether the names turn up; whether there are columns; and the share of rows as wide as the header.

    `csv.Sniffer` fails below a title or on a blank row, and both it and CleverCSV split a lone column of prose.
    """
    rows = [row for _, row in _sample(text, separator) if filled(row)]
    header = named_row(rows, wanted)
    width = usual_width(rows) if header is None else len(rows[header])
    agreeing = sum(len(row) == width for row in rows[header:]) / max(1, len(rows[header:]))
    has_columns = width > 1 and (header is not None or agreeing > 0.5)
    if has_columns and header is None and len(rows[0]) == 1 == len(rows[0][0].split()):
        has_columns = find_header(rows, wanted)[1]  # Or else this is one name over texts with as many commas each.
    return header is not None, has_columns, agreeing
