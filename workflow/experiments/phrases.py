"""Numbers and settings as figures, tables and claims word them."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

SYMBOLS = {"alpha": "α", "eta": "η", "n_words": "V", "n_topics": "K", "n_documents": "M", "length": "N"}


def timing_note(scores: pd.DataFrame) -> str:
    """A sentence on where and how the times were taken."""
    note = f"Times are of the fit alone, without loading or compilation, on {scores.machine.mode()[0]}."
    if scores.paired.all():
        return f"{note} One job timed every method, once, on the first seed."
    left_out = " Those from other machines are left out." if scores.seconds.isna().any() else ""
    target = f"times_{scores.study.iloc[0]}"
    return f"{note} Each method was timed in a job of its own; `snakemake {target}` times them together.{left_out}"


def in_symbols(settings: dict[str, Any]) -> str:
    """A simulation's settings in the talk's notation."""
    return ", ".join(f"{symbol} = {settings[key]:,g}" for key, symbol in SYMBOLS.items() if key in settings)


def fixed_settings(scores: pd.DataFrame) -> str:
    """The simulation settings that are the same in every row."""
    return in_symbols({key: scores[key].iloc[0] for key in SYMBOLS if scores[key].nunique() == 1})


def rounded(value: float) -> str:
    """Three significant figures, or a whole number with separators."""
    return "" if pd.isna(value) else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def listed(values: Iterable[float]) -> str:
    """A figure for each setting of a sweep."""
    return " / ".join(map(rounded, values))


def percentages(shares: Iterable[float]) -> str:
    """A whole percentage for each setting of a sweep."""
    return " / ".join(f"{share:z.0%}" for share in shares)


def duration(seconds: float) -> str:
    """Seconds in the unit that a person would use."""
    if pd.isna(seconds):
        return "not comparable"
    size, unit = (3600, "hours") if seconds >= 7200 else (60, "min") if seconds >= 600 else (1, "s")
    return f"{rounded(seconds / size)} {unit}"


def in_unit(column: str, value: float) -> str:
    """A value of a table's column: a duration if the column holds seconds."""
    return duration(value) if column == "seconds" else rounded(value)


def over_seeds(count: int) -> str:
    """What a line and its band show."""
    return f"Median and range over {count} seed(s)."


def news_data(scores: pd.DataFrame, label: str) -> str:
    """The news corpus under its own name, with its size."""
    first = scores.iloc[0]
    return f"{label}, {first.n_documents:,} training documents, {first.n_words:,} words"
