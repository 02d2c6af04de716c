"""A table of text cells that remembers where each row came from.

Every reader yields its file as such tables, a block of rows at a time, and builds a column only when it is asked for.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain
from typing import Any, Self

import numpy as np
import polars as pl

from polytopic._checks.limits import check_size
from polytopic._runtime.lazy import pd
from polytopic.io.header import plain_name
from polytopic.io.pieces import text_of_pieces

BLOCK_ROWS = 1000
_LISTED = 40
_LONG_CELL = 200


class NoRows(ValueError):
    """A table is empty, which among many parts is no fault."""


@dataclass(frozen=True)
class Table:
    """Cells are text as typed, so `007` and `NA` stay themselves. A missing one is empty.

    `unread` names the columns that the source has, but that nobody asked for. A reader that builds the column `text`
    says in `origin` what it is made of, such as "each record's title and abstract".
    """

    source: str
    columns: Mapping[str, Any]
    lines: Sequence[int] | np.ndarray
    unit: str = "line"
    unread: Sequence[str] = ()
    origin: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> str | None:
        """The column with this name, or with one that differs only in case and spacing."""
        if name in self.columns:
            return name
        alike = [column for column in self.columns if plain_name(column) == plain_name(name)]
        if len(alike) > 1:
            raise ValueError(f"{self.source} has the columns {alike[0]!r} and {alike[1]!r}. Give one name exactly.")
        return alike[0] if alike else None

    def require(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise ValueError(f"{self.source} has no column {name!r}. Its columns are {self.listing()}.")
        return found

    def listing(self) -> str:
        names = [repr(name[:60]) for name in dict.fromkeys([*self.unread, *self.columns])]
        return ", ".join(names[:_LISTED]) + (f" and {len(names) - _LISTED} more" if len(names) > _LISTED else "")

    def where(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.lines[row]}"


class Columns(Mapping[str, Any]):
    """Columns that `build` makes from their `sources` when they are looked up."""

    def __init__(self, sources: Mapping[str, Any], build: Callable[[Any], Any]) -> None:
        self._sources, self._build = sources, build

    def __getitem__(self, name: str) -> Any:
        return self._build(self._sources[name])

    def __contains__(self, name: object) -> bool:
        return name in self._sources

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)


class Tokens(str):
    """A cell that was given as a list: its items separated by spaces, and the `items` themselves."""

    items: list[str]

    @classmethod
    def of(cls, items: list[str]) -> Self:
        cell = cls(" ".join(items))
        cell.items = items
        return cell


def table_of(
    source: object, records: Sequence[Mapping[str, str]], lines: Sequence[int], origin: str, unit: str = "line"
) -> Table:
    """A column for each field that any of the records has."""
    names = {name: name for record in records for name in record}
    columns = Columns(names, lambda name: [record.get(name, "") for record in records])
    return Table(str(source), columns, lines, unit, origin=origin)


def some(names: Sequence[str]) -> str:
    """The first few, for a message."""
    return ", ".join(names[:10]) + (", …" if len(names) > 10 else "")


def joined(blocks: Iterable[Table], names: Collection[str] | None = None) -> Table:
    """All the rows, with the columns of these `names` in any spelling, or else with every column."""
    blocks = iter(blocks)
    first, wanted = next(blocks), set(map(plain_name, names or ()))
    parts: dict[str, dict[int, Any]] = {}
    lines, size = [], 0
    for place, block in enumerate(chain([first], blocks)):
        check_size(size := size + len(block), "documents", first.source)
        used = [name for name in block.columns if names is None or plain_name(name) in wanted]
        check_size(len({*parts, *used}), "columns", first.source)
        for name in used:
            parts.setdefault(name, {})[place] = block.columns[name]
        lines.append(np.asarray(block.lines, dtype=np.int64))
    columns = {
        name: concatenated([cells[place] if place in cells else [""] * len(rows) for place, rows in enumerate(lines)])
        for name, cells in parts.items()
    }
    return Table(first.source, columns, np.concatenate(lines), first.unit, list(first.columns), first.origin)


def as_cells(values: Any) -> list[str]:
    values = values.to_list() if hasattr(values, "to_list") else values
    return [value if type(value) is str else as_cell(value) for value in values]


def as_cell(value: Any) -> str:
    """A typed value as one would type it."""
    match value:
        case list() | tuple() | np.ndarray() if any(isinstance(piece, dict) for piece in value):
            return text_of_pieces(value)
        case list() | tuple() | np.ndarray():
            return Tokens.of(as_cells(value))
        case _ if value is None or pd.isna(value):
            return ""
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date():
            return value.isoformat()
        case bytes():
            return value.decode(errors="replace")
    return str(value)


def encodable(text: str) -> str:
    """Python and JSON allow half an emoji in a string, but no file can hold it."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def as_series(texts: Sequence[str]) -> pl.Series:
    """Polars refuses half an emoji, so that becomes a question mark, as in `encodable`."""
    if isinstance(texts, pl.Series):
        return texts
    return pl.Series([text.encode(errors="replace") for text in texts], dtype=pl.Binary).cast(pl.String)


def concatenated(parts: list[Any]) -> Any:
    """Long texts stay with Polars, which will count their words. Any other column is a list."""
    if all(isinstance(part, pl.Series) for part in parts):
        whole = pl.concat(parts)
        return whole if whole.estimated_size() > _LONG_CELL * len(whole) else whole.to_list()
    return list(chain.from_iterable(parts))
