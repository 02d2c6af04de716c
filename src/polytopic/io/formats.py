"""Which format an input has, and its rows."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path

from polytopic._messages.options import option
from polytopic.io.archives import members_of
from polytopic.io.files import File, first_bytes, suffix
from polytopic.io.folder import files_in, folder_blocks, lone_document
from polytopic.io.header import plain_name
from polytopic.io.kinds import (
    ARCHIVE_FORMATS,
    COUNT_FORMATS,
    TABLE_FORMATS,
    by_ending,
    by_mark,
    by_opening,
    opening_of,
)
from polytopic.io.mail import is_mail
from polytopic.io.news import is_news
from polytopic.io.readers import Hints, file_blocks
from polytopic.io.table import NoRows, Table, joined
from polytopic.io.unknown import likeness

_UNREAD = (".doc", ".odt", ".msg", ".pst", ".7z", ".rar", ".npy", ".pkl", ".sas7bdat", ".xpt", ".feather")


def format_of(
    path: File, given: str | None, encoding: str | None, has_columns: bool, usual: Collection[str] = ()
) -> str:
    """By the name's ending, or else by how the file opens.

    A plain text file has a document on each line, unless it `has_columns`, or opens with one of a model's `usual` ones.
    """
    if given is not None and given not in TABLE_FORMATS + COUNT_FORMATS:
        raise ValueError(f"No format is named {given!r}. Choose from {', '.join(TABLE_FORMATS + COUNT_FORMATS)}.")
    if isinstance(path, Path) and not path.exists():
        raise ValueError(f"{path} does not exist.")
    if kind := given or ("folder" if isinstance(path, Path) and path.is_dir() else by_ending(path)):
        return kind
    if not path.is_file():
        raise ValueError(f"{path} can be read only once, so name its format with {option('format')}.")
    kind = by_mark(first_bytes(path))
    if suffix(path) in _UNREAD and kind != "folder":
        raise ValueError(f"{path}: {suffix(path)} files are not read. Unpack it, or save it as text, CSV or xlsx.")
    if kind := kind or by_opening(opening := opening_of(path, encoding)):
        return kind
    if is_news(opening) or is_mail(opening):
        return "folder"
    cells = {plain_name(cell) for line in opening.splitlines()[:5] for cell in re.split('[,;|\t"]', line)}
    may_be_table = has_columns and re.match(r"\w+\n|(.*\n){0,4}.*[,;|](?! )", opening)
    if may_be_table or cells.intersection(map(plain_name, usual)):
        return "csv"
    if found := likeness(opening):
        what, advice = found
        raise ValueError(
            f"{path} looks like {what}, which cannot be read. {advice}. "
            f"If each line is a document after all, give {option('format', 'lines')}."
        )
    return "csv" if has_columns else "lines"


def table_blocks(
    path: Path,
    kind: str,
    wanted: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Sequence[str] = (),
) -> Iterator[Table]:
    """`wanted` are the column names that the user gave; `columns` name those of a file without a header."""
    blocks = _blocks(path, kind, Hints(wanted, encoding, sheet, columns))
    if not (first := next(blocks, None)):
        raise NoRows(f"{path} has no rows of data.")
    return chain([first], blocks)


def _blocks(path: Path, kind: str, hints: Hints) -> Iterator[Table]:
    """A format that the user gave for a folder or an archive is that of the files in it."""
    inner = None if kind in ("folder", *ARCHIVE_FORMATS) else kind
    file: File = path
    if path.is_dir():
        return folder_blocks(str(path), files_in(path), inner, hints)
    if (packing := kind if kind in ARCHIVE_FORMATS else by_ending(path)) in ARCHIVE_FORMATS:
        if len(members := members_of(path, packing)) != 1:
            return folder_blocks(str(path), members, inner, hints)
        (file,) = members.values()
        kind = format_of(file, inner, hints.encoding, bool(hints.columns), hints.wanted)
    if kind == "folder":
        return iter([lone_document(file, str(path), hints)])
    return file_blocks(file, kind, hints)


def read_table(path: Path, kind: str, names: Collection[str]) -> Table:
    """The columns with these names."""
    return joined(table_blocks(path, kind, names), names)
