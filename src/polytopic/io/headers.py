"""Look at the start of a later input, to see which of a model's column names apply to it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from polytopic._messages.remarks import heard
from polytopic.io.documents import Reading
from polytopic.io.formats import format_of, table_blocks
from polytopic.io.header import plain_name
from polytopic.io.table import Table


def with_header(how: Reading, paths: Sequence[Path], header: Sequence[str], asked: Sequence[str]) -> Reading:
    """Files without a header get the one that the first fit was given, if they have as many columns.

    They keep their numbered columns if one of the names that are `asked` for is not in that header.
    """
    if how.columns or not header or not set(map(plain_name, asked)) <= set(map(plain_name, header)):
        return how
    table, named = _first_rows(paths, how, asked, header), replace(how, columns=header)
    is_numbered = table is not None and all(name.isdecimal() for name in table.columns)
    return named if is_numbered and _first_rows(paths, named, asked, header) else how


def _first_rows(paths: Sequence[Path], how: Reading, asked: Sequence[str], usual: Sequence[str]) -> Table | None:
    """The start of the first readable file. Faults and warnings are left to the reading that follows."""

    def start(path: Path) -> Table:
        kind = format_of(path, how.format, how.encoding, bool(asked or how.columns), usual)
        return next(table_blocks(path, kind, [*asked, *usual], how.encoding, how.sheet, how.columns))

    for path in filter(Path.is_file, paths):  # A pipe can be read only once.
        with suppress(ValueError):
            return heard(start, False, path)[0]
    return None
