"""Stored runs as data frames, for figures, tables and claims."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from polytopic.experiments.runs import read_run

_TIMES = ["seconds", "loading_seconds", "warm_up_seconds"]
_SYMBOLS = {"alpha": "α", "eta": "η", "n_words": "V", "n_topics": "K", "n_documents": "M", "length": "N"}


class Runs:
    """Run records by name (a file's name without its hash)."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.records = {Path(path.stem).stem: read_run(path) for path in paths}

    def __getitem__(self, name: str) -> dict[str, Any]:
        return self.records[name]

    def settings(self, name: str) -> dict[str, Any]:
        """The settings of the step that wrote a run."""
        return list(self[name]["steps"].values())[-1]["settings"]

    def stacked(self, study: str) -> pd.DataFrame:
        """The rows of every run named `study-KEY`, with a column `key`."""
        names = [name for name in self.records if name.startswith(f"{study}-")]
        return pd.DataFrame(row | {"key": name.partition("-")[2]} for name in names for row in self[name]["rows"])

    def scores(self, study: str) -> pd.DataFrame:
        """One row for each fit of a study, with its corpus's settings as columns.

        Times shown side by side must come from one machine, so those from any but the commonest are blank.
        """
        rows = [
            record["steps"]["corpus"]["settings"]["points"][row["point"]] | row | _hardware(record)
            for record in self.records.values()
            if "score" in record["steps"]
            for row in record["rows"]
            if row["study"] == study
        ]
        frame = pd.DataFrame(rows)
        frame.loc[frame.machine != frame.machine.mode()[0], _TIMES] = np.nan
        return frame


def _hardware(record: dict[str, Any]) -> dict[str, Any]:
    return {"machine": machine(record), "threads": record["hardware"]["threads"]}


def machine(record: dict[str, Any]) -> str:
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
