"""The analysis that `fit_topics` and `open_analysis` return."""

from __future__ import annotations

import copy
import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from polytopic._messages.options import option
from polytopic._runtime.files import replacing
from polytopic._runtime.lazy import pd
from polytopic.analysis.api.reading import Browsing, held, repeatable
from polytopic.analysis.api.serving import Serving
from polytopic.analysis.api.steering import Steering
from polytopic.analysis.api.validating import Validating
from polytopic.analysis.browsing.browser import Browser
from polytopic.analysis.browsing.collection import Collection
from polytopic.analysis.browsing.texts import Source, Texts
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.intervals import averages
from polytopic.analysis.output.page import page_content
from polytopic.analysis.output.tables import DocumentTable, share_names, topic_columns
from polytopic.analysis.saved import estimator_of, to_saved
from polytopic.analysis.state import State
from polytopic.analysis.steps import pipeline
from polytopic.analysis.steps.reading import Dates
from polytopic.analysis.steps.recording import with_input
from polytopic.analysis.summaries import shares, wording, words
from polytopic.analysis.summaries.trends import timeline
from polytopic.analysis.validation.store import copy_codes
from polytopic.batches import Batch, Corpus
from polytopic.io.documents import Reading
from polytopic.io.export import ending_of, write_frame
from polytopic.io.table import as_cell
from polytopic.report.page import write_page
from polytopic.storage.folder import TEXTS, Seen, Writers, write_folder
from polytopic.storage.whereabouts import remember
from polytopic.text.embeddings.embedder import as_given

if TYPE_CHECKING:
    from polytopic.lda.estimator import TopicModel
    from polytopic.text.vectorizer import TextVectorizer

_MAX_PERIODS = 100_000


