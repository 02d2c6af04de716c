"""The tables of topics and of documents, as columns, frames and files."""

from __future__ import annotations

from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.summaries import words
from polytopic.batches import Batch, Corpus
from polytopic.io.export import encoded_rows, write_rows

_LISTED_WORDS = 20
EMPTY = "says_nothing"  # The column that marks the documents without words, if there are any.


def topic_columns(findings: Conclusions, described: bool = False) -> dict[str, Any]:
    """Those of `topics.csv`; and if they are `described`, each topic's distinctive words and its coherence."""
    state, counts = findings.state, findings.word_counts
    columns = {
        "topic": np.array(findings.numbers),
        "share": findings.average.round(6),
        "words": words.spelt(words.frequent(counts, _LISTED_WORDS), state.rules.words),
    }
    if described:
        columns["distinctive"] = words.spelt(words.distinctive(counts, _LISTED_WORDS, state.common), state.rules.words)
        columns["coherence"] = findings.coherence
    columns |= {"name": findings.shown_names, "theme": findings.themes.cut()}
    if state.settings.timed:
        for name, periods in zip(("peak", "born"), findings.peaks_and_births, strict=True):
            columns[name] = [None if one is None else state.settings.calendar.labels([one])[0] for one in periods]
    return columns | ({} if findings.stability is None else {"stability": findings.stability.round(3)})


def share_names(numbers: list[int]) -> list[str]:
    return [f"topic_{number}" for number in numbers]


def documents_frame(corpus: Corpus, numbers: list[int]) -> pd.DataFrame:
    """A row for each document, whose shares are of the topics with these `numbers`."""
    marks = {} if (has_words := corpus.column("has_words")).all() else {EMPTY: ~has_words}
    shares = dict(zip(share_names(numbers), corpus.column("shares").T, strict=True))
    return pd.DataFrame({"id": corpus.column("ids").tolist()} | corpus.kept_columns() | marks | shares)


def write_documents(corpus: Corpus, numbers: list[int], path: Path, ending: str = ".csv") -> None:
    """The same as a file, a batch at a time."""
    rows = partial(_rows, numbers, ending, not corpus.column("has_words").all())
    write_rows(corpus.map(rows, "Writing the documents' shares", count()), path, ending)


def _rows(numbers: list[int], ending: str, is_marked: bool, batch: Batch, place: int) -> bytes:
    texts = {name: list(cells) for name, cells in ({"id": batch.ids} | batch.kept).items()}
    marks = {EMPTY: ~batch.has_words} if is_marked else {}
    return encoded_rows(
        texts | marks | dict(zip(share_names(numbers), batch.shares.T, strict=True)), ending, header=place == 0
    )
