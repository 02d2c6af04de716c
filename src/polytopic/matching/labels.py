"""Users' times and groups, checked and turned into numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd
from polytopic.io.periods import FREQUENCIES


def as_column(values: Any, name: str, size: int, unit: str = "documents") -> pd.Series:
    """One value for each of `size` documents or files; a single value stands for all."""
    if pd.api.types.is_scalar(values):
        column = pd.Series([values]).repeat(size)
    elif np.ndim(values) != 1:
        raise ValueError(f"{name} must be one-dimensional, with one value for each of the {unit}.")
    elif len(column := pd.Series(values)) != size:
        raise ValueError(f"X has {size} {unit}, but there are {len(column)} {name}.")
    column = column.reset_index(drop=True)
    if column.isna().any():
        raise ValueError(f"{name} has no value in row {column.isna().argmax()} (counting from 0).")
    return column


def group_codes(groups: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's place among the sorted groups, and their names. Any but a number is named by its text."""
    codes, distinct = pd.factorize(groups)
    plain = (name.item() if isinstance(name, np.number) else name for name in distinct.tolist())
    names = [name if isinstance(name, int | float) else str(name) for name in plain]
    ordered = sorted(set(names), key=lambda name: (isinstance(name, str), name))
    place = {name: number for number, name in enumerate(ordered)}
    return np.array([place[name] for name in names])[codes], ordered


def period_numbers(times: pd.Series, period: str | None) -> tuple[np.ndarray, str | None]:
    """Number the periods so that neighbours in the calendar differ by 1; also give the period's name.

    Whole numbers are periods already, and a year's number is the year. Without a `period`, dates fall into
    years and `pandas.Period`s keep their own length.
    """
    codes, distinct = pd.factorize(times)
    values = pd.Series(distinct.tolist())
    if values.dtype.kind == "m":
        raise ValueError("The times are durations. Give dates, or the whole number of each period.")
    if isinstance(values.dtype, pd.PeriodDtype):
        period = period or _name_of(values.dtype)
        values = values.dt.end_time
    if values.dtype.kind != "M" and (numbers := pd.to_numeric(values, errors="coerce")).notna().all():
        _require((numbers % 1 == 0) & (numbers.abs() < 2**62), values, codes, "is not a whole number")
        if period not in (None, "year"):
            raise ValueError(f"Periods of a {period} need dates, but the times are numbers such as {values[0]}.")
        return numbers.to_numpy(np.int64)[codes], period
    # Each date is read on its own clock: converting time zones would move documents between periods.
    dates = values if values.dtype.kind == "M" else values.map(_read_date)
    _require(dates.notna(), values, codes, "is neither a whole number nor a date written year first (2021-03-04)")
    calendar = pd.DatetimeIndex(dates).tz_localize(None)
    period = period or "year"
    ordinals = calendar.year if period == "year" else calendar.to_period(FREQUENCIES[period]).astype(np.int64)
    return ordinals.to_numpy(np.int64)[codes], period


def _read_date(value: Any) -> Any:
    return pd.to_datetime(str(value).strip(), format="ISO8601", errors="coerce").tz_localize(None)


def _name_of(dtype: pd.PeriodDtype) -> str:
    for name, frequency in FREQUENCIES.items():
        if dtype == pd.period_range("2000", periods=1, freq=frequency).dtype:
            return name
    raise ValueError(f"The times are of type {dtype}; choose a period from {', '.join(FREQUENCIES)}.")


def _require(valid: pd.Series, values: pd.Series, codes: np.ndarray, cause: str) -> None:
    if not valid.all():
        first = int(valid.argmin())
        raise ValueError(f"The time {str(values[first])!r} in row {np.argmax(codes == first)} {cause}.")
