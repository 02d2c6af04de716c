"""JSON Lines and JSON files as tables."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from polytopic.corpus.files import fault, lines_of, text_blocks
from polytopic.corpus.table import BLOCK_ROWS, Columns, Table, as_cell

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)  # Numbers stay as typed.


def json_blocks(path: Path, encoding: str | None) -> Iterator[Table]:
    """An object on each line, or one value in all. A nested key is `meta.year`, and a bare string is a text."""
    numbered = enumerate(chain.from_iterable(map(lines_of, text_blocks(path, encoding))), 1)
    lines = ((number, line) for number, line in numbered if not line.isspace())
    opening = list(islice(lines, 2))
    records, unit = ((number, _parsed(line.rstrip(), path, number)) for number, line in chain(opening, lines)), "line"
    if len(opening) == 1 or (opening and re.match(r"\s*(\[|\{\s*$|\{.*[\[{,]\s*$)", opening[0][1])):
        text = "".join(line for _, line in chain(opening, numbered))
        records, unit = (pair for pair in enumerate(_records_in(_parsed(text, path, opening[0][0])), 1)), "record"
    while batch := dict(islice(records, BLOCK_ROWS)):
        if stray := [number for number, record in batch.items() if not isinstance(record, dict | str)]:
            raise ValueError(f'{path}, {unit} {stray[0]}: expected an object, such as {{"text": "…"}}.')
        rows = [dict(_flattened(record)) if isinstance(record, dict) else {"text": record} for record in batch.values()]
        names = {name: name for row in rows for name in row}
        yield Table(str(path), Columns(names, partial(_cells, rows)), list(batch), unit)


def _parsed(text: str, path: Path, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise fault(path, line + error.lineno - 1, f"this is not JSON, or is cut off ({error.msg})") from error
    except RecursionError as error:
        raise fault(path, line, "the JSON is nested too deeply") from error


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
            if all(isinstance(p, list) and len(p) == len(parts[0]) for p in parts):
                return [dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)]
            if all(isinstance(p, dict) for p in parts):
                return _records_in_grid(whole)
    return [whole]


def _records_in_grid(grid: dict[str, dict[str, Any]]) -> list[Any]:
    """From an object of objects. The rows are the keys that are numbers, or else the more numerous ones."""
    inner = list(dict.fromkeys(chain.from_iterable(grid.values())))
    outer_rank, inner_rank = (("".join(keys).replace("-", "").isdecimal(), len(keys)) for keys in (grid, inner))
    if outer_rank > inner_rank:
        return list(grid.values())
    if not inner_rank[0] and any(len(column) < len(inner) for column in grid.values()):
        return [grid]  # One record, with nested keys.
    return [{name: column[key] for name, column in grid.items() if key in column} for key in inner]


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """`pandas.json_normalize` would build a column for every key of any record, which can take gigabytes."""
    for name, value in record.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _cells(rows: list[dict[str, Any]], name: str) -> list[str]:
    return [_cell(row[name]) if name in row else "" for row in rows]


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON allows half an emoji.
    return as_cell(list(map(_cell, value)) if isinstance(value, list) else value)
