"""The streaming runs, summarised for its tables and claims."""

import math
from typing import Any

import pandas as pd

from polytopic.experiments.tidy import Runs

PROJECTED_CORES = (20, 200)


def scores(runs: Runs, table: str) -> pd.DataFrame:
    """A table's fits, each marked with whether it used the `published` settings."""
    rows = runs.timed(f"streaming_{table}")
    return rows.assign(published=[settings.get("concentrations") == "published" for settings in rows.settings])


def means(rows: pd.DataFrame) -> pd.DataFrame:
    """By method and `published`, the means over seeds."""
    columns = ["perplexity", "seconds", "found", "npmi", "diversity", "threads"]
    return rows.groupby(["method", "published"], sort=False)[columns].mean()


def describe(rows: pd.DataFrame, label: str) -> str:
    """The corpus under its own name, with its size."""
    first = rows.iloc[0]
    start, end, count = first.periods
    return f"{label} ({count} periods, {start}–{end}), {first.n_documents:,} training passages, {first.n_words:,} words"


def finer_settings(runs: Runs) -> str:
    """The settings of the health topic's picture."""
    settings = runs.settings("streaming-story")
    chosen = settings["local"] | {"similarity": settings["similarity"]}
    listed = ", ".join(f"{key} = {value}" for key, value in chosen.items())
    return f"finer settings than the defaults, chosen by eye: {listed}"


def projected_seconds(row: dict[str, Any], cores: int) -> float:
    """Amdahl's law on the measured CPU times: the serial work, plus the local fits in waves of `cores` shards."""
    return row["serial_seconds"] + row["parallel_seconds"] * math.ceil(row["n_shards"] / cores) / row["n_shards"]
