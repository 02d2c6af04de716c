"""A table's columns as numbers and categories that MiFM can take."""

from __future__ import annotations

import re
import warnings
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd
from polytopic.io.header import plain_name
from polytopic.io.numbers import read_numbers
from polytopic.io.table import Table

_MANY_LEVELS, _MAX_LEVELS = 20, 1000


def predictors(table: Table, names: Sequence[str], categorical: Collection[str], decimal: str | None) -> pd.DataFrame:
    """Numbers where a column holds them, and otherwise text. Identifiers, free text and constants are left out."""
    coded = coded_columns(table)
    numbers = read_numbers(table, [name for name in names if name not in {*categorical, *coded}], decimal)
    frame = pd.DataFrame({name: numbers[name] if name in numbers else labels(table, name) for name in names})
    if useless := [name for name in names if _is_useless(name, frame[name], name in categorical)]:
        warnings.warn(
            f"Left out as identifiers, free text or constants: {', '.join(map(repr, useless))}.", stacklevel=3
        )
    return frame.drop(columns=useless)


def coded_columns(table: Table) -> set[str]:
    """Those whose digits are codes, as a leading zero shows."""
    return {name for name, cells in table.columns.items() if any(re.match(r"0\d+$", cell) for cell in cells[:1000])}


def predictors_like(table: Table, variables: list[dict[str, Any]], decimal: str | None) -> pd.DataFrame:
    """The columns that a fitted model has, of the same kinds, and complete."""
    found = {variable["name"]: table.require(variable["name"]) for variable in variables}
    means = {variable["name"]: variable["mean"] * variable["scale"] for variable in variables if "scale" in variable}
    numeric = [found[name] for name in means]
    numbers = read_numbers(table, numeric, decimal, numeric)
    columns = {name: numbers[column] if name in means else labels(table, column) for name, column in found.items()}
    return completed(pd.DataFrame(columns), means)


def completed(frame: pd.DataFrame, means: Any) -> pd.DataFrame:
    if len(gaps := frame.isna().sum().loc[lambda counts: counts > 0]):
        listed = ", ".join(f"{count} in {name!r}" for name, count in gaps.items())
        warnings.warn(f"Missing numbers are filled with their column's mean: {listed}.", stacklevel=3)
    return frame.fillna(means)


def labels(table: Table, name: str) -> np.ndarray:
    """Programs differ in how they write truth values and whole numbers."""
    cells = (re.sub(r"^(-?\d+)\.0$", r"\1", cell.strip()) for cell in table.columns[name])
    return np.array([cell.title() if cell.lower() in ("true", "false") else cell for cell in cells], dtype=object)


def _is_useless(name: str, column: pd.Series, asked_for: bool) -> bool:
    levels = column.nunique()
    if levels <= 1 or asked_for:
        return levels <= 1
    if column.dtype.kind == "f":
        return levels == len(column) and (plain_name(name) == "id" or bool((column.diff()[1:] == 1).all()))
    return levels > min(_MAX_LEVELS, max(_MANY_LEVELS, len(column) / 2))
