"""A topic model together with its words and documents: fit it, update it, apply it, and write it out."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from polytopic._files import replacing
from polytopic._limits import check_size
from polytopic._progress import notes, stage
from polytopic.analysis import learning
from polytopic.analysis.export import write_frame
from polytopic.analysis.folder import Writers, write_folder
from polytopic.analysis.ledger import Ledger, marks_of
from polytopic.analysis.portrait import Portrait
from polytopic.analysis.rules import Counted, Rules, own_stop_words
from polytopic.analysis.topics_page import page_content
from polytopic.analysis.trends import timeline
from polytopic.corpus.dates import DATE_ORDERS, PERIODS, UNDATED, Calendar, read_periods
from polytopic.corpus.documents import Documents, Reading, read_documents, word_list
from polytopic.corpus.languages import language_code
from polytopic.corpus.vocabulary import Vocabulary
from polytopic.likelihood.pruning import merging
from polytopic.likelihood.tokens import token_size
from polytopic.matching.dm import DM
from polytopic.matching.resume import stream_from_groups, stream_from_topics
from polytopic.report.page import write_page
from polytopic.topics.topic_model import TopicModel

_LISTED_WORDS = 20
_MAX_PERIODS = 100_000


def fit_topics(
    source: Any,
    *,
    topics: int | None = None,
    resolution: float = 1.0,
    period: str | None = None,
    date_order: str | None = None,
    skip_bad_dates: bool = False,
    language: str | None = None,
    stop_words: Any = (),
    passages: int | None = None,
    max_words: int = 10_000,
    min_documents: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> "TopicAnalysis":
    """Find the topics of `source`: texts, a data frame, a file or folder, or counts with their `vocab`.

    The keywords are the options of `polytopic fit`. `text`, `id`, `time` and `group` name columns, or give the values
    themselves; `vocab` and `stop_words` are files or lists; `metadata` is a file or a data frame.
    """
    how = Reading(**reading)
    _check_options(topics, period, date_order, passages, max_words, how)
    language = language and language_code(language)
    excluded = own_stop_words(word_list(stop_words, how.encoding))
    documents = read_documents(source, how, {})
    fixed = word_list(how.vocab, how.encoding) if how.vocab is not None and documents.counts is None else None
    if documents.counts is not None and passages:
        raise ValueError(f"{documents.source} holds counts, which cannot be cut into passages.")
    vocabulary = Vocabulary([w for w in fixed or [] if w], excluded, max_words, min_documents, closed=fixed is not None)
    timed, grouped = "time" in documents.cells, "group" in documents.cells
    rules = Rules(
        documents.names, vocabulary, language, passages, period, date_order, skip_bad_dates, resolution, seed, timed,
        grouped,
    )  # fmt: skip
    periods = np.zeros(documents.size, dtype=np.int64)
    if timed:
        periods, calendar = _read_periods(documents, rules)
        rules = replace(rules, period=calendar.period)
    rules, counted = rules.count(documents, True, threads)
    lesson = _lesson(documents, counted, periods, rules)
    _check_enough(documents, lesson, topics)
    model = learning.first_model(lesson, rules, topics, threads)
    concentration = learning.concentration_of(model, lesson, threads)
    empty = TopicAnalysis(model, rules, None, Portrait(), concentration, token_size(lesson.counts), documents.source)
    analysis = empty._with(documents, marks_of(documents), periods, counted, lesson, threads)
    _warn_of_few_topics(analysis, topics)
    return analysis


@dataclass(repr=False, eq=False)
class TopicAnalysis:
    """What `fit_topics` returns. `model` is the estimator, whose columns are `words`."""

    model: Any
    _rules: Rules
    _kept: Ledger | None
    _portrait: Portrait
    _concentration: float
    _token: float
    _source: str

    @property
    def words(self) -> list[str]:
        return list(self._rules.vocabulary.words)

    @property
    def topics(self) -> pd.DataFrame:
        """A row for each topic: its `share` of the documents, its `words` (most probable first, over all periods),
        its `distinctive` ones, and its `coherence` (NPMI, from −1 to 1)."""
        columns = {
            "topic": np.arange(self.model.n_components_),
            "share": self._ledger.average,
            "words": self._spelt(self._portrait.frequent(_LISTED_WORDS)),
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
        marks, ids = marks_of(documents), np.array(documents.cells["id"], object) if "id" in documents.cells else None
        if (known := self._ledger.knows(marks, periods, ids)).all():
            notes.info(f"All {len(known)} documents are already in the model, so nothing changes.")
            return 0
        if known.any():
            notes.info(f"{known.sum()} of {len(known)} documents are already in the model, and are not counted again.")
            documents, marks = documents.take(np.flatnonzero(~known)), marks[~known]
        calendar, last = Calendar(self._rules.period), self._ledger.periods.max()
        if periods is None:
            periods = np.full(documents.size, last + calendar.step)
            if self._rules.timed:
                notes.info(f"The documents have no times, so they form the period {calendar.labels(periods[:1])[0]}.")
        else:
            _check_later(documents, periods := periods[~known], last, calendar)

        learns = bool((periods > last).any())
        rules, counted = self._rules.count(documents, learns, threads)
        lesson = _lesson(documents, counted, np.where(periods > last, periods, UNDATED), rules)
        draft = replace(self)
        if len(lesson.periods) >= learning.MIN_TO_LEARN:
            draft = replace(self, model=learning.advanced(self._as_stream(threads), lesson, rules), _rules=rules)
        else:
            counted = replace(counted, counts=counted.counts[:, : len(self._rules.vocabulary.words)])
            lesson = _lesson(documents, counted, periods, self._rules)
            if learns:
                warnings.warn(
                    f"The batch is too small to change the topics (under {learning.MIN_TO_LEARN} documents with "
                    "words). Its documents get shares of the present ones.",
                    stacklevel=2,
                )
        vars(self).update(vars(draft._with(documents, marks, periods, counted, lesson, threads)))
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
        _, counted = self._rules.count(documents, False, threads)
        periods = np.full(documents.size, UNDATED) if periods is None else periods
        shares, has_words = _by_document(counted, *self._row_shares(counted, periods, threads), documents.size)
        _fill_empty(shares, has_words, self._ledger.average)
        return pd.DataFrame(_share_columns(_ids(documents, 0), shares))

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """One HTML file that works offline."""
        with replacing(path) as scratch:
            self._write_report(scratch)

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model, `report.html`, `topics.csv` and `documents.csv`. `open_analysis` reads the folder."""
        topics = {
            "topic": np.arange(self.model.n_components_),
            "share": self._ledger.average.astype(np.float32),
            "words": self._spelt(self._portrait.frequent(_LISTED_WORDS)),
        }
        writers: Writers = {
            "report.html": self._write_report,
            "topics.csv": lambda path: write_frame(topics, path),
            "documents.csv": lambda path: write_frame(_share_columns(self._ledger.ids, self._ledger.shares), path),
        }
        state = {
            "kind": "topics",
            "rules": vars(self._rules) | {"vocabulary": vars(self._rules.vocabulary)},
            "ledger": vars(self._ledger),
            "portrait": vars(self._portrait),
            "rest": [self._concentration, self._token, Path(self._source).name],
        }
        write_folder(Path(folder), self.model, state, writers, force)

    @classmethod
    def restored(cls, model: Any, state: dict[str, Any]) -> Self:
        rules = Rules(**state["rules"] | {"vocabulary": Vocabulary(**state["rules"]["vocabulary"])})
        return cls(model, rules, Ledger(**state["ledger"]), Portrait(**state["portrait"]), *state["rest"])

    def __repr__(self) -> str:
        return f"<TopicAnalysis: {self.model.n_components_} topics in {len(self._ledger):,} documents>"

    @property
    def _ledger(self) -> Ledger:
        assert self._kept is not None
        return self._kept

    def _spelt(self, columns: Sequence[np.ndarray]) -> list[str]:
        words = self._rules.vocabulary.words
        return [" ".join("_".join(words[column].split()) for column in row) for row in columns]

    def _write_report(self, path: Path) -> None:
        write_page(path, "topics.html", page_content(self._source, self._rules, self._ledger, self._portrait))

    def _read(
        self, source: Any, how: Reading, date_order: str | None, skip_bad_dates: bool
    ) -> tuple[Documents, np.ndarray | None]:
        """Later documents, and their periods if they have times."""
        _check_choice("date-order", date_order, DATE_ORDERS)
        for role, used in (("time", self._rules.timed), ("group", self._rules.grouped)):
            if getattr(how, role) is not None and not used:
                raise ValueError(f"The model was fitted without --{role}, so it cannot take one now. Leave it out.")
        documents = read_documents(source, how, self._rules.names, self._rules.vocabulary.words)
        if "time" not in documents.cells:
            return documents, None
        rules = self._rules
        rules = replace(rules, date_order=date_order or rules.date_order)
        periods, _ = _read_periods(documents, replace(rules, skip_bad_dates=True) if skip_bad_dates else rules)
        return documents, periods

    def _as_stream(self, threads: int | None) -> Any:
        settings, portrait = learning.stream_settings(self._rules, threads), self._portrait
        if isinstance(self.model, TopicModel):
            return stream_from_topics(self.model, portrait.word_counts, portrait.word_sums, portrait.n_rows, **settings)
        return (stream_from_groups(self.model) if isinstance(self.model, DM) else self.model).set_params(n_jobs=threads)

    def _row_shares(self, counted: Counted, periods: np.ndarray, threads: int | None) -> tuple[np.ndarray, np.ndarray]:
        arguments = self._concentration, self._token, threads
        return learning.row_shares(self.model, counted.counts, periods[counted.owners], *arguments)

    def _with(
        self,
        documents: Documents,
        marks: np.ndarray,
        periods: np.ndarray,
        counted: Counted,
        lesson: learning.Lesson,
        threads: int | None,
    ) -> Self:
        """With a batch entered in the ledger and the portrait."""
        first, portrait = len(self._kept or ()), self._portrait
        rows, lengths = self._row_shares(counted, periods, threads)
        with stage("Describing the topics"):
            if len(lesson.periods):
                portrait = portrait.with_words(self.model, lesson, self._concentration, self._token, threads)
            if len(rows):
                portrait = portrait.with_examples(counted, rows, lengths, first, self._rules.vocabulary.words)
        shares, has_words = _by_document(counted, rows, lengths, documents.size)
        groups = _groups(documents) if self._rules.grouped else np.empty(0, dtype=object)
        ledger = Ledger(_ids(documents, first), groups, periods, marks, has_words, shares)
        ledger = self._kept.joined(ledger) if self._kept else ledger
        _fill_empty(ledger.shares[first:], has_words, ledger.average)
        return replace(self, _kept=ledger, _portrait=portrait)


