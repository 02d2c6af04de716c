"""Which format a file has, and the reader of each that holds a table."""

import io
import json
import re
import zipfile
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
from python_calamine import CalamineError, CalamineWorkbook

from polytopic._limits import check_size
from polytopic.corpus.files import fault, lines_of, numbered_lines, read_bytes, read_utf8, suffix
from polytopic.corpus.folder import read_folder
from polytopic.corpus.header import plain_name
from polytopic.corpus.large import read_delimited
from polytopic.corpus.table import Table, as_cell, as_cells

TABLE_FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "lines", "folder")
COUNT_FORMATS = ("uci", "ldac", "mtx", "npz")

_ENDINGS = {
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "xlsx": ".xlsx .xlsm .xls .ods",
    "jsonl": ".jsonl .ndjson .json",
    "parquet": ".parquet .pq",
    "uci": ".uci",
    "ldac": ".ldac .lda-c",
    "mtx": ".mtx .mm",
    "npz": ".npz",
}
_UNREAD = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".zip", ".tar", ".tgz", ".xz", ".bz2", ".7z", ".npy", ".pkl")
_OPENINGS = {
    "mtx": r"%%MatrixMarket",
    "uci": r"(\d+\s*[\r\n]\s*){3}\d+[ \t]+\d+[ \t]+\S",
    "ldac": r"(0\s+)*\d+[ \t]+\d+:[\d.e+]+(\s+\d|\s*$)",
    "jsonl": r'\{\s*"',
    "tsv": r"([^\r\n]*[\r\n]+){0,5}([^\t\r\n]+\t[^\r\n]*[\r\n]+){2}",
}


def format_of(path: Path, given: str | None, encoding: str | None, has_columns: bool) -> str:
    """By the name's ending, or else by how the file opens. A plain text file has a document on each line."""
    if given is not None and given not in TABLE_FORMATS + COUNT_FORMATS:
        raise ValueError(f"No format is named {given!r}. Choose from {', '.join(TABLE_FORMATS + COUNT_FORMATS)}.")
    if not path.exists():
        raise ValueError(f"{path} does not exist.")
    if given or path.is_dir():
        return given or "folder"
    if suffix(path) in _UNREAD:
        raise ValueError(f"{path}: {suffix(path)} files are not read. Unpack it, or save it as text, CSV or xlsx.")
    for kind, endings in _ENDINGS.items():
        if suffix(path) in endings.split():
            return kind
    if not path.is_file():
        raise ValueError(f"{path} can be read only once, so name its format with --format.")
    opening = read_utf8(path, encoding)[:100_000].decode(errors="replace").lstrip()
    plain = "csv" if has_columns else "lines"
    return next((kind for kind, pattern in _OPENINGS.items() if re.match(pattern, opening)), plain)


def read_table(
    path: Path,
    kind: str,
    wanted: Collection[str] = (),
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Sequence[str] = (),
) -> Table:
    """`wanted` are the column names that the user gave; `columns` name those of a file without a header."""
    match kind:
        case "csv" | "tsv":
            usual = "," if kind == "csv" else "\t"
            table = read_delimited(read_utf8(path, encoding), str(path), list(wanted), usual, columns)
        case "xlsx":
            table = _read_workbook(path, wanted, sheet, columns)
        case "jsonl":
            table = _read_json(read_utf8(path, encoding), path)
        case "parquet":
            table = _read_parquet(path)
        case "folder":
            table = read_folder(path, encoding)
        case "lines":
            texts = [line.strip() for line in lines_of(read_utf8(path, encoding).rstrip())]
            table = Table(str(path), {"text": texts}, range(1, len(texts) + 1))
        case _:
            raise ValueError(f"{path} holds word counts, but a table is needed.")
    check_size(len(table), "documents", path)
    if not len(table):
        raise ValueError(f"{path} has no rows of data.")
    return table


