"""Which format a file has, and which reader takes it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path

from polytopic._messages.options import option
from polytopic.io.delimited import delimited_blocks
from polytopic.io.files import lines_of, suffix, text_blocks
from polytopic.io.folder import read_folder
from polytopic.io.frames import parquet_blocks
from polytopic.io.header import plain_name
from polytopic.io.records import json_blocks
from polytopic.io.rich_text import READERS
from polytopic.io.table import NoRows, Table, joined
from polytopic.io.workbook import workbook_blocks

TABLE_FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "lines", "folder")
COUNT_FORMATS = ("uci", "ldac", "mtx", "npz")

_ENDINGS = {
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "xlsx": ".xlsx .xlsm .xls .ods",
    "jsonl": ".jsonl .ndjson .json",
    "parquet": ".parquet .pq",
    "folder": " ".join(READERS),  # One such file is read as a folder that holds nothing else.
    "uci": ".uci",
    "ldac": ".ldac .lda-c",
    "mtx": ".mtx .mm",
    "npz": ".npz",
}
TABLE_ENDINGS = [ending for kind in TABLE_FORMATS[:5] for ending in _ENDINGS[kind].split()]
_UNREAD = (".doc", ".odt", ".rtf", ".msg", ".zip", ".tar", ".tgz", ".xz", ".bz2", ".7z", ".npy", ".pkl")
_OPENINGS = {
    "mtx": r"%%MatrixMarket",
    "uci": r"(\d+\s*\n\s*){3}\d+[ \t]+\d+[ \t]+\S",
    "ldac": r"(0\s+)*\d+[ \t]+\d+:[\d.e+]+(\s+\d|\s*$)",
    "jsonl": r'\{\s*"',
    "tsv": r"([^\n]*\n+){0,5}([^\t\n]+\t[^\n]*\n+){2}",
}


def format_of(
    path: Path, given: str | None, encoding: str | None, has_columns: bool, usual: Collection[str] = ()
) -> str:
    """By the name's ending, or else by how the file opens.

    A plain text file has a document on each line, unless it `has_columns`, or opens with one of a model's `usual` ones.
    """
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
        raise ValueError(f"{path} can be read only once, so name its format with {option('format')}.")
    opening = next(text_blocks(path, encoding), b"")[:100_000].decode(errors="replace").lstrip()
    cells = {plain_name(cell) for line in opening.splitlines()[:5] for cell in re.split('[,;|\t"]', line)}
    plain = "csv" if has_columns or cells.intersection(map(plain_name, usual)) else "lines"
    return next((kind for kind, pattern in _OPENINGS.items() if re.match(pattern, opening)), plain)


def table_blocks(
    path: Path,
    kind: str,
    wanted: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Sequence[str] = (),
) -> Iterator[Table]:
    """`wanted` are the column names that the user gave; `columns` name those of a file without a header."""
    match kind:
        case "csv" | "tsv":
            blocks = delimited_blocks(path, encoding, "," if kind == "csv" else "\t", wanted, columns)
        case "xlsx":
            blocks = workbook_blocks(path, sheet, wanted, columns)
        case "jsonl":
            blocks = json_blocks(path, encoding)
        case "parquet":
            blocks = parquet_blocks(path)
        case "folder":
            blocks = iter([read_folder(path, encoding)])
        case "lines":
            blocks = _line_blocks(path, encoding)
        case _:
            raise ValueError(f"{path} holds word counts, but a table is needed.")
    if not (first := next(blocks, None)):
        raise NoRows(f"{path} has no rows of data.")
    return chain([first], blocks)


def _line_blocks(path: Path, encoding: str | None) -> Iterator[Table]:
    """A document's number is its line, so blank lines count, unless they end the file."""
    line, blanks = 1, 0
    for block in text_blocks(path, encoding):
        written = block.rstrip()
        if texts := [text.strip() for text in lines_of(written)]:
            texts, blanks = [""] * blanks + texts, -1
            yield Table(str(path), {"text": texts}, range(line, line := line + len(texts)))
        blanks += block.count(b"\n", len(written))


def read_table(path: Path, kind: str, names: Collection[str]) -> Table:
    """The columns with these names."""
    return joined(table_blocks(path, kind, names), names)
