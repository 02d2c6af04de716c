"""`fit_topics`: its options, and the checks on them. `steps/pipeline.py` does the work."""

import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from polytopic._checks.limits import check_size
from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic.analysis.api.reading import held, repeatable
from polytopic.analysis.api.topics import TopicAnalysis, findings_of
from polytopic.analysis.steps import pipeline
from polytopic.analysis.steps.keywords import read_keywords
from polytopic.analysis.steps.reading import Dates
from polytopic.analysis.steps.recording import with_input
from polytopic.analysis.summaries.findings import Findings
from polytopic.analysis.summaries.labels import named_common
from polytopic.analysis.summaries.languages import follow_languages
from polytopic.io.dates import PERIODS
from polytopic.io.documents import Reading
from polytopic.lda.fit import Settings
from polytopic.text.embeddings.embedder import as_given
from polytopic.text.vocabulary import MAX_WORDS


def fit_topics(
    source: Any,
    *,
    text: Any = None,
    id: Any = None,
    time: Any = None,
    group: Any = None,
    cluster: Any = None,
    keep: Sequence[str] = (),
    topics: int | None = None,
    resolution: float = 1.0,
    keywords: Any = None,
    embeddings: Any = None,
    period: str | None = None,
    date_order: str | None = None,
    skip_bad_dates: bool = False,
    language: str | None = None,
    stop_words: Any = None,
    keep_words: Any = None,
    phrases: bool = True,
    lemmas: bool | None = None,
    keep_boilerplate: bool = False,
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
    cluster : str, sequence or False, optional
        What makes documents alike, such as their speaker, as a column name or as a value for each. Every interval and
        test takes it as its unit. By default it is found among the input's columns. False says that there is none.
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
    embeddings : bool, str, path-like, callable or array-like, optional
        Group the texts by their meaning, which suits short texts and mixed languages. True picks a small sentence
        model by the texts' languages. You can also give a model's name on the Hugging Face hub or its folder, a
        function from a list of texts to their vectors, or an array or `.npy` file with a row for each document.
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
    keep_boilerplate : bool, default=False
        Whether to count a run of words that recurs in many otherwise different documents, such as a footer.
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
        The random seed. The same seed gives the same result, in any order of the documents, unless they are streamed.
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
    source, text = repeatable(source), repeatable(text)
    given = dict(locals())
    _check_sizes(topics=topics, passages=passages, max_words=max_words, min_documents=min_documents)
    _check_options(resolution, seed, period, is_timed=time is not None)
    how = Reading(text, id, time, group, vocab, metadata, format, encoding, sheet, columns, keep=keep, cluster=cluster)
    text_options = {"language": language, "stop_words": stop_words, "keep_words": keep_words, "phrases": phrases}
    text_options |= {"lemmas": lemmas, "passages": passages, "max_words": max_words, "min_documents": min_documents}
    state = pipeline.fit(
        source,
        how,
        Dates(date_order, skip_bad_dates, period),
        text_options | {"vocab": vocab, "keep_boilerplate": keep_boilerplate},
        as_given(embeddings),
        read_keywords(keywords, topics),
        Settings(topics, resolution, seed=seed),
        threads,
        client,
    )
    if common := named_common(state.word_counts, state.rules.words, state.common):
        notes.info(f"These words belong to no topic in particular, and stay out of the labels: {', '.join(common)}.")
    state = with_input(state, "fit", fit_topics, given)
    findings_of(found := TopicAnalysis(state, sources=held(state, source, how))).note_group_spellings()
    _warn_of_languages(findings_of(found))
    return found


def _warn_of_languages(findings: Findings) -> None:
    state = findings.state
    if findings.languages and follow_languages(state.corpus, len(state.rules.pipeline.languages)):
        remedy = "A multilingual embedding model" if state.embedder else f"With {option('embeddings', True)}, a model"
        warnings.warn(
            f"The texts are in several languages ({', '.join(findings.languages.codes)}), and the topics follow the "
            f"languages. {remedy} finds the subjects that they share.",
            stacklevel=3,
        )


def _check_sizes(**sizes: int | None) -> None:
    for name, value in sizes.items():
        least = int(name != "passages")
        if value is not None and not (isinstance(value, Integral) and value >= least):
            raise ValueError(f"{option(name)} must be a whole number of at least {least}, not {value!r}.")
    check_size(sizes["topics"] or 0, "topics", "The model asked for")


def _check_options(resolution: object, seed: object, period: str | None, is_timed: bool) -> None:
    if not (isinstance(resolution, Real) and 0 < float(resolution) <= 100):
        raise ValueError(f"{option('resolution')} must be a number above 0 and at most 100, not {resolution!r}.")
    if not (isinstance(seed, np.random.RandomState | None) or (isinstance(seed, Integral) and 0 <= int(seed) < 2**32)):
        raise ValueError(f"{option('seed')} must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    if period not in (None, *PERIODS):
        raise ValueError(f"{option('period')} cannot be {period!r}. Choose from {', '.join(PERIODS)}.")
    if period and not is_timed:
        raise ValueError(f"{option('period')} needs {option('time')}, the column of dates.")
