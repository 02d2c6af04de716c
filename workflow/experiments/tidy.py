"""Stored runs as data frames, for figures, tables and claims."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from experiments.runs import read_run

Record = dict[str, Any]

SWEEPS = {
    "document_length": ("length", "document length N"),
    "number_of_topics": ("n_topics", "true number of topics K"),
    "corpus_size": ("n_documents", "documents M"),
}

_TIMES = ["seconds", "loading_seconds", "warm_up_seconds"]


class Runs:
    """Run records by name (a file's name without its digest)."""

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

    def rows(self, name: str) -> pd.DataFrame:
        """The rows of one run, or none if the config leaves it out."""
        return pd.DataFrame(self[name]["rows"] if name in self.records else [])

    def stacked(self, study: str) -> pd.DataFrame:
        """The rows of every run named `study-KEY`, with the columns `key` and `run`."""
        return pd.DataFrame(
            row | {"key": name.partition("-")[2], "run": name}
            for name in self.named(study)
            for row in self[name]["rows"]
        )

    def scores(self, study: str) -> pd.DataFrame:
        """One row for each fit of a study, with its corpus's settings, its `run` and its number there, `fit`."""
        return pd.DataFrame(
            record["steps"]["corpus"]["settings"]["points"][row["point"]]
            | row
            | {"study": study, "run": name, "fit": number}
            | _timed_by(record)
            for name in self.named(study)
            for record in [self[name]]
            for number, row in enumerate(record["rows"])
        )

    def timed(self, study: str) -> pd.DataFrame:
        """The scores, with times that can stand side by side.

        Where one job has timed all the study's methods, every seed has that job's time, and `paired` is true.
        Otherwise each fit keeps its own time, unless it comes from another machine than most of them.
        """
        scores = self.scores(study)
        times = pd.DataFrame(
            row | _timed_by(self[name])
            for name in self.named("times")
            for row in self[name]["rows"]
            if row["study"] == study
        )
        if times.empty:
            scores.loc[scores.machine != scores.machine.mode()[0], _TIMES] = np.nan
            return scores.assign(paired=False)
        measured = [*_TIMES, "machine", "threads"]
        scores = scores.drop(columns=measured).merge(times[["method", "fit", *measured]], "left", ["method", "fit"])
        return scores.assign(paired=True)


def _timed_by(record: Record) -> Record:
    return {"machine": machine(record), "threads": record["hardware"]["threads"]}


def machine(record: Record) -> str:
    """The processor that made a run, and how many of its cores the run had."""
    hardware = record["hardware"]
    return (
        f"{hardware['cpu']} (family {hardware['family']}, model {hardware['model']}, "
        f"{hardware['tomotopy_isa']}), {hardware['threads']} of {hardware['cores']} cores"
    )