def _check_choice(option: str, value: str | None, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"--{option} cannot be {value!r}. Choose from {', '.join(choices)}.")


def _check_options(
    topics: int | None, period: str | None, date_order: str | None, passages: int | None, max_words: int, how: Reading
) -> None:
    _check_choice("period", period, PERIODS)
    _check_choice("date-order", date_order, DATE_ORDERS)
    if period and how.time is None:
        raise ValueError("--period needs --time, the column of dates.")
    for option, value, least in (("topics", topics, 1), ("passages", passages, 0), ("max-words", max_words, 2)):
        if value is not None and not (isinstance(value, Integral) and value >= least):
            raise ValueError(f"--{option} must be a whole number of at least {least}, not {value!r}.")
    check_size(topics or 0, "topics", "The model asked for")


def _check_enough(documents: Documents, lesson: learning.Lesson, topics: int | None) -> None:
    if not (n_rows := len(lesson.periods)):
        column = f" in the column {documents.names['text']!r}" if "text" in documents.names else ""
        raise ValueError(
            f"No document of {documents.source} has a word{column} that is left after stop words, numbers and rare "
            "words. Check --text, --language and --min-documents."
        )
    if topics and topics > n_rows:
        raise ValueError(f"--topics {topics} asks for more topics than the {n_rows} documents that have words.")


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


