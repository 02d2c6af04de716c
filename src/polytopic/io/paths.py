"""Which files make up one input."""

import os
from pathlib import Path
from typing import Any

from polytopic._messages.options import option
from polytopic.io.files import PACKED_ENDINGS, suffix
from polytopic.io.folder import in_counting_order
from polytopic.io.formats import format_of
from polytopic.io.kinds import (
    ARCHIVE_FORMATS,
    COUNT_FORMATS,
    EXPORT_FORMATS,
    GRID_FORMATS,
    by_ending,
    by_opening,
    opening_of,
)

_TABLES = GRID_FORMATS + EXPORT_FORMATS + ARCHIVE_FORMATS
_PACKED = 4  # About so many bytes of text come out of one in a compressed file.


def table_files(source: Any, format: str | None, encoding: str | None) -> list[Path]:
    """The tables that `source` names: one, a list of them, or a folder that holds nothing else. Otherwise none."""
    if isinstance(source, str | os.PathLike):
        source = Path(source)
        return (
            _tables_in(source)
            if os.path.isdir(source)
            else [source] * (_is_table(source, format) or _is_plain_text(source, format, encoding))
        )
    if not (isinstance(source, list | tuple) and source and all(map(_names_a_file, source))):
        return []
    if not any(isinstance(one, os.PathLike) or os.path.exists(one) for one in source):
        return []  # These are texts, which happen to look like the names of files.
    paths = [part for one in map(Path, source) for part in (one.is_dir() and _tables_in(one)) or [one]]
    seen: dict[Path, Path] = {}
    for path in paths:
        if path.exists() and not (_is_table(path, format) or _is_export(path, encoding)):
            raise ValueError(
                f"Several files must all be tables, but {path} is none. Give documents as the folder that holds them, "
                f"or name the files' {option('format')}."
            )
        format_of(path, format, encoding, True)
        if seen.setdefault(path.resolve(), path) is not path:
            raise ValueError(f"{path} is given twice, so its documents would count twice.")
    return paths


def text_bytes(path: Path) -> int:
    """About how much text a file holds."""
    is_packed = path.suffix.lower() in (*PACKED_ENDINGS, ".parquet", ".pq", ".xlsx")
    return path.stat().st_size * (_PACKED if is_packed else 1)


def _names_a_file(item: Any) -> bool:
    return isinstance(item, os.PathLike) or (type(item) is str and len(item) < 256 and by_ending(Path(item)) in _TABLES)


def _is_table(path: Path, format: str | None) -> bool:
    return os.path.exists(path) and (format not in (*COUNT_FORMATS, "folder") if format else by_ending(path) in _TABLES)


def _is_export(path: Path, encoding: str | None) -> bool:
    """Databases and chat programs name their exports `.txt`."""
    return suffix(path) == ".txt" and by_opening(opening_of(path, encoding)) in (*EXPORT_FORMATS, "tsv")


def _is_plain_text(path: Path, format: str | None, encoding: str | None) -> bool:
    """A lone text file has a document on each line, or is a table, unless it opens as files of counts do."""
    return (
        not format
        and os.path.isfile(path)
        and suffix(path) == ".txt"
        and format_of(path, None, encoding, True) not in COUNT_FORMATS
    )


def _tables_in(folder: Path) -> list[Path]:
    """Hidden files and marks such as Spark's `_SUCCESS` are passed over."""
    found = []
    for path in folder.rglob("*"):
        if path.is_file() and not any(part[0] in "._~" for part in path.relative_to(folder).parts):
            if by_ending(path) not in GRID_FORMATS + ARCHIVE_FORMATS:
                return []
            found.append(path)
    return sorted(found, key=lambda path: in_counting_order(path.as_posix()))
