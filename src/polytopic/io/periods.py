"""The calendar's periods, numbered so that neighbours differ by 1."""

from __future__ import annotations

from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd

FREQUENCIES = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D", "hour": "h", "minute": "min"}


def period_index(numbers: Any, period: str | None) -> pd.Index:
    """The periods that have these numbers. A year's number is the year, and other periods count from 1970."""
    if period in (None, "year"):
        return pd.Index(numbers)
    return pd.PeriodIndex.from_ordinals(np.asarray(numbers), freq=FREQUENCIES[str(period)])
