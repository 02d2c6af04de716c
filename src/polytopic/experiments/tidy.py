"""Stored runs as data frames, for figures, tables and claims."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from polytopic.experiments.runs import read_run

Record = dict[str, Any]

SWEEPS = {
    "document_length": ("length", "document length N"),
    "number_of_topics": ("n_topics", "true number of topics K"),
    "corpus_size": ("n_documents", "documents M"),
}

_TIMES = ["seconds", "loading_seconds", "warm_up_seconds"]
_SYMBOLS = {"alpha": "α", "eta": "η", "n_words": "V", "n_topics": "K", "n_documents": "M", "length": "N"}


class Runs:
    """Run records by name (a file's name without its hash)."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.records = {Path(path.stem).stem: read_run(path) for path in paths}

    def __getitem__(self, name: str) -> Record:
        return self.records[name]

    def settings(self, name: str) -> dict[str, Any]:
        """The settings of the step that wrote a run."""
        return list(self[name]["steps"].values())[-1]["settings"]

    def named(self, study: str) -> list[str]:
        """The names of the form `study-KEY`."""
        return [name for name in self.records if name.startswith(f"{study}-")]

    def stacked(self, study: str) -> pd.DataFrame:
        """The rows of every run named `study-KEY`, with the columns `key` and `run`."""
        return pd.DataFrame(
            row | {"key": name.partition("-")[2], "run": name}
            for name in self.named(study)
            for row in self[name]["rows"]
        )

    def scores(self, study: str) -> pd.DataFrame:
        """One row for each fit of a study, with its corpus's settings and its `run` as columns.

        Times shown side by side must come from one machine, so those from any but the commonest are blank.
        """
        rows = [
            record["steps"]["corpus"]["settings"]["points"][row["point"]]
            | row
            | {"run": name, "machine": machine(record), "threads": record["hardware"]["threads"]}
            for name, record in self.records.items()
            if "score" in record["steps"]
            for row in record["rows"]
            if row["study"] == study
        ]
        frame = pd.DataFrame(rows)
        frame.loc[frame.machine != frame.machine.mode()[0], _TIMES] = np.nan
        return frame


def machine(record: Record) -> str:
    """The processor that made a run, and how many of its cores the run had."""
    hardware = record["hardware"]
    return (
        f"{hardware['cpu']} (family {hardware['family']}, model {hardware['model']}, "
        f"{hardware['tomotopy_isa']}), {hardware['threads']} of {hardware['cores']} cores"
    )


def timing_note(scores: pd.DataFrame) -> str:
    """A sentence on where and how the times were taken."""
    note = f"Times are of the fit alone, without loading or compilation, on {scores.machine.mode()[0]}."
    if scores.seconds.isna().any():
        note += " Times taken on other machines are left out: rerun with --forceall to compare them all."
    return note


def in_symbols(settings: dict[str, Any]) -> str:
    """A simulation's settings in the talk's notation."""
    return ", ".join(f"{symbol} = {settings[key]:,g}" for key, symbol in _SYMBOLS.items() if key in settings)


def fixed_settings(scores: pd.DataFrame) -> str:
    """The simulation settings that are the same in every row."""
    return in_symbols({key: scores[key].iloc[0] for key in _SYMBOLS if scores[key].nunique() == 1})


def rounded(value: float) -> str:
    """Three significant figures, or a whole number with separators."""
    return "" if pd.isna(value) else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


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
