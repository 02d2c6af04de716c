"""JSON Lines and JSON files as tables."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from polytopic.io.files import File, fault, suffix, text_blocks
from polytopic.io.header import TEXT_NAMES
from polytopic.io.table import BLOCK_ROWS, Columns, Table, Tokens, as_cell, encodable

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)  # Numbers stay as typed.
_GAP = re.compile(r"[\s,]*")
_MOST_FIELDS = 50


def json_blocks(path: File, encoding: str | None) -> Iterator[Table]:
    """From records in a row or in an array, or from one object that holds them all.

    A nested key is `meta.year`, and a bare string is a text.
    """
    blocks = map(bytes.decode, text_blocks(path, encoding, ends=b"\n ,"))
    is_array = (opening := next(blocks, "")).lstrip().startswith("[")
    records = _values(chain([opening.replace("[", " ", is_array)], blocks), path, is_array)
    first = list(islice(records, 2))
    if is_array or (len(first) == 1 and not _is_one_line(first[0][1], path)):
        values = (value for _, value in chain(first, records)) if is_array else _records_in(first[0][1])
        records, unit = enumerate(values, 1), "record"
    else:
        records, unit = chain(first, records), "line"
    while batch := list(islice(records, BLOCK_ROWS)):
        if stray := [number for number, record in batch if not isinstance(record, dict | str)]:
            raise ValueError(f'{path}, {unit} {stray[0]}: expected an object, such as {{"text": "…"}}.')
        rows = [dict(_flattened(record)) if isinstance(record, dict) else {"text": record} for _, record in batch]
        names = {name: name for row in rows for name in row}
        yield Table(str(path), Columns(names, partial(_cells, rows)), [number for number, _ in batch], unit)


def _values(blocks: Iterable[str], path: File, is_array: bool) -> Iterator[tuple[int, Any]]:
    """One value after another, each with its line, so that no more than a block of them is ever in memory."""
    text, line, awaited = "", 1, 0
    for block in chain(filter(None, blocks), [""]):
        text, end = text + block, 0
        if block and len(text) < awaited:  # A value that spans many blocks is not parsed anew for each.
            continue
        while (start := _GAP.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            line, end = line + text.count("\n", end, start), start
            if is_array and text[start] == "]":
                is_array, end = False, start + 1
                continue
            try:
                value, end = _DECODER.raw_decode(text, start)
            except json.JSONDecodeError as error:
                if block and (error.pos == len(text) or error.msg.startswith("Unterminated")):
                    break
                below = text.count("\n", start, error.pos)  # A line that is cut short shows its fault on the next.
                cause = f"this is not JSON, or is cut off ({error.msg})"
                raise fault(path, line + below * (below > 1), cause) from error
            except RecursionError as error:
                raise fault(path, line, "the JSON is nested too deeply") from error
            yield line, value
            line += text.count("\n", start, end)
        text, awaited = text[end:], 2 * (len(text) - end)
    if is_array:
        raise fault(path, line, "the JSON array never closes: the file may be cut off")


def _is_one_line(value: Any, path: File) -> bool:
    """Whether the only value of a JSON Lines file is a record with a text, whatever lists it also has."""
    has_text = isinstance(value, dict) and any(isinstance(value.get(name), str) for name in TEXT_NAMES)
    return has_text and suffix(path) in (".jsonl", ".ndjson")


def _records_in(whole: Any) -> list[Any]:
    """From a file of one value: records wrapped in an object, texts by their ids, or a frame in pandas's layouts.

    `pandas.read_json` must be told the layout, and Polars takes any object for one row.
    """
    match whole:
        case {"columns": list(names), "data": list(rows)} if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
        case {"name": _, "index": list(keys), "data": list(texts)} if len(keys) == len(texts):
            return [{"id": key, "text": text} for key, text in zip(keys, texts, strict=True)]
        case dict() if whole and not isinstance(whole.get("text"), str):
            parts = list(whole.values())
            inner = [p for _, p in _flattened(whole) if isinstance(p, list) and p and isinstance(p[0], dict)]
            if isinstance(whole.get("data"), list) and whole["data"] in inner:
                return whole["data"]
            if all(isinstance(p, list) and len(p) == len(parts[0]) for p in parts) and len(parts) > len(inner):
                return [dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True)]
            if all(isinstance(p, dict) for p in parts) and len(inner) != 1:
                return _records_in_grid(whole)
            if inner:
                return max(inner, key=len)
            if len(parts) > _MOST_FIELDS or "".join(whole).isdecimal():
                return [{"id": key, "text": text} for key, text in whole.items()]
    return [whole]


def _records_in_grid(grid: dict[str, dict[str, Any]]) -> list[Any]:
    """From an object of objects. The rows are the keys that are numbers, or else the more numerous ones."""
    inner = list(dict.fromkeys(chain.from_iterable(grid.values())))
    outer_rank, inner_rank = (("".join(keys).replace("-", "").isdecimal(), len(keys)) for keys in (grid, inner))
    if outer_rank > inner_rank:
        return list(grid.values()) if outer_rank[0] else [{"id": key} | record for key, record in grid.items()]
    if not inner_rank[0] and any(len(column) < len(inner) for column in grid.values()):
        return [grid]  # One record, with nested keys.
    return [{name: column[key] for name, column in grid.items() if key in column} for key in inner]


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """`pandas.json_normalize` would build a column for every key of any record, which can take gigabytes."""
    for name, value in record.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _cells(rows: list[dict[str, Any]], name: str) -> list[str]:
    """A text that is a single piece has been flattened."""
    return [_cell(row.get(name, row.get(f"{name}.text", ""))) for row in rows]


def _cell(value: Any) -> str:
    cell = value if isinstance(value, str) else as_cell(value)
    return Tokens.of(list(map(encodable, cell.items))) if isinstance(cell, Tokens) else encodable(cell)
