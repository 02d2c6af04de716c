"""The streaming runs, summarised for its tables and claims."""

import math
import re
from typing import Any

import pandas as pd

from experiments.tidy import Runs

PROJECTED_CORES = (20, 200)


def scores(runs: Runs, table: str) -> pd.DataFrame:
    """A table's fits, each marked with whether it used the `published` settings."""
    rows = runs.timed(f"streaming_{table}")
    return rows.assign(published=[settings.get("concentrations") == "published" for settings in rows.settings])


def means(rows: pd.DataFrame) -> pd.DataFrame:
    """By method and `published`, the means over seeds."""
    columns = ["perplexity", "seconds", "found", "npmi", "diversity", "threads"]
    return rows.groupby(["method", "published"], sort=False)[columns].mean()


def by_size(runs: Runs) -> pd.DataFrame:
    """The means of every table that has DTM or pooled Gibbs, in order of size, with each perplexity over theirs."""
    studies = (name.partition("-")[0] for name in runs.records if re.match(r"streaming_\w+-(dtm|gibbs)-", name))
    tables = []
    for study in set(studies):
        rows = scores(runs, study.removeprefix("streaming_"))
        first, table = rows.iloc[0], means(rows).reset_index()
        rivals = table.groupby("method")[["perplexity", "found"]].mean().reindex(["dtm", "gibbs"])
        sizes = {"n_documents": first.n_documents, "n_words": first.n_words, "gibbs_topics": rivals.found["gibbs"]}
        ratios = {f"to_{rival}": table.perplexity / value for rival, value in rivals.perplexity.items()}
        tables.append(table.assign(**sizes, **ratios))
    return pd.concat(tables).sort_values("n_documents", kind="stable", ignore_index=True)


def overlapped(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of `causes.shards.compare`, with the time that the estimators would take on a cluster.

    SDM and SDDM match a period while the next ones are fitted, so the slower of the two sets their pace. DM cannot.
    """
    slower = rows.serial_seconds.clip(lower=rows.seconds - rows.serial_seconds)
    return rows.assign(seconds=rows.seconds.where(rows.method == "dm", slower))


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
    """From a run on one worker. The fits, in waves of `cores` shards, overlap the coordinator's and scheduler's work.

    The slower of the two sets the pace, and the time in which the worker waited is added.
    """
    fitting = row["fitting_seconds"] * math.ceil(row["n_shards"] / cores) / row["n_shards"]
    return max(fitting, row["matching_seconds"] + row["scheduling_seconds"]) + row["seconds"] - row["fitting_seconds"]
