"""A data frame in one of R's files as a table, with factors and labelled numbers as their labels."""

import warnings
from collections.abc import Collection, Mapping
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from polytopic._messages.options import option
from polytopic.io.files import File, read_bytes
from polytopic.io.header import distinct_names, plain_name
from polytopic.io.table import Columns, Table, as_cell, as_cells

Attributes = Mapping[str, Any]


class _Frame(dict[str, Any]):
    """A data frame's columns."""


def r_table(path: File, chosen: str | None, wanted: Collection[str], encoding: str | None) -> Table:
    """The `chosen` data frame, or else the only one that has the `wanted` columns. Strings alone are texts."""
    whole = _converted(read_bytes(path), path, encoding)
    objects = whole if type(whole) is dict else {"": whole}
    frames = {str(name): one for name, one in objects.items() if isinstance(one, _Frame) and one}
    frames = frames or {str(name): _Frame(text=one) for name, one in objects.items() if _are_strings(one)}
    if not frames:
        raise ValueError(f"{path} holds no data frame and no character vector. Save one with saveRDS.")
    if chosen is not None and list(frames) != [""]:
        best = [name for name in frames if plain_name(name) == plain_name(chosen)]
    else:
        scores = {name: len({*map(plain_name, one)} & {*map(plain_name, wanted)}) for name, one in frames.items()}
        best = [name for name in frames if scores[name] == max(scores.values())]
    if len(best) != 1:
        raise ValueError(f"{path} holds {', '.join(map(repr, frames))}. Choose one with {option('sheet')}.")
    frame = frames[best[0]]
    return Table(str(path), Columns(frame, _cells), range(1, len(next(iter(frame.values()))) + 1), "row")


def _converted(content: bytes, path: File, encoding: str | None) -> Any:
    import rdata

    class Converter(rdata.conversion.SimpleConverter):
        def _convert_next(self, data: Any) -> Any:
            """rdata pads a vector's strings to the longest one, which takes gigabytes for texts."""
            if getattr(data, "info", None) and data.info.type is rdata.parser.RObjectType.STR and not data.info.object:
                return np.array([self._convert_next(string) for string in data.value], dtype=object)
            return super()._convert_next(data)

    classes: Any = {"data.frame": _frame, "factor": _factor, "Date": _dates, "POSIXct": _times, "integer64": _integers}
    classes |= {"haven_labelled": _labelled, "labelled": _labelled}
    try:
        with warnings.catch_warnings(action="ignore"):  # Of each class that is read as its plain values.
            parsed = rdata.parser.parse_data(content)
            default = encoding or parsed.extra.encoding or "utf-8"
            return Converter(classes, default_encoding=default).convert(parsed)
    except Exception as error:  # rdata has no type of error of its own.
        cause = str(error) or type(error).__name__
        raise ValueError(f"{path} is cut off, damaged, or holds more than data ({cause}).") from error


def _frame(columns: Any, attributes: Attributes) -> _Frame:
    """A nested frame gives columns such as `meta.year`, and row names that are strings give `id`."""
    found: dict[str, Any] = {}
    for name, column in columns.items() if isinstance(columns, dict) else enumerate(columns, 1):
        is_nested = isinstance(column, _Frame)
        found |= {f"{name}.{inner}": own for inner, own in column.items()} if is_nested else {str(name): column}
    if _are_strings(rows := attributes.get("row.names")) and "id" not in map(plain_name, found):
        found["id"] = rows
    return _Frame(zip(distinct_names(list(found)), found.values(), strict=True))


def _factor(codes: Any, attributes: Attributes) -> list[str]:
    levels = _cells(attributes["levels"])
    return [levels[code - 1] if code else "" for code in _values(codes)]  # Python writes a missing level as 0.


def _labelled(values: Any, attributes: Attributes) -> Any:
    if (labels := attributes.get("labels")) is None or not hasattr(labels, "coords"):
        return values
    names = dict(zip(_cells(labels), map(str, labels.coords[labels.dims[0]].values), strict=True))
    names |= dict.fromkeys(["", *_cells(attributes.get("na_values", []))], "")
    return [names.get(cell, cell) for cell in _cells(values)]


def _dates(days: Any, attributes: Attributes) -> list[Any]:
    return [date(1970, 1, 1) + timedelta(day) if _is_finite(day) else None for day in _values(days)]


def _times(seconds: Any, attributes: Attributes) -> list[Any]:
    name, start = "".join(_cells(attributes.get("tzone", []))[:1]), datetime(1970, 1, 1, tzinfo=UTC)
    zone: tzinfo = ZoneInfo(name) if name in available_timezones() else UTC
    return [(start + timedelta(seconds=one)).astimezone(zone) if _is_finite(one) else None for one in _values(seconds)]


def _integers(values: Any, attributes: Attributes) -> list[int | None]:
    """The package bit64 keeps long ids in the bits of floating-point numbers."""
    numbers = np.asarray(values, np.float64).view(np.int64).tolist()
    return [None if number == np.iinfo(np.int64).min else number for number in numbers]


def _values(vector: Any) -> list[Any]:
    if isinstance(vector, dict):
        return list(vector.values())
    return (
        vector
        if isinstance(vector, list)
        else np.ma.asarray(getattr(vector, "data", vector) if hasattr(vector, "coords") else vector).tolist()
    )


def _cells(vector: Any) -> list[str]:
    """An item of a list is itself a vector."""
    return as_cells([_item(value) for value in _values(vector)])


def _item(value: Any) -> Any:
    if isinstance(value, np.ndarray | dict | list):
        cells = _cells(value)
        return cells[0] if len(cells) == 1 else as_cell(cells)
    return value


def _are_strings(vector: Any) -> bool:
    return isinstance(vector, np.ndarray) and vector.dtype.kind in "OU" and vector.ndim == 1


def _is_finite(number: float | None) -> bool:
    return number is not None and bool(np.isfinite(number))
