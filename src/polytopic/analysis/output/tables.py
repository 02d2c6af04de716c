"""The tables of topics and of documents, as columns, frames and files."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Self

import numpy as np

from polytopic._runtime.lazy import pd
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.output.sets import span_labels
from polytopic.analysis.state import EMPTY, RESULT_COLUMNS
from polytopic.analysis.summaries import words
from polytopic.batches import Batch, Corpus
from polytopic.io.dates import UNDATED, Calendar
from polytopic.io.export import encoded_rows, write_rows

_LISTED_WORDS = 20
_SAID = 0.5  # A word with a smaller expected count is not one of a topic's words in its language.


def topic_columns(findings: Conclusions, described: bool = False) -> dict[str, Any]:
    """Those of `topics.csv`; and if they are `described`, each topic's distinctive words and its coherence."""
    state, counts = findings.state, findings.word_counts
    columns = {
        "topic": np.array(findings.numbers),
        "share": findings.average.round(6),
        "words": words.spelt(words.used(counts, words.frequent(counts, _LISTED_WORDS)), state.rules.words),
    }
    for code, own in findings.languages.word_counts(counts).items() if findings.languages else ():
        tops = [top[row[top] >= _SAID] for row, top in zip(own, words.frequent(own, _LISTED_WORDS), strict=True)]
        columns[f"words_{code}"] = words.spelt(tops, state.rules.words)
    if described:
        columns["distinctive"] = words.spelt(words.distinctive(counts, _LISTED_WORDS, state.common), state.rules.words)
        columns["coherence"] = findings.coherence
    columns |= {"name": findings.shown_names, "theme": findings.themes.cut()}
    if state.settings.timed:
        columns |= _time_columns(findings)
    return columns | ({} if findings.stability is None else {"stability": findings.stability.round(3)})


def peak_labels(findings: Conclusions) -> list[str | None]:
    """Each topic's highest point, as its trend names it."""
    return [peak and span_labels(findings, [peak.first], [peak.last])[0] for peak in findings.peaks]


def _time_columns(findings: Conclusions) -> dict[str, list[str | None]]:
    calendar, periods = findings.state.settings.calendar, [peak and peak.period for peak in findings.peaks]
    columns = {
        name: [None if one is None else calendar.labels([one])[0] for one in own]
        for name, own in (("peak", periods), ("born", findings.births))
    }
    is_pooled = findings.usual_timeline is not None and findings.usual_timeline.width > calendar.step
    return columns | ({"peak_span": peak_labels(findings)} if is_pooled else {})


def share_names(numbers: list[int]) -> list[str]:
    return [f"topic_{number}" for number in numbers]


@dataclass(frozen=True)
class DocumentTable:
    """The columns of a table with a row for each document. A worker can fill them in for a batch.

    `topics` has each topic's name by its column, `headings` has the columns for the "time", "period" and "group", and
    `groups` has the name of each spelling of a group.
    """

    topics: dict[str, str]
    is_marked: bool
    headings: dict[str, str]
    calendar: Calendar
    groups: dict[str, str]

    @classmethod
    def of(cls, corpus: Corpus, findings: Conclusions) -> Self:
        """For the documents of the `findings`, or for others that its topics were applied to."""
        settings, first, is_own = findings.state.settings, corpus.batches[0], corpus is findings.corpus
        is_timed = settings.timed and (is_own or len(first.times) > 0)
        roles = {"time": is_timed, "period": is_timed and settings.period, "group": len(first.groups)}
        topics = dict(zip(share_names(findings.numbers), findings.shown_names, strict=True))
        headings = _headings([role for role, used in roles.items() if used], settings.columns, list(first.kept))
        groups = findings.group_names if is_own else findings.group_names_in(corpus)
        return cls(topics, not corpus.column("has_words").all(), headings, settings.calendar, groups)

    def frame(self, corpus: Corpus) -> pd.DataFrame:
        return pd.concat([pd.DataFrame(self._columns(batch)) for batch in corpus.batches], ignore_index=True)

    def write(self, corpus: Corpus, path: Path, ending: str = ".csv") -> None:
        """A batch at a time."""
        parts = corpus.map(partial(self._rows, ending), "Writing the documents' shares", count())
        write_rows(parts, path, ending, self.topics)

    def _rows(self, ending: str, batch: Batch, place: int) -> bytes:
        return encoded_rows(self._columns(batch), ending, header=place == 0)

    def _columns(self, batch: Batch) -> dict[str, Any]:
        """The time and group come last, so that the shares are in the same place with and without them."""
        texts = {name: list(cells) for name, cells in ({"id": batch.ids} | batch.kept).items()}
        marks = {EMPTY: ~batch.has_words} if self.is_marked else {}
        shares = dict(zip(self.topics, batch.shares.T, strict=True))
        return texts | marks | shares | {name: self._cells(role, batch) for role, name in self.headings.items()}

    def _cells(self, role: str, batch: Batch) -> list[str]:
        """A time is as it was given. Where none was given or stored, its period stands for it."""
        if role == "group":
            return [self.groups[label] for label in batch.groups]
        if role == "time" and len(times := batch.times):
            return list(times)
        periods, codes = np.unique(batch.periods, return_inverse=True)
        labels = [""] * int(periods[0] == UNDATED) + self.calendar.labels(periods[periods != UNDATED])
        return [labels[code] for code in codes.tolist()]


def _headings(roles: list[str], columns: dict[str, str], kept: list[str]) -> dict[str, str]:
    """The input's own name for each role, unless that column is there already, or the results use its name."""
    headings: dict[str, str] = {}
    for role in sorted(roles, key=lambda role: role not in columns):
        name, taken = columns.get(role, role), [*kept, *headings.values()]
        if role not in columns or name not in taken:
            name = role if RESULT_COLUMNS.fullmatch(name) else name
            headings[role] = next(free for n in count(1) if (free := name + f"_{n}" * (n > 1)) not in taken)
    return {role: headings[role] for role in roles if role in headings}