class TopicAnalysis(Steering, Browsing, Validating, Serving):
    """The topics of some documents, and the documents' shares of them.

    Get one from `fit_topics` or `open_analysis`, rather than from this constructor.

    The methods take a topic by its number or its name. Edits work in place, are saved with the model, and still hold in
    `update` and `apply`. An invalid edit raises `ValueError` and changes nothing. A topic's number is never reused.

    A document that is empty or says nothing has NaN for its shares, and enters no average, trend or test.

    Parameters
    ----------
    state : polytopic.analysis.state.State
        Everything that the analysis knows.
    seen : dict, optional
        The version of each saved model that this analysis last read or wrote, so that `save` can detect other changes.
    sources : sequence, default=()
        Where its texts are, if not in the files that were fitted.
    """

    def __init__(self, state: State, seen: Seen | None = None, sources: Sequence[Source] = ()) -> None:
        self._findings, self._seen = Conclusions(state), seen or {}
        self._saved = dict.fromkeys(self._seen, self._findings)
        copies = [Source(folder / TEXTS, Reading("text")) for folder in self._seen]
        self._collection = Collection(Texts(state, [*sources, *copies]))

    @cached_property
    def model(self) -> TopicModel:
        """The fitted estimator, whose columns are `words` and whose topics are the rows of `topics`.

        It has the edits too. For texts within one passage, `model.transform(vectorizer.transform(texts))` gives the
        shares of `apply(texts)`, except that a text without words gets the average shares instead of NaN.

        Returns
        -------
        TopicModel
            A copy: fitting it again does not change the analysis.
        """
        return copy.deepcopy(estimator_of(self._state)).built().set_params(n_jobs=self._state.corpus.threads)

    @cached_property
    def vectorizer(self) -> TextVectorizer:
        """The fitted text rules, which count texts' `words` for `model`.

        Returns
        -------
        TextVectorizer
            It gives one row for each text, and so does not cut long ones into passages. If the analysis has
            embeddings, those follow the counts.
        """
        from polytopic.text.vectorizer import as_vectorizer

        return as_vectorizer(self._state.rules, self._state.corpus.threads, self._state.embedder)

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
        return pd.DataFrame(topic_columns(self._findings, described=True))

    @property
    def names(self) -> dict[int, str]:
        """The names that you have given to topics, with keywords or with `rename`.

        Returns
        -------
        dict of int to str
            The names, by topic number.
        """
        return {number: name for number, name in zip(self._findings.numbers, self._findings.names, strict=True) if name}

    @property
    def descriptions(self) -> dict[int, str]:
        """The descriptions that you have given to topics with `describe`.

        Returns
        -------
        dict of int to str
            The descriptions, by topic number.
        """
        findings = self._findings
        return {number: text for number, text in zip(findings.numbers, findings.descriptions, strict=True) if text}

    @property
    def examples(self) -> pd.DataFrame:
        """Excerpts of up to five typical documents for each topic.

        Returns
        -------
        DataFrame
            The `topic`, the document's `id`, and the `text` of the excerpt. For a topic that an edit made, a text is
            blank if the input could not be read then, until you give that document to `update` again.
        """
        findings = self._findings
        listed = [(number, one) for number, own in zip(findings.numbers, findings.examples, strict=True) for one in own]
        ids = findings.corpus.cells(attrgetter("ids"), [one.document for _, one in listed])
        rows = [(number, id, one.text) for (number, one), id in zip(listed, ids, strict=True)]
        return pd.DataFrame(rows, columns=["topic", "id", "text"])

    @property
    def documents(self) -> pd.DataFrame:
        """A table with a row for each document, in the order of the input.

        Returns
        -------
        DataFrame
            Each document's `id`, any kept columns, and its shares in the columns `topic_0`, `topic_1` and so on.
            If some documents have no shares, the column `says_nothing` marks them. The time as it was given, its
            `period` if times are dates, and the group come last.
        """
        return self._table.frame(self._findings.corpus)

    @property
    def shares(self) -> pd.DataFrame:
        """Each document's share of each topic.

        Returns
        -------
        DataFrame of shape (n_documents, n_topics)
            The shares. They have the index of the frame or series that you gave, so you can join them to it.
        """
        if (index := self._state.corpus.index()).has_duplicates:
            warnings.warn(
                f"Several documents have the index {index[index.duplicated()][:1].tolist()[0]!r}, so a join would give "
                "rows other documents' shares. The rows are in the order in which the documents were given.",
                stacklevel=2,
            )
        return self._by_topic(self._findings.corpus.column("shares"), index)

    @property
    def shares_over_time(self) -> pd.DataFrame:
        """The average shares in each period.

        Returns
        -------
        DataFrame
            A row for each period from the first to the last, with its number of `documents` and their average shares.
        """
        calendar = self._state.settings.calendar
        starts, codes = timeline(self._findings.periods, calendar.step, _MAX_PERIODS)
        return self._averages(codes, pd.Index(calendar.labels(starts), name="period"))

    @property
    def shares_by_group(self) -> pd.DataFrame:
        """The average shares in each group.

        Returns
        -------
        DataFrame
            A row for each group, with its number of `documents` and their average shares.
        """
        self._require_groups()
        codes, names = self._findings.groups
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
        themes = self._findings.themes.cut(k)
        return pd.Series(themes, pd.Index(self._findings.numbers, name="topic"), name="theme")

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
        return pd.Series(self._findings.theme_labels(k), name="label").rename_axis("theme")

    def topics_at(self, time: Any) -> np.ndarray:
        """Get the topics as they are worded in one period.

        A period borrows words from the whole corpus, and above all from the six periods on either side.

        Parameters
        ----------
        time : int, str, date or pandas.Period
            A time within the period. Without times, the first documents are the period 0, and each update is the next.

        Returns
        -------
        ndarray of shape (n_topics, n_words)
            Word probabilities, with a row for each row of `topics` and a column for each of `words`.
        """
        return wording.topics_at(self._state, self._period(time))

    def topics_in(self, group: Any) -> np.ndarray:
        """Get the topics as they are worded in one group.

        Parameters
        ----------
        group : str
            The group's name, as in `shares_by_group`, or another of its spellings.

        Returns
        -------
        ndarray of shape (n_topics, n_words)
            Word probabilities, with a row for each row of `topics` and a column for each of `words`.
        """
        self._require_groups()
        return wording.topics_in(self._state, self._findings.in_group(as_cell(group).strip()))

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
        return words.spelt(self._findings.label_columns(count), self._state.rules.words)

    def update(
        self,
        source: Any,
        *,
        text: Any = None,
        id: Any = None,
        time: Any = None,
        group: Any = None,
        cluster: Any = None,
        embeddings: Any = None,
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
        """Add documents, and bring the topics and every document's shares up to date with them all.

        Topics keep their numbers, names and edits, and more may be added. To keep them frozen, use `apply` instead.
        Documents without times form the next period. If the update fails, nothing changes.

        Parameters
        ----------
        source : sequence of str, DataFrame, path-like or matrix
            The documents, as in `fit_topics`. Those that the analysis already contains are skipped.
        text, id, time, group, cluster : str or sequence, optional
            Column names or values, as in `fit_topics`. By default the columns of the first fit are used.
        embeddings : str, path-like, callable or array-like, optional
            The folder or function of the first fit, or these documents' vectors. A model from the hub is remembered.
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
        source, text = repeatable(source), repeatable(text)
        given = dict(locals())
        how = Reading(text, id, time, group, vocab, metadata, format, encoding, sheet, columns, cluster=cluster)
        findings, before = self._findings, self._on(threads)
        state = pipeline.update(before, source, how, Dates(date_order, skip_bad_dates), as_given(embeddings))
        if findings is not self._findings:
            raise ValueError(
                "The topics were edited in the workbench during the update, which would undo that. Repeat it."
            )
        if state.corpus.size > before.corpus.size:
            state = with_input(state, "update", TopicAnalysis.update, given)
            self._collection = Collection(Texts(state, [*self._texts.sources, *held(state, source, how)]))
        self._become(state)
        self._findings.note_group_spellings()
        return self._state.corpus.size - before.corpus.size

    def apply(
        self,
        source: Any,
        *,
        text: Any = None,
        id: Any = None,
        time: Any = None,
        group: Any = None,
        embeddings: Any = None,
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
        embeddings : str, path-like, callable or array-like, optional
            The folder or function of the first fit, or these documents' vectors. A model from the hub is remembered.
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
            A row for each document, with those columns of `documents` that the source has.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, topics=2, phrases=False)
        >>> found.apply(["a basket of plums"]).columns.tolist()
        ['id', 'topic_0', 'topic_1']
        """
        how = Reading(text, id, time, group, vocab, metadata, format, encoding, sheet, columns)
        corpus = self._applied(source, how, Dates(date_order, skip_bad_dates), embeddings, threads)
        return DocumentTable.of(corpus, self._findings).frame(corpus)

    def write_shares(self, source: Any, path: str | os.PathLike[str], **options: Any) -> int:
        """Write the table that `apply` gives to a file.

        For large tables in files it is never all in memory, unless it is written for Stata or SPSS.

        Parameters
        ----------
        source : sequence of str, DataFrame, path-like or matrix
            The documents, as in `fit_topics`.
        path : str or path-like
            The file to write, as in `write_documents`.
        **options : dict
            The keywords of `apply`.

        Returns
        -------
        int
            The number of documents.
        """
        ending, threads = ending_of(Path(path)), options.pop("threads", None)
        dates = Dates(options.pop("date_order", None), options.pop("skip_bad_dates", False))
        embeddings = options.pop("embeddings", None)
        corpus = self._applied(source, Reading(**options), dates, embeddings, threads)
        with replacing(path) as scratch:
            DocumentTable.of(corpus, self._findings).write(corpus, scratch, ending)
        return corpus.size

    def write_documents(self, path: str | os.PathLike[str]) -> int:
        """Write the table `documents` to a file.

        Parameters
        ----------
        path : str or path-like
            The file to write, which ends in `.csv`, `.tsv`, `.parquet`, `.dta` (Stata) or `.sav` (SPSS). In the last
            two, the topics' names are the labels of their variables.

        Returns
        -------
        int
            The number of documents.
        """
        ending, corpus = ending_of(Path(path)), self._findings.corpus
        with replacing(path) as scratch:
            self._table.write(corpus, scratch, ending)
        return corpus.size

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """Write the report, as one HTML file that works offline.

        Parameters
        ----------
        path : str or path-like
            The file to write. It contains excerpts of the documents.
        """
        with replacing(path) as scratch:
            self._write_report(scratch)

    def save(self, folder: str | os.PathLike[str], *, force: bool = False, texts: bool | None = None) -> None:
        """Write the model, `report.html`, `topics.csv` and `documents.csv` to a folder, for `open_analysis` to read.

        Parameters
        ----------
        folder : str or path-like
            The folder, which is created if necessary.
        force : bool, default=False
            Whether to overwrite an existing model. Saving is still refused if something else has changed that model
            since this analysis opened or saved it.
        texts : bool, optional
            Whether the folder gets a copy of all the texts, so that `sample` and `serve` need no input. By default it
            gets none, but keeps one that this analysis had there. False removes it.
        """
        state, path, writers = self._state, Path(folder).resolve() / TEXTS, self._writers()
        inputs = [one for call in state.calls for one in call.paths]
        is_kept = texts is None and path.exists() and (path.parent in self._seen or path in map(Path.resolve, inputs))
        if (texts and not self._texts.is_counts.all()) or (is_kept and self._texts.outgrow(path)):
            self._texts.require()  # They are read now, since the files are written on other threads.
            writers[TEXTS] = self._texts.write
        model, saved, threads = estimator_of(state), to_saved(state, Path(folder)), state.corpus.threads
        write_folder(Path(folder), model, saved, writers, force, self._seen, threads, [TEXTS] * is_kept)
        for earlier in self._saved:
            copy_codes(earlier, path.parent)
        self._saved = {path.parent: self._findings}
        remember(state.key, inputs)

    def __copy__(self) -> Self:
        """It shares all that is immutable, and so takes no time."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _seen=dict(self._seen))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A pickle may outlive the temporary folder of a streamed fit, so it takes in what is there. But no texts."""
        corpus = Corpus(list(map(Batch.in_memory, self._state.corpus.batches)), self._state.corpus.threads)
        return vars(TopicAnalysis(replace(self._state, corpus=corpus), self._seen)) | {"_saved": {}}

    def __repr__(self) -> str:
        return f"<TopicAnalysis: {len(self._findings.numbers)} topics in {self._state.corpus.size:,} documents>"

    def _repr_html_(self) -> str:
        table = self.topics.drop(columns=["words", "distinctive"]).assign(words=self.label_words())
        table = table[list(dict.fromkeys(["topic", "name", "share", "words", *table]))].fillna({"peak": "", "born": ""})
        formats = {"share": "{:.1%}".format, "coherence": "{:.2f}".format, "stability": "{:.2f}".format}
        html = table.to_html(index=False, formatters=formats, na_rep="", classes=["tex2jax_ignore", "mathjax_ignore"])
        return f"<p>{len(table)} topics in {self._state.corpus.size:,} documents</p>\n{html}"

    @property
    def _table(self) -> DocumentTable:
        return DocumentTable.of(self._findings.corpus, self._findings)

    def _on(self, threads: int | None) -> State:
        return replace(self._state, corpus=Corpus(self._state.corpus.batches, threads))

    def _applied(self, source: Any, how: Reading, dates: Dates, embeddings: Any, threads: int | None) -> Corpus:
        corpus = pipeline.apply(state := self._on(threads), source, how, dates, as_given(embeddings))
        self._findings.note_group_spellings(corpus)
        return shares.edited(corpus, state)

    def _require_groups(self) -> None:
        if not self._state.settings.grouped:
            raise ValueError(f"The documents have no groups: fit them with {option('group')}.")

    def _by_topic(self, values: np.ndarray, index: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(values, index, share_names(self._findings.numbers), copy=True)

    def _averages(self, codes: np.ndarray, index: pd.Index) -> pd.DataFrame:
        found = averages(self._findings.corpus, codes, len(index), None)
        means = self._by_topic(found.shares.astype(np.float32), index)
        return pd.concat([pd.Series(found.sizes, index, name="documents"), means], axis=1)

    def _writers(self) -> Writers:
        findings = self._findings
        return {
            "report.html": self._write_report,
            "topics.csv": lambda path: write_frame(topic_columns(findings), path),
            "documents.csv": partial(self._table.write, findings.corpus),
        }

    def _write_report(self, path: Path) -> None:
        write_page(path, "topics.html", page_content(self._findings))


def findings_of(analysis: TopicAnalysis) -> Conclusions:
    """For the command line, which prints the topics without waiting to import pandas."""
    return analysis._findings


def texts_of(analysis: TopicAnalysis) -> Texts:
    return analysis._texts


def browser_of(analysis: TopicAnalysis) -> Browser:
    return analysis._browser


def folder_of(analysis: TopicAnalysis) -> Path | None:
    """The folder that it was last opened from or saved to, unless it has changed since."""
    return next((folder for folder, findings in analysis._saved.items() if findings is analysis._findings), None)
