"""The calendar's periods, numbered so that neighbours differ by 1."""

from __future__ import annotations

from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd

FREQUENCIES = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D", "hour": "h", "minute": "min"}
# As pandas numbers them: NumPy's unit, the units in a period, and the first unit of period 0. Weeks start on Monday.
_SPANS = {
    "year": ("Y", 1, -1970),
    "quarter": ("M", 3, 0),
    "month": ("M", 1, 0),
    "week": ("D", 7, -10),
    "day": ("D", 1, 0),
    "hour": ("h", 1, 0),
    "minute": ("m", 1, 0),
}


def period_numbers(moments: np.ndarray, period: str) -> np.ndarray:
    """The period of each `datetime64`. A year's number is the year, and other periods count from 1970."""
    unit, length, origin = _SPANS[period]
    return (moments.astype(f"datetime64[{unit}]").astype(np.int64) - origin) // length


def period_names(numbers: np.ndarray, period: str | None) -> list[str]:
    """Such as `2021Q1`, `2021-03` or `2021-03-04 13:00`. A week goes by its first day."""
    if period is None or period == "year":
        return list(map(str, numbers))
    if period == "quarter":
        return [f"{1970 + number // 4}Q{1 + number % 4}" for number in numbers]
    unit, length, origin = _SPANS[period]
    starts = (origin + length * numbers).astype(f"datetime64[{unit}]")
    return [name.replace("T", " ") for name in np.datetime_as_string(starts, "m" if unit == "h" else None).tolist()]


def period_index(numbers: Any, period: str | None) -> pd.Index:
    """The periods that have these numbers, for pandas."""
    if period in (None, "year"):
        return pd.Index(numbers)
    return pd.PeriodIndex.from_ordinals(np.asarray(numbers), freq=FREQUENCIES[str(period)])
