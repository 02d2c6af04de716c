"""`fit_topics`, and the analysis that it returns."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._messages.options import option
from polytopic._runtime.files import replacing
from polytopic._runtime.lazy import pd
from polytopic.analysis.api.steering import Steering
from polytopic.analysis.blocks import Block, cells_of, joined, joined_index, kept_columns
from polytopic.analysis.editing import with_excerpts
from polytopic.analysis.output.page import page_content
from polytopic.analysis.saved import to_saved
from polytopic.analysis.state import State
from polytopic.analysis.steps import pipeline
from polytopic.analysis.steps.keywords import read_keywords
from polytopic.analysis.steps.read import check_period, first_settings, read_later
from polytopic.analysis.summaries import labels, words
from polytopic.analysis.summaries.trends import timeline
from polytopic.io.documents import Reading
from polytopic.io.export import as_csv, write_frame
from polytopic.io.parts import read_parts
from polytopic.lda.fit import LDA
from polytopic.report.page import write_page
from polytopic.storage.archive import fetched
from polytopic.storage.folder import Seen, Writers, write_folder
from polytopic.text.rules import MAX_WORDS, TextRules

_LISTED_WORDS = 20
_MAX_PERIODS = 100_000


def fit_topics(
    source: Any,
    *,
    text: Any = None,
    id: Any = None,
    time: Any = None,
    group: Any = None,
    keep: Sequence[str] = (),
    topics: int | None = None,
    resolution: float = 1.0,
    keywords: Any = None,
    period: str | None = None,
    date_order: str | None = None,
    skip_bad_dates: bool = False,
    language: str | None = None,
    stop_words: Any = None,
    keep_words: Any = None,
    phrases: bool = True,
    lemmas: bool | None = None,
    passages: int | None = None,
    max_words: int = MAX_WORDS,
    min_documents: int | None = None,
    vocab: Any = None,
    metadata: Any = None,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Sequence[str] = (),
    seed: int = 0,
    threads: int | None = None,
    client: Any = None,
) -> TopicAnalysis:
    """Find the topics of some documents, and each document's shares of them.

    The topics are found from the texts alone. `time` and `group` only say how to average the shares afterwards.

    Parameters
    ----------
    source : sequence of str, DataFrame, path-like or matrix
        The documents: a list of texts, a table, a file or a folder. It can also be word counts with a row for each
        document, whose words are in `vocab`. A list of paths to tables, or a folder of tables, counts as one input.
        Large tables are streamed, and are never all in memory.
    text, id : str or sequence, optional
        The documents' texts and ids, each as a column name or as a value for each document. By default the texts are in
        the column `text`, or else in the one with by far the most words. The ids are in the column `id`, or else are
        numbers from 1.
    time, group : str or sequence, optional
        The documents' dates and groups, each as a column name or as a value for each document.
    keep : sequence of str, default=()
        Other columns to copy into `documents` and the report, such as a title or a link.
    topics : int, optional
        The exact number of topics. By default it is chosen from the data.
    resolution : float, default=1.0
        A factor on the number of topics that is chosen: 0.5 gives coarser topics, and 2 gives finer ones.
    keywords : dict of str to sequence of str, or path-like, optional
        Lists of words and phrases that each start a named topic, as in `{"Climate": ["climate", "global warming"]}`. A
        file has `Name: word, word` on each line. A list whose subject is not in the documents gets a warning, and no
        topic.
    period : {"decade", "year", "quarter", "month", "week", "day", "hour", "minute"}, optional
        How to group dates. The default is years if the dates span at least three, or else months if they span three,
        or else days.
    date_order : {"dmy", "mdy", "ymd"}, optional
        How to read ambiguous dates such as 03/04/2021.
    skip_bad_dates : bool, default=False
        Whether to treat an unreadable date as missing, instead of raising an error.
    language : str, optional
        The language of the stop words and lemmas, such as "en", "de,en" or "none". By default it is detected.
    stop_words : sequence of str or path-like, optional
        More words to leave out.
    keep_words : sequence of str or path-like, optional
        Words and phrases to count even if they are stop words, or are too rare or too common.
    phrases : bool, default=True
        Whether to count words that belong together, such as "north korea", as one.
    lemmas : bool, optional
        Whether to count the forms of a word, such as "Kind" and "Kindern", as one. The default depends on the language.
    passages : int, optional
        Cut the texts into passages of this many words. 0 turns this off. By default, long texts are cut at 300 words.
    max_words : int, default=10000
        The maximum size of the vocabulary.
    min_documents : int, optional
        Leave out words that occur in fewer documents than this. The default rises from 1 to 5 with the corpus's size.
    vocab : sequence of str or path-like, optional
        For word counts, the word of each column. For texts, the only words to count.
    metadata : DataFrame or path-like, optional
        A table that supplies the ids, times, groups and kept columns of a folder, or of word counts.
    format, encoding, sheet : str, optional
        A file's format, its encoding, and the sheet to read from a workbook. By default they are detected.
    columns : sequence of str, default=()
        The column names of a table that has no header.
    seed : int, default=0
        The random seed. The same seed gives the same result.
    threads : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.
    client : distributed.Client, optional
        A Dask client whose workers read and count large files, and make the passes over them. It does not change the
        result.

    Returns
    -------
    TopicAnalysis
        The topics and the shares, with methods to edit, test, update and save them.

    Raises
    ------
    ValueError
        If the input cannot be read or has no words. The message names the cause.

    Examples
    --------
    >>> texts = ["apples pears plums", "ships sails ports"] * 5
    >>> found = fit_topics(texts, time=[2020, 2021] * 5, topics=2, phrases=False)
    >>> sorted(sorted(words.split()[:3]) for words in found.topics.words)
    [['apples', 'pears', 'plums'], ['ports', 'sails', 'ships']]
    >>> found.shares.shape
    (10, 2)
    >>> found.shares_over_time.columns.tolist()
    ['documents', 'topic_0', 'topic_1']
    """
    pipeline.check_sizes(topics=topics, passages=passages, max_words=max_words, min_documents=min_documents)
    pipeline.check_fit(resolution, seed)
    keywords = read_keywords(keywords, topics)
    how = Reading(text, id, time, group, vocab, metadata, format, encoding, sheet, columns, keep=keep)
    check_period(how, period)
    with read_parts(source, how, threads, client) as parts:
        sample = parts.sample()
        settings = first_settings(sample, period, date_order, skip_bad_dates, columns)
        rules = TextRules.from_options(
            sample,
            vocab=vocab,
            language=language,
            stop_words=stop_words,
            keep_words=keep_words,
            keywords=[word for own in keywords.values() for word in own],
            phrases=phrases,
            lemmas=lemmas,
            passages=passages,
            max_words=max_words,
            min_documents=min_documents,
        )
        rules, blocks = pipeline.first_blocks(parts, sample, settings, rules, threads)
        del sample
        state = pipeline.analyse(parts, blocks, settings, rules, topics, resolution, keywords, seed, threads)
    return TopicAnalysis(state)


class TopicAnalysis(Steering):
    """The topics of some documents, and the documents' shares of them.

    Get one from `fit_topics` or `open_analysis`, rather than from this constructor.

    The methods take a topic by its number or its name. Edits work in place, are saved with the model, and still hold in
    `update` and `apply`. An invalid edit raises `ValueError` and changes nothing. A topic's number is never reused.

    A share is NaN if it was never measured. That happens when an update adds a topic: the earlier documents have no
    share of it until you call `update` with `rescore=True`. In an average with later documents, they count as 0.

    Parameters
    ----------
    state : polytopic.analysis.state.State
        Everything that the analysis knows.
    seen : dict, optional
        The version of each saved model that this analysis last read or wrote, so that `save` can detect other changes.
    """

    def __init__(self, state: State, seen: Seen | None = None) -> None:
        self._state, self._seen = state, seen or {}

    @cached_property
    def model(self) -> Any:
        """The fitted estimator, whose columns are `words` and whose topics are the rows of `topics`.

        After a merge, a split or a drop, it computes shares from scratch with the edited topics. They then differ a
        little from those of `apply`, or a lot for a document that was mostly about a dropped topic.

        Returns
        -------
        TopicModel, SDM, DM or SDDM
            A `TopicModel`, unless the documents have times (`SDM`), groups (`DM`) or both (`SDDM`).
        """
        from polytopic.lda.estimator import as_estimator

        return as_estimator(model) if isinstance(model := self._state.estimator(), LDA) else model

    @property
    def words(self) -> list[str]:
        """The vocabulary.

        Returns
        -------
        list of str
            The word of each column of `model`. The words of a phrase are joined by underscores.
        """
        return list(self._state.rules.words)

    @property
    def topics(self) -> pd.DataFrame:
        """A table with a row for each topic.

        Returns
        -------
        DataFrame
            Each `topic`'s number, its average `share`, its most probable `words`, its `distinctive` words, its
            `coherence` (NPMI, from −1 to 1), its `name` and its `theme`. With times, it also has the periods of the
            topic's `peak` and when it was `born`. It has the topic's `stability` once that has been measured.
        """
        state, columns = self._state, self.summary()
        described = {
            "distinctive": words.spelt(
                words.distinctive(state.word_counts, _LISTED_WORDS, state.common_columns), state.rules.words
            ),
            "coherence": state.coherence,
        }
        return pd.DataFrame(columns | described | self._last_columns())

    @property
    def names(self) -> dict[int, str]:
        """The names that you have given to topics, with keywords or with `rename`.

        Returns
        -------
        dict of int to str
            The names, by topic number.
        """
        return {number: name for number, name in zip(self._state.numbers, self._state.names, strict=True) if name}

    @property
    def examples(self) -> pd.DataFrame:
        """Excerpts of up to five typical documents for each topic.

        Returns
        -------
        DataFrame
            The `topic`, the document's `id`, and the `text` of the excerpt. After a split, a text may be blank until
            you give that document to `update` again.
        """
        state = self._state
        listed = [(number, one) for number, own in zip(state.numbers, state.shown_examples, strict=True) for one in own]
        ids = cells_of(state.blocks, [one.document for _, one in listed], attrgetter("ids"))
        rows = [(number, id, one.text) for (number, one), id in zip(listed, ids, strict=True)]
        return pd.DataFrame(rows, columns=["topic", "id", "text"])

    @property
    def documents(self) -> pd.DataFrame:
        """A table with a row for each document, in the order of the input.

        Returns
        -------
        DataFrame
            Each document's `id`, any kept columns, and its shares in the columns `topic_0`, `topic_1` and so on.
        """
        return pd.DataFrame(_document_columns(self._state.numbers, self._state.blocks, self._state.shares.values))

    @property
    def shares(self) -> pd.DataFrame:
        """Each document's share of each topic.

        Returns
        -------
        DataFrame of shape (n_documents, n_topics)
            The shares. They have the index of the frame or series that you gave, so you can join them to it.
        """
        if (index := joined_index(self._state.blocks)).has_duplicates:
            warnings.warn(
                f"Several documents have the index {index[index.duplicated()][:1].tolist()[0]!r}, so a join would give "
                "rows other documents' shares. The rows are in the order in which the documents were given.",
                stacklevel=2,
            )
        return self._by_topic(self._state.shares.values, index)

    @property
    def shares_over_time(self) -> pd.DataFrame:
        """The average shares in each period.

        Returns
        -------
        DataFrame
            A row for each period from the first to the last, with its number of `documents` and their average shares.
        """
        calendar = self._state.settings.calendar
        starts, codes = timeline(self._state.periods, calendar.step, _MAX_PERIODS)
        return self._averages(codes, pd.Index(calendar.labels(starts), name="period"))

    @property
    def shares_by_group(self) -> pd.DataFrame:
        """The average shares in each group.

        Returns
        -------
        DataFrame
            A row for each group, with its number of `documents` and their average shares.
        """
        if not self._state.settings.grouped:
            raise ValueError(f"The documents have no groups: fit them with {option('group')}.")
        codes, names = self._state.groups
        return self._averages(codes, pd.Index(names, name="group"))

    def themes(self, k: int | None = None) -> pd.Series:
        """Group the topics into broader themes, without fitting again.

        The groupings are nested: asking for fewer themes only joins whole themes.

        Parameters
        ----------
        k : int, optional
            The number of themes, from 1 to the number of topics. The default, at most ten, is that of `topics.theme`.

        Returns
        -------
        Series
            Each topic's theme, indexed by topic number. Theme 0 is the largest.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, topics=2)
        >>> found.themes(1).tolist()
        [0, 0]
        """
        themes = self._state.themes.cut(k)
        return pd.Series(themes, pd.Index(self._state.numbers, name="topic"), name="theme")

    def theme_labels(self, k: int | None = None) -> pd.Series:
        """Label each theme with the words that best distinguish it.

        Parameters
        ----------
        k : int, optional
            The number of themes, as in `themes`.

        Returns
        -------
        Series
            The labels, indexed by theme number.
        """
        return pd.Series(self._state.theme_labels(k), name="label").rename_axis("theme")

    def summary(self) -> dict[str, Any]:
        """Get just the columns of `topics` that are quick to compute.

        Returns
        -------
        dict of str to sequence
            The columns `topic`, `share` and `words`.
        """
        spelt = words.spelt(words.frequent(self._state.word_counts, _LISTED_WORDS), self._state.rules.words)
        return {"topic": np.array(self._state.numbers), "share": self._state.shares.average.round(6), "words": spelt}

    def label_words(self, count: int = 10) -> list[str]:
        """Get the words that best distinguish each topic. A topic's label consists of the first few.

        Parameters
        ----------
        count : int, default=10
            The number of words for each topic.

        Returns
        -------
        list of str
            Each topic's words, separated by spaces.
        """
        state = self._state
        columns = labels.label_columns(state.word_counts, state.rules.words, count, state.common_columns)
        return words.spelt(columns, state.rules.words)

    def update(
        self,
        source: Any,
        *,
        rescore: bool = False,
        text: Any = None,
        id: Any = None,
        time: Any = None,
        group: Any = None,
        date_order: str | None = None,
        skip_bad_dates: bool = False,
        vocab: Any = None,
        metadata: Any = None,
        format: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        columns: Sequence[str] = (),
        threads: int | None = None,
    ) -> int:
        """Add later documents, and a topic for each new subject among them.

        Existing topics keep their numbers, and earlier documents keep their shares. Documents without times form the
        next period. If the update fails, nothing changes.

        Parameters
        ----------
        source : sequence of str, DataFrame, path-like or matrix
            The documents, as in `fit_topics`. Those that the analysis already contains are skipped.
        rescore : bool, default=False
            Whether to recompute the earlier documents' shares with the current topics.
        text, id, time, group : str or sequence, optional
            Column names or values, as in `fit_topics`. By default the columns of the first fit are used.
        date_order : {"dmy", "mdy", "ymd"}, optional
            How to read ambiguous dates such as 03/04/2021.
        skip_bad_dates : bool, default=False
            Whether to treat an unreadable date as missing, instead of raising an error.
        vocab : sequence of str or path-like, optional
            For word counts, the word of each column.
        metadata : DataFrame or path-like, optional
            A table that supplies the ids, times and groups of a folder, or of word counts.
        format, encoding, sheet : str, optional
            How to read a file, as in `fit_topics`.
        columns : sequence of str, default=()
            The column names of a table that has no header. By default they are those given to the first fit.
        threads : int, optional
            The number of threads. By default all the available cores are used.

        Returns
        -------
        int
            The number of documents that were new.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, topics=2, phrases=False)
        >>> found.update(["plums and apples", "ports for ships"] * 10)
        20
        """
        if rescore:
            self._state.require_counts(option("rescore", True))
        before = replace(self._state, threads=threads)
        how = Reading(text, id, time, group, vocab, metadata, format, encoding, sheet, columns)
        batch = read_later(source, how, before.settings, before.rules.words, date_order, skip_bad_dates)
        after = pipeline.add_batch(before, *batch)
        self._become(with_excerpts(after.rescored() if rescore else after, batch[0]))
        return len(after.periods) - len(before.periods)

    def apply(
        self,
        source: Any,
        *,
        text: Any = None,
        id: Any = None,
        time: Any = None,
        group: Any = None,
        date_order: str | None = None,
        skip_bad_dates: bool = False,
        vocab: Any = None,
        metadata: Any = None,
        format: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        columns: Sequence[str] = (),
        threads: int | None = None,
    ) -> pd.DataFrame:
        """Compute other documents' shares of the current topics, without changing the analysis.

        Parameters
        ----------
        source : sequence of str, DataFrame, path-like or matrix
            The documents, as in `fit_topics`.
        text, id, time, group : str or sequence, optional
            Column names or values, as in `fit_topics`. By default the columns of the first fit are used.
        date_order : {"dmy", "mdy", "ymd"}, optional
            How to read ambiguous dates such as 03/04/2021.
        skip_bad_dates : bool, default=False
            Whether to treat an unreadable date as missing, instead of raising an error.
        vocab : sequence of str or path-like, optional
            For word counts, the word of each column.
        metadata : DataFrame or path-like, optional
            A table that supplies the ids of a folder, or of word counts.
        format, encoding, sheet : str, optional
            How to read a file, as in `fit_topics`.
        columns : sequence of str, default=()
            The column names of a table that has no header. By default they are those given to the first fit.
        threads : int, optional
            The number of threads. By default all the available cores are used.

        Returns
        -------
        DataFrame
            A row for each document, with the same columns as `documents`.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, topics=2, phrases=False)
        >>> found.apply(["a basket of plums"]).columns.tolist()
        ['id', 'topic_0', 'topic_1']
        """
        state = replace(self._state, threads=threads)
        how = Reading(text, id, time, group, vocab, metadata, format, encoding, sheet, columns)
        batch = read_later(source, how, state.settings, state.rules.words, date_order, skip_bad_dates)
        blocks = pipeline.new_blocks(state, *batch)
        return pd.DataFrame(_document_columns(state.numbers, blocks, state.shares_of_new(blocks)))

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """Write the report, as one HTML file that works offline.

        Parameters
        ----------
        path : str or path-like
            The file to write. It contains excerpts of the documents.
        """
        with replacing(path) as scratch:
            self._write_report(scratch)

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model, `report.html`, `topics.csv` and `documents.csv` to a folder, for `open_analysis` to read.

        Parameters
        ----------
        folder : str or path-like
            The folder, which is created if necessary.
        force : bool, default=False
            Whether to overwrite an existing model. Saving is still refused if something else has changed that model
            since this analysis opened or saved it.
        """
        state = self._state
        writers: Writers = {
            "report.html": self._write_report,
            "topics.csv": lambda path: write_frame(self.summary() | self._last_columns(), path),
            "documents.csv": self._write_documents,
        }
        write_folder(Path(folder), state.estimator(), to_saved(state), writers, force, self._seen, state.threads)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle may outlive the temporary folder of a streamed fit, so it takes in what is there."""
        return {"_state": self._state.in_memory(), "_seen": self._seen}

    def __repr__(self) -> str:
        n_topics, n_documents = len(self._state.numbers), len(self._state.periods)
        return f"<TopicAnalysis: {n_topics} topics in {n_documents:,} documents>"

    def _repr_html_(self) -> str:
        table = self.topics.drop(columns=["words", "distinctive"]).assign(words=self.label_words())
        table = table[list(dict.fromkeys(["topic", "name", "share", "words", *table]))].fillna({"peak": "", "born": ""})
        formats = {"share": "{:.1%}".format, "coherence": "{:.2f}".format, "stability": "{:.2f}".format}
        html = table.to_html(index=False, formatters=formats, na_rep="", classes=["tex2jax_ignore", "mathjax_ignore"])
        return f"<p>{len(table)} topics in {len(self._state.periods):,} documents</p>\n{html}"

    def _by_topic(self, shares: np.ndarray, index: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(shares, index, [f"topic_{number}" for number in self._state.numbers], copy=True)

    def _write_documents(self, path: Path) -> None:
        state = self._state
        items = enumerate(zip(state.blocks, state.shares.parts, strict=True))
        with path.open("wb") as file:
            file.writelines(state.map(partial(_csv_rows, state.numbers), items, "Writing documents.csv"))

    def _averages(self, codes: np.ndarray, index: pd.Index) -> pd.DataFrame:
        shares = self._state.shares
        sizes, means = shares.sizes_by(codes, len(index)), shares.sums_by(codes, len(index)).means
        return pd.concat([pd.Series(sizes, index, name="documents"), self._by_topic(means, index)], axis=1)

    def _last_columns(self) -> dict[str, Any]:
        state = self._state
        stability = {} if state.stability is None else {"stability": state.stability.round(3)}
        return {"name": state.shown_names, "theme": state.themes.cut()} | self._peaks_and_births() | stability

    def _peaks_and_births(self) -> dict[str, list[str | None]]:
        if not self._state.settings.timed:
            return {}
        labels = self._state.settings.calendar.labels
        found = zip(("peak", "born"), self._state.peaks_and_births, strict=True)
        return {name: [None if one is None else labels([one])[0] for one in periods] for name, periods in found}

    def _write_report(self, path: Path) -> None:
        write_page(path, "topics.html", page_content(self._state))


def _document_columns(numbers: list[int], blocks: Sequence[Block], shares: np.ndarray) -> dict[str, Any]:
    by_topic = {f"topic_{number}": column for number, column in zip(numbers, shares.T, strict=True)}
    return {"id": joined(blocks, "ids").tolist()} | kept_columns(blocks) | by_topic


def _csv_rows(numbers: list[int], item: tuple[int, tuple[Block, Any]]) -> bytes:
    place, (block, shares) = item
    return as_csv(_document_columns(numbers, [block], fetched(shares)), header=place == 0)
