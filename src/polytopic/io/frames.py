"""Data frames and Parquet files as tables."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from uuid import UUID

import polars as pl

from polytopic._checks.limits import check_size
from polytopic._runtime.lazy import pd
from polytopic.io.files import PACKED_ENDINGS, File, read_bytes, size_of
from polytopic.io.header import distinct_names
from polytopic.io.table import BLOCK_ROWS, Columns, Table, as_cells

_BLOCK_BYTES, _MOST_ROWS = 8_000_000, 20_000


def pandas_blocks(frame: pd.DataFrame, source: str) -> Iterator[Table]:
    """A named index is a column too."""
    if levels := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(levels)
    places = {name: place for place, name in enumerate(distinct_names(list(map(str, frame.columns))))}

    def cells(rows: range, place: int) -> list[str]:
        return as_cells(frame.iloc[rows.start - 1 : rows.stop - 1, place])

    return (
        Table(source, Columns(places, partial(cells, rows)), rows, "row") for rows in _spans(len(frame), len(frame))
    )


def polars_blocks(frame: pl.LazyFrame, source: str, n_bytes: int = 0) -> Iterator[Table]:
    """A field of a struct is a column, such as `meta.year`. A file of `n_bytes` is read a few million at a time."""
    with _reading(source):
        size = frame.select(pl.len()).collect().item()
        types = enumerate(frame.collect_schema().items())
        fields = dict(field for place, (name, dtype) in types for field in _fields(name, dtype, pl.nth(place)))
    check_size(size, "documents", source, streamed=True)
    step = min(_MOST_ROWS, size * _BLOCK_BYTES // n_bytes) if n_bytes else size

    def cells(rows: range, field: pl.Expr) -> Any:
        with _reading(source):
            column = frame.slice(rows.start - 1, len(rows)).select(field).collect().to_series()
            if isinstance(column.dtype, pl.Extension) and column.dtype.ext_name() == "pandas.period":
                unit = json.loads(column.dtype.ext_metadata() or "")["freq"]
                return ["" if number is None else str(pd.Period(ordinal=number, freq=unit)) for number in column]
            if column.dtype.base_type() in (pl.Binary, pl.Extension) and _are_uuids(values := column.to_list()):
                return [str(UUID(bytes=value)) if value else "" for value in values]
            return column.fill_null("") if column.dtype == pl.String else as_cells(column)

    named = dict(zip(distinct_names(list(fields)), fields.values(), strict=True))
    return (Table(source, Columns(named, partial(cells, rows)), rows, "row") for rows in _spans(size, step))


def parquet_blocks(path: File) -> Iterator[Table]:
    os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")  # Or else a zone such as +05:30 is a panic.
    is_plain = isinstance(path, Path) and path.is_file() and path.suffix.lower() not in PACKED_ENDINGS
    content = Path(str(path)).resolve() if is_plain else read_bytes(path)
    scan = partial(pl.scan_parquet, content, glob=False, hive_partitioning=False)
    with _reading(str(path)):
        stored, about = scan().collect_schema(), pl.read_parquet_metadata(content)
        # Times of the old type INT96 come in nanoseconds, which reach only from 1677 to 2262, unless asked otherwise.
        schema = {name: pl.Datetime("us") if dtype == pl.Datetime("ns") else dtype for name, dtype in stored.items()}
        frame = scan(schema=schema, cast_options=pl.ScanCastOptions(datetime_cast="nanosecond-downcast"))
    return polars_blocks(_with_range_index(frame, about.get("pandas", "{}")), str(path), size_of(path))


def _with_range_index(frame: pl.LazyFrame, description: str) -> pl.LazyFrame:
    """pandas stores an index of evenly spaced numbers not as a column, but as three numbers in its description."""
    match json.loads(description):
        case {"index_columns": [{"name": str(name), "start": int(start), "stop": int(stop), "step": int(step)}]}:
            is_whole = len(range(start, stop, step)) == frame.select(pl.len()).collect().item()
            if is_whole and name not in frame.collect_schema():
                return frame.with_row_index(name).with_columns((pl.first().cast(pl.Int64) * step + start).alias(name))
    return frame


def _are_uuids(values: list[Any]) -> bool:
    return all(value is None or (isinstance(value, bytes) and len(value) == 16) for value in values)


def _spans(size: int, step: int) -> list[range]:
    """The numbers of the first rows, from which the columns are chosen, and of the rest, about `step` at a time."""
    edges = [1, *range(BLOCK_ROWS + 1, size + 1, max(step, BLOCK_ROWS)), size + 1]
    return [range(*ends) for ends in pairwise(edges)]


def _fields(name: str, dtype: Any, column: pl.Expr) -> Iterator[tuple[str, pl.Expr]]:
    if not isinstance(dtype, pl.Struct):
        yield name, column
        return
    for place, field in enumerate(dtype.fields):
        yield from _fields(f"{name}.{field.name}", field.dtype, column.struct[place])


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise ValueError(f"{source} is cut off, or cannot be read ({str(error).splitlines()[0]}).") from error