def _read_workbook(path: Path, wanted: Collection[str], sheet: str | None, columns: Sequence[str]) -> Table:
    """The sheet asked for. Otherwise the one that has the wanted columns, or the only one with a table."""
    content = io.BytesIO(read_bytes(path))
    try:
        if zipfile.is_zipfile(content):
            check_size(sum(part.file_size for part in zipfile.ZipFile(content).infolist()), "bytes", path)
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        names = [name for name in book.sheet_names if sheet is None or plain_name(name) == plain_name(sheet)]
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path} is cut off, locked by a password, or not a workbook ({error}).") from error
    if not sheets:
        raise ValueError(f"{path} has no sheet {sheet!r}. Its sheets are {', '.join(map(repr, book.sheet_names))}.")
    tables = {}
    for name, cells in sheets.items():
        if cells.start is not None:
            numbered = enumerate(map(as_cells, cells.to_python()), cells.start[0] + 1)
            rows = ((number, row if any(row) else []) for number, row in numbered)
            tables[name] = Table.of_rows(rows, str(path), wanted, columns)
    if not tables:
        raise ValueError(f"{path} is empty.")
    ranks = {name: (sum(bool(table.find(want)) for want in wanted), len(table) > 3) for name, table in tables.items()}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        raise ValueError(f"{path} has tables on the sheets {', '.join(map(repr, best))}. Choose one with --sheet.")
    return replace(tables[best[0]], unit="row")


def _read_json(text: bytes, path: Path) -> Table:
    """JSON Lines, or one array. Numbers stay as typed, and a bare string is a text."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)

    def parsed(source: str, line: int) -> Any:
        try:
            return decoder.decode(source)
        except json.JSONDecodeError as error:
            raise fault(path, line + error.lineno - 1, f"this is not JSON, or is cut off ({error.msg})") from error
        except RecursionError as error:
            raise fault(path, line, "the JSON is nested too deeply") from error

    records: Iterable[tuple[int, Any]] = ((line, parsed(part.rstrip(), line)) for line, part in numbered_lines(text))
    if is_array := bool(re.match(rb"\s*(\[|\{\s*[\r\n])|\s*\S[^\r\n]*\s*$", text)):
        records = enumerate(_records_in(parsed(text.decode(errors="replace"), 1)), 1)
    columns: dict[str, list[str]] = {}
    lines: list[int] = []
    for line, record in records:
        if not isinstance(record, dict | str):
            raise fault(path, line, 'expected an object, such as {"text": "…"}')
        for name, value in _flattened(record) if isinstance(record, dict) else [("text", record)]:
            column = columns.setdefault(name, [])
            column += [""] * (len(lines) - len(column))
            column[len(lines) :] = [as_cell(value).encode(errors="replace").decode()]  # JSON allows half an emoji.
        lines.append(line)
    padded: dict[str, Sequence[str]] = {name: [*c, *[""] * (len(lines) - len(c))] for name, c in columns.items()}
    return Table(str(path), padded, lines, "record" if is_array else "line")


def _records_in(whole: Any) -> list[Any]:
    """From a file of one value: an array of records, one wrapped in an object, or a data frame in pandas's layouts."""
    match whole:
        case list():
            return whole
        case {"columns": list(names), "data": list(rows)} if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
        case dict() if whole:
            parts = list(whole.values())
            if len(inner := [p for p in parts if isinstance(p, list) and p and isinstance(p[0], dict)]) == 1:
                return inner[0]
            if all(isinstance(p, list) or (isinstance(p, dict) and "".join(p).isdecimal()) for p in parts):
                return pd.DataFrame(whole).to_dict("records")
    return [whole]


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterable[tuple[str, Any]]:
    for name, value in record.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _read_parquet(path: Path) -> Table:
    content = read_bytes(path)
    try:
        check_size(pl.scan_parquet(content).select(pl.len()).collect().item(), "documents", path)
        return Table.of_frame(pl.read_parquet(content), str(path))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise ValueError(f"{path} is cut off, or is not a Parquet file ({str(error).splitlines()[0]}).") from error
