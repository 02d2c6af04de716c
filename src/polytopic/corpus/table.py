"""A table of text cells that remembers where each row came from."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, islice
from typing import Any, Self

import numpy as np
import pandas as pd

from polytopic._limits import LIMITS, check_size
from polytopic._progress import notes
from polytopic.corpus.delimited import Row
from polytopic.corpus.files import fault
from polytopic.corpus.header import filled, find_header, is_total, plain_name

_SAMPLE_ROWS, _LISTED = 200, 40


@dataclass(frozen=True)
class Table:
    """Cells are text as typed, so `007` and `NA` stay themselves. A missing one is empty."""

    source: str
    columns: dict[str, Sequence[str]]
    lines: Sequence[int]
    unit: str = "line"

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
        names = [repr(name[:60]) for name in self.columns]
        return ", ".join(names[:_LISTED]) + (f" and {len(names) - _LISTED} more" if len(names) > _LISTED else "")

    def where(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.lines[row]}"

    @classmethod
    def of_frame(cls, frame: Any, source: str = "The data frame") -> Self:
        """From a pandas or a Polars frame."""
        if isinstance(frame, pd.DataFrame) and frame.index.name is not None and frame.index.name not in frame:
            frame = frame.reset_index()
        pairs = frame.items() if isinstance(frame, pd.DataFrame) else frame.to_dict().items()
        columns = [as_cells(column) for _, column in pairs]
        names = _distinct([str(name) for name in frame.columns])
        return cls(source, dict(zip(names, columns, strict=True)), range(1, len(frame) + 1), "row")

    @classmethod
    def of_rows(cls, rows: Iterable[Row], source: str, wanted: Collection[str], names: Sequence[str] = ()) -> Self:
        """From a sheet's numbered rows. `wanted` helps to find the header; `names` stand in for one that is lacking."""
        rows = iter(rows)
        sample = list(islice(rows, _SAMPLE_ROWS))
        if not (used := [row for row in sample if filled(row[1])]):
            raise ValueError(f"{source} is empty.")
        start, has_header = find_header([cells for _, cells in used], wanted)
        first, header = used[start]
        if start:
            notes.info(f"{source}: the {start} line(s) above line {first} are taken for a title.")
        if names and len(names) != len(header):
            raise fault(source, first, f"there are {len(header)} columns, but --columns names {len(names)}")
        if names and has_header and list(map(plain_name, names)) != list(map(plain_name, header)):
            has_header = False
        if not has_header and not names:
            warnings.warn(
                f"{source} seems to have no header, so its columns are named 1 to {len(header)}. "
                "To name them, give --columns.",
                stacklevel=2,
            )
        body = (row for row in chain(sample, rows) if row[0] >= first + has_header)
        lines, cells = _checked(body, header, has_header, source)
        if len(cells) > 1 and is_total(cells[-1]) and not any(map(is_total, cells[-_SAMPLE_ROWS:-1])):
            warnings.warn(f"{source}, line {lines.pop()} holds totals, and is left out.", stacklevel=2)
            cells.pop()
        columns = zip(*cells, strict=True) if cells else [()] * len(header)
        titles = _distinct(list(names) or (header if has_header else [""] * len(header)))
        named = zip(titles, header, columns, strict=True)
        return cls(source, {title: column for title, typed, column in named if typed.strip() or any(column)}, lines)


def as_cells(values: Any) -> list[str]:
    values = values.to_list() if hasattr(values, "to_list") else values
    return [value if type(value) is str else as_cell(value) for value in values]


def as_cell(value: Any) -> str:
    """A typed value as one would type it."""
    match value:
        case list() | tuple() | np.ndarray():
            return " ".join(as_cells(value))
        case _ if pd.isna(value):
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


def _checked(rows: Iterable[Row], header: list[str], has_header: bool, source: str) -> tuple[list[int], list[tuple]]:
    """The rows that hold something. In a table of one column, a blank row between two others is an empty document."""
    lines: list[int] = []
    cells: list[tuple] = []
    width, most = len(header), LIMITS["documents"]
    blanks: list[Row] = []
    for line, row in rows:
        if not any(map(str.strip, row)):
            if width == 1 and (row == [""] or cells):
                blanks.append((line, row))
            continue
        if blanks:
            lines += [number for number, _ in blanks]
            cells += [("",)] * len(blanks)
            blanks = []
        if len(row) != width:
            if filled(row[width:]) or filled(header[len(row) :]):
                cause = "the file may be cut off" if len(row) < width else "a cell may lack its quotation marks"
                raise fault(source, line, f"the row has {len(row)} cells, but the header has {width}: {cause}")
            row = [*row, *[""] * width][:width]
        if has_header and width > 1 and row == header:  # Exports that were joined end to end.
            continue
        lines.append(line)
        cells.append(tuple(row))
        if len(lines) > most:
            check_size(len(lines), "documents", source)
    quoted = [line for line, row in blanks if row == [""]]  # At the end, only an empty cell in quotes counts.
    return lines + quoted, cells + [("",)] * len(quoted)


def _distinct(names: list[str]) -> list[str]:
    """A nameless column is named by its place, and one whose name is taken gets its place added."""
    found: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        name = " ".join(name.split()) or str(place)
        while name in found:
            name = f"{name} ({place})"
        found[name] = None
    return list(found)