def _read_periods(documents: Documents, rules: Rules) -> tuple[np.ndarray, Calendar]:
    settings = rules.period, rules.date_order, rules.skip_bad_dates
    periods, calendar = read_periods(documents.cells["time"], documents.where, *settings)
    if (undated := periods == UNDATED).all():
        raise ValueError(f"No document of {documents.source} has a time.")
    if undated.any():
        warnings.warn(
            f"{undated.sum()} of {len(undated)} documents have no date (the first: "
            f"{documents.where(int(undated.argmax()))}). They get shares of the latest topics, and change none.",
            stacklevel=3,
        )
    return periods, calendar


def _warn_of_few_topics(analysis: TopicAnalysis, asked: int | None) -> None:
    found = analysis.model.n_components_
    if asked == 1:
        warnings.warn("With one topic, every document has the same shares.", stacklevel=3)
    elif found == 1:
        warnings.warn(
            "Only one topic was found: the documents are too few, too alike or too short to show more. "
            "--topics asks for a number of them, and --passages cuts long texts into more documents.",
            stacklevel=3,
        )
    elif asked and (distinct := len(merging(analysis._portrait.word_counts))) < found:
        warnings.warn(f"Only {distinct} of the {found} topics are distinct. Ask for fewer --topics.", stacklevel=3)


