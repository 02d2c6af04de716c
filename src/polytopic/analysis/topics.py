"""A topic model together with its words and documents: update it, apply it, and write it out."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from polytopic._files import replacing
from polytopic._progress import notes, stage
from polytopic.analysis import learning
from polytopic.analysis.batch import Batch, fill_empty, periods_of
from polytopic.analysis.export import write_frame
from polytopic.analysis.folder import Writers, write_folder
from polytopic.analysis.ledger import Ledger, marks_of
from polytopic.analysis.portrait import Portrait
from polytopic.analysis.rules import Rules
from polytopic.analysis.topics_page import page_content
from polytopic.analysis.trends import timeline
from polytopic.analysis.vectorise import TextRules
from polytopic.corpus.dates import UNDATED, Calendar
from polytopic.corpus.documents import Documents, Reading, read_documents
from polytopic.matching.dm import DM
from polytopic.matching.resume import stream_from_groups, stream_from_topics
from polytopic.report.page import write_page
from polytopic.topics.topic_model import TopicModel

_LISTED_WORDS = 20
_MAX_PERIODS = 100_000


@dataclass(repr=False, eq=False)
class TopicAnalysis:
    """What `fit_topics` returns. `model` is the estimator, whose columns are `words`."""

    model: Any
    _rules: Rules
    _ledger: Ledger
    _portrait: Portrait
    _concentration: float
    _token: float
    _source: str
    _reached: int

    @property
    def words(self) -> list[str]:
        return list(self._rules.text.words)

    @property
    def topics(self) -> pd.DataFrame:
        """A row for each topic: its `share` of the documents, its `words` (most probable first, over all periods),
        its `distinctive` ones, and its `coherence` (NPMI, from −1 to 1)."""
        columns = self.summary() | {
            "distinctive": self._spelt(self._portrait.distinctive(_LISTED_WORDS)),
            "coherence": self._portrait.coherence(),
        }
        return pd.DataFrame(columns)

    @property
    def documents(self) -> pd.DataFrame:
        """A row for each document, in order: its `id`, and its shares as `topic_0`, `topic_1` and so on."""
        return pd.DataFrame(_share_columns(self._ledger.ids, self._ledger.shares))

    @property
    def shares_over_time(self) -> pd.DataFrame:
        """The average shares in each period from the first to the last; NaN in one without documents."""
        calendar = Calendar(self._rules.period)
        starts, sizes, shares = timeline(self._ledger, calendar.step, _MAX_PERIODS)
        return _averages(pd.Index(calendar.labels(starts), name="period"), sizes, shares)

    @property
    def shares_by_group(self) -> pd.DataFrame:
        if not self._rules.grouped:
            raise ValueError("The documents have no groups: fit them with group=….")
        codes, names = pd.factorize(self._ledger.groups, sort=True)
        return _averages(pd.Index(names, name="group"), *self._ledger.averages_by(codes, len(names)))

    def summary(self) -> dict[str, Any]:
        """The columns of `topics.csv`, which are the quick ones of `topics`."""
        words = self._spelt(self._portrait.frequent(_LISTED_WORDS))
        return {"topic": np.arange(len(words)), "share": self._ledger.average.round(6), "words": words}

    def update(
        self,
        source: Any,
        *,
        date_order: str | None = None,
        skip_bad_dates: bool = False,
        threads: int | None = None,
        **reading: Any,
    ) -> int:
        """Add later documents, and return how many were new. Without times they form the next period.

        Topics keep their numbers, and earlier documents their shares. A failure changes nothing.
        """
        documents, periods = self._read(source, Reading(**reading), date_order, skip_bad_dates)
        if self._rules.grouped and "group" not in documents.cells:
            raise ValueError(f"The model has groups, so name their column in {documents.source} with --group.")
        marks = marks_of(documents)
        ids = np.array(documents.cells["id"], dtype=object) if "id" in documents.cells else None
        if (known := self._ledger.knows(marks, periods, ids)).all():
            notes.info(f"All {len(known)} documents are already in the model, so nothing changes.")
            return 0
        if known.any():
            notes.info(f"{known.sum()} of {len(known)} documents are already in the model, and are not counted again.")
            documents, marks = documents.take(np.flatnonzero(~known)), marks[~known]
        if ids is not None and (reused := pd.Index(ids[~known]).isin(self._ledger.ids)).any():
            warnings.warn(f"{reused.sum()} documents are added under ids that others already have.", stacklevel=2)
        calendar, last = Calendar(self._rules.period), self._reached
        if periods is None:
            periods = np.full(documents.size, self._ledger.periods.max() + calendar.step)
            if self._rules.timed:
                notes.info(f"The documents have no times, so they form the period {calendar.labels(periods[:1])[0]}.")
        else:
            _check_later(documents, periods := periods[~known], last, calendar)

        text_rules, counted = self._rules.text.count(documents, True, threads)
        rules = replace(self._rules, text=text_rules)
        lesson = (batch := Batch(documents, periods, counted)).lesson(after=last)
        if len(lesson.periods) >= learning.MIN_TO_LEARN:
            model = learning.advanced(self._as_stream(threads), lesson, rules)
            draft = replace(self, model=model, _rules=rules, _reached=learning.reached_by(lesson.periods))
        else:
            draft, old_words = replace(self), counted.counts[:, : len(self._rules.text.words)]
            lesson = (batch := Batch(documents, periods, replace(counted, counts=old_words))).lesson()
            if (periods > last).any():
                warnings.warn(
                    f"The batch is too small to change the topics (under {learning.MIN_TO_LEARN} later documents "
                    "with words). Its documents get shares of the present ones.",
                    stacklevel=2,
                )
        draft._enter(batch, marks, lesson, threads)
        vars(self).update(vars(draft))
        return documents.size

    def apply(
        self,
        source: Any,
        *,
        date_order: str | None = None,
        skip_bad_dates: bool = False,
        threads: int | None = None,
        **reading: Any,
    ) -> pd.DataFrame:
        """New documents' shares, laid out as `documents`: of their own period's topics, or else of the latest."""
        documents, periods = self._read(source, Reading(**reading), date_order, skip_bad_dates)
        _, counted = self._rules.text.count(documents, False, threads)
        batch = Batch(documents, np.full(documents.size, UNDATED) if periods is None else periods, counted)
        shares, has_words = batch.by_document(*self._row_shares(batch, threads))
        fill_empty(shares, has_words, self._ledger.average)
        return pd.DataFrame(_share_columns(batch.ids(0), shares))

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """One HTML file that works offline."""
        with replacing(path) as scratch:
            self._write_report(scratch)

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model, `report.html`, `topics.csv` and `documents.csv`. `open_analysis` reads the folder."""
        writers: Writers = {
            "report.html": self._write_report,
            "topics.csv": lambda path: write_frame(self.summary(), path),
            "documents.csv": lambda path: write_frame(_share_columns(self._ledger.ids, self._ledger.shares), path),
        }
        state = {
            "kind": "topics",
            "rules": vars(self._rules) | {"text": self._rules.text.to_saved()},
            "ledger": vars(self._ledger),
            "portrait": vars(self._portrait),
            "rest": [self._concentration, self._token, Path(self._source).name, self._reached],
        }
        write_folder(Path(folder), self.model, state, writers, force)

    @classmethod
    def restored(cls, model: Any, state: dict[str, Any]) -> Self:
        saved = state["rules"]
        text = TextRules.from_saved(saved["text"]) if "text" in saved else TextRules.from_format_1(saved)
        rules = Rules(**{name: saved.get(name) for name in Rules.__dataclass_fields__} | {"text": text})
        return cls(model, rules, Ledger(**state["ledger"]), Portrait(**state["portrait"]), *state["rest"])

    def __repr__(self) -> str:
        return f"<TopicAnalysis: {self.model.n_components_} topics in {len(self._ledger):,} documents>"

    def _spelt(self, columns: Sequence[np.ndarray]) -> list[str]:
        words = self._rules.text.words
        return [" ".join("_".join(words[column].split()) for column in row) for row in columns]

    def _write_report(self, path: Path) -> None:
        write_page(path, "topics.html", page_content(self._source, self._rules, self._ledger, self._portrait))

    def _read(
        self, source: Any, how: Reading, date_order: str | None, skip_bad_dates: bool
    ) -> tuple[Documents, np.ndarray | None]:
        """Later documents, and their periods if they have times."""
        for role, used in (("time", self._rules.timed), ("group", self._rules.grouped)):
            if getattr(how, role) is not None and not used:
                raise ValueError(f"The model was fitted without --{role}, so it cannot take one now. Leave it out.")
        names = self._rules.names
        documents = read_documents(source, how, names, () if "text" in names else self.words)
        if "id" in names and "id" not in documents.cells:
            notes.info(f"{documents.source} has no column {names['id']!r}, so its documents are numbered.")
        if "time" not in documents.cells:
            return documents, None
        period = self._rules.period or "year"  # Whole numbers stay themselves, and dates join a model of years.
        order, skip = date_order or self._rules.date_order, skip_bad_dates or self._rules.skip_bad_dates
        return documents, periods_of(
            documents, replace(self._rules, period=period, date_order=order, skip_bad_dates=skip)
        )[0]

    def _as_stream(self, threads: int | None) -> Any:
        settings, portrait = learning.stream_settings(self._rules, threads), self._portrait
        if isinstance(self.model, TopicModel):
            return stream_from_topics(self.model, portrait.word_counts, portrait.word_sums, portrait.n_rows, **settings)
        return (stream_from_groups(self.model) if isinstance(self.model, DM) else self.model).set_params(n_jobs=threads)

    def _row_shares(self, batch: Batch, threads: int | None) -> tuple[np.ndarray, np.ndarray]:
        counts, periods = batch.counted.counts, batch.periods[batch.counted.owners]
        return learning.row_shares(self.model, counts, periods, self._concentration, self._token, threads)

    def _enter(self, batch: Batch, marks: np.ndarray, lesson: learning.Lesson, threads: int | None) -> None:
        """Add a batch, which the model has seen, to the ledger and the portrait."""
        first, (rows, lengths) = len(self._ledger), self._row_shares(batch, threads)
        with stage("Describing the topics"):
            if len(lesson.periods):
                self._portrait = self._portrait.with_words(
                    self.model, lesson, self._concentration, self._token, threads
                )
            if lengths.any():
                self._portrait = self._portrait.with_examples(batch.counted, rows, lengths, first, self.words)
        shares, has_words = batch.by_document(rows, lengths)
        entries = Ledger(batch.ids(first), batch.groups, batch.periods, marks, has_words, shares)
        self._ledger = self._ledger.joined(entries)
        fill_empty(self._ledger.shares[first:], has_words, self._ledger.average)


def _check_later(documents: Documents, periods: np.ndarray, last: int, calendar: Calendar) -> None:
    (reached,) = calendar.labels([last])
    if (early := (periods < last) & (periods != UNDATED)).any():
        raise ValueError(
            f"{documents.where(int(early.argmax()))}: the model has reached {reached}, so it cannot add the earlier "
            f"{calendar.labels(periods[early][:1])[0]}. Use `apply` for these documents, or fit all of them anew."
        )
    if late := int((periods == last).sum()):
        warnings.warn(
            f"{late} documents are from {reached}, whose topics are final: they get shares, but change no topic.",
            stacklevel=3,
        )


def _share_columns(ids: np.ndarray, shares: np.ndarray) -> dict[str, Any]:
    return {"id": ids.tolist()} | {f"topic_{topic}": column for topic, column in enumerate(shares.T)}


def _averages(index: pd.Index, sizes: np.ndarray, shares: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame(np.where(sizes[:, np.newaxis] > 0, shares, np.nan), index).add_prefix("topic_")
    return pd.concat([pd.Series(sizes, index, name="documents"), frame], axis=1)
