"""A Stata or SPSS file as a table, with labels in place of the numbers that have them."""

import io
import re
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np

from polytopic.io.files import File, read_bytes
from polytopic.io.table import Columns, Table, as_cell

# pyreadstat leaves Stata's longer periods as their numbers since 1960, which would pass for years.
_STATA_PERIODS = {"w": 52, "m": 12, "q": 4, "h": 2}
_SPSS_DATES = r"[AEJS]?DATE|YMDHMS|QYR|MOYR|WKYR"


def labelled_table(path: File, kind: str, encoding: str | None) -> Table:
    """Values that the file declares as missing are empty."""
    import pyreadstat

    content = read_bytes(path)
    options: dict[str, Any] = {"output_format": "dict"} | ({"encoding": encoding} if encoding else {})
    try:
        if kind == "stata":
            values, about = pyreadstat.read_dta(io.BytesIO(content), **options)
        elif content.startswith(b"$FL"):
            values, about = pyreadstat.read_sav(io.BytesIO(content), **options)
        else:
            values, about = pyreadstat.read_por(io.BytesIO(content), output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        program = "Stata" if kind == "stata" else "SPSS"
        raise ValueError(f"{path} is cut off, damaged, or not from {program} ({error}).") from error

    def cells(name: str) -> list[str]:
        labels, form = about.variable_value_labels.get(name, {}), about.original_variable_types.get(name) or ""
        column = values[name]
        if about.readstat_variable_types.get(name) == "float":  # Or else 5.1 would be 5.099999904632568.
            column = [
                float(str(np.float32(value))) if type(value) is float and value % 1 else value for value in column
            ]
        return [labels.get(value) or _cell(value, form) for value in column]

    size = len(next(iter(values.values()), ()))
    return Table(str(path), Columns({name: name for name in values}, cells), range(1, size + 1), "row")


def _cell(value: Any, form: str) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, int | float) or value != value:
        return as_cell(value)
    if period := re.match(r"%-?t([wmqh])", form):
        years, part = divmod(int(value), count := _STATA_PERIODS[period[1]])
        start = date(1960 + years, 1 + (0 if count == 52 else part * 12 // count), 1)
        return (start + timedelta(weeks=part * (count == 52))).isoformat()
    if re.match(r"%-?t?d", form):
        return (date(1960, 1, 1) + timedelta(value)).isoformat()
    if re.match(r"%-?t[cC]", form):
        return as_cell(datetime(1960, 1, 1) + timedelta(milliseconds=value))
    if re.match(_SPSS_DATES, form):
        return as_cell(datetime(1582, 10, 14) + timedelta(seconds=value))
    return as_cell(value)