def _lesson(documents: Documents, counted: Counted, periods: np.ndarray, rules: Rules) -> learning.Lesson:
    rows = np.flatnonzero((np.diff(counted.counts.indptr) > 0) & (periods[counted.owners] != UNDATED))
    counts, owners = counted.counts if len(rows) == len(counted.owners) else counted.counts[rows], counted.owners[rows]
    return learning.Lesson(counts, periods[owners], _groups(documents)[owners] if rules.grouped else None)


def _groups(documents: Documents) -> np.ndarray:
    return np.array([cell.strip() for cell in documents.cells["group"]], dtype=object)


def _ids(documents: Documents, first: int) -> np.ndarray:
    """Without ids, documents are numbered from 1, and on through later batches."""
    numbers = range(first + 1, first + documents.size + 1)
    return np.array(documents.cells.get("id") or list(map(str, numbers)), dtype=object)


def _by_document(counted: Counted, shares: np.ndarray, lengths: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each document's shares, averaged over its passages by their lengths; and whether it has any word."""
    totals = np.bincount(counted.owners, lengths, minlength=size)
    if not np.array_equal(counted.owners, np.arange(size)):
        weights = np.divide(lengths, totals[counted.owners], out=np.zeros_like(lengths), where=lengths > 0)
        places = counted.owners, np.arange(len(lengths))
        shares = sparse.csr_array((weights.astype(np.float32), places), shape=(size, len(lengths))) @ shares
    return shares, totals > 0


def _fill_empty(shares: np.ndarray, has_words: np.ndarray, average: np.ndarray) -> None:
    if not has_words.all():
        shares[~has_words] = average
        warnings.warn(
            f"{(~has_words).sum()} of {len(has_words)} documents are empty, or have only stop words and rare words. "
            "They get the corpus's average shares.",
            stacklevel=3,
        )


def _share_columns(ids: np.ndarray, shares: np.ndarray) -> dict[str, Any]:
    return {"id": ids.tolist()} | {f"topic_{topic}": column for topic, column in enumerate(shares.T)}


def _averages(index: pd.Index, sizes: np.ndarray, shares: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame(np.where(sizes[:, np.newaxis] > 0, shares, np.nan), index).add_prefix("topic_")
    return pd.concat([pd.Series(sizes, index, name="documents"), frame], axis=1)
