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
