"""The first fit of a topic model: check the options, fix the rules, and find the topics."""

import warnings
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from polytopic._limits import check_size
from polytopic._progress import notes
from polytopic.analysis import learning
from polytopic.analysis.batch import Batch, periods_of
from polytopic.analysis.ledger import Ledger, marks_of
from polytopic.analysis.portrait import Portrait
from polytopic.analysis.rules import Rules
from polytopic.analysis.topics import TopicAnalysis
from polytopic.analysis.vectorise import MAX_WORDS, TextRules
from polytopic.corpus.dates import PERIODS
from polytopic.corpus.documents import Documents, Reading, read_documents
from polytopic.likelihood.pruning import merging
from polytopic.likelihood.tokens import token_size

_SHORT = 10


def fit_topics(
    source: Any,
    *,
    topics: int | None = None,
    resolution: float = 1.0,
    period: str | None = None,
    date_order: str | None = None,
    skip_bad_dates: bool = False,
    language: str | None = None,
    stop_words: Any = None,
    passages: int | None = None,
    max_words: int = MAX_WORDS,
    min_documents: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> TopicAnalysis:
    """Find the topics of `source`: texts, a data frame, a file or folder, or counts with their `vocab`.

    The keywords are the options of `polytopic fit`. `text`, `id`, `time` and `group` name columns, or give the values
    themselves; `vocab` and `stop_words` are files or lists; `metadata` is a file or a data frame.
    """
    how = Reading(**reading)
    _check_options(how, period, topics=topics, passages=passages, max_words=max_words, min_documents=min_documents)
    documents = read_documents(source, how, {})
    text_rules = TextRules.from_options(
        documents,
        vocab=how.vocab,
        language=language,
        stop_words=stop_words,
        passages=passages,
        max_words=max_words,
        min_documents=min_documents,
    )
    rules = Rules(
        names=documents.names,
        text=text_rules,
        period=period,
        date_order=date_order,
        skip_bad_dates=skip_bad_dates,
        resolution=resolution,
        seed=seed,
        timed="time" in documents.cells,
        grouped="group" in documents.cells,
    )
    periods = np.zeros(documents.size, dtype=np.int64)
    if rules.timed:
        periods, calendar = periods_of(documents, rules)
        rules = replace(rules, period=calendar.period, date_order=calendar.order)
    text_rules, counted = text_rules.count(documents, True, threads)
    rules = replace(rules, text=text_rules)
    lesson = (batch := Batch(documents, periods, counted)).lesson()
    _check_enough(documents, len(lesson.periods), topics)

    model = learning.first_model(lesson, rules, topics, threads)
    scale = learning.concentration_of(model, lesson, threads), token_size(lesson.counts)
    analysis = TopicAnalysis(
        model, rules, Ledger.empty(), Portrait(), *scale, documents.source, learning.reached_by(lesson.periods)
    )
    analysis._enter(batch, marks_of(documents), lesson, threads)
    _warn_of_few_topics(model.components_, topics, lesson.counts.nnz / len(lesson.periods))
    return analysis


def _check_options(how: Reading, period: str | None, **sizes: int | None) -> None:
    if period not in (None, *PERIODS):
        raise ValueError(f"--period cannot be {period!r}. Choose from {', '.join(PERIODS)}.")
    if period and how.time is None:
        raise ValueError("--period needs --time, the column of dates.")
    for name, value in sizes.items():
        least = int(name != "passages")
        if value is not None and not (isinstance(value, Integral) and value >= least):
            raise ValueError(f"--{name.replace('_', '-')} must be a whole number of at least {least}, not {value!r}.")
    check_size(sizes["topics"] or 0, "topics", "The model asked for")


def _check_enough(documents: Documents, n_rows: int, topics: int | None) -> None:
    if not n_rows:
        column = f" in the column {documents.names['text']!r}" if "text" in documents.names else ""
        raise ValueError(
            f"No document of {documents.source} has a word{column} that is left after stop words, numbers and rare "
            "words. Check --text, --language and --min-documents."
        )
    if topics and topics > n_rows:
        raise ValueError(f"--topics {topics} asks for more topics than the {n_rows} documents that have words.")
    check_size(documents.size * (topics or 1), "shares", f"{documents.source}, with {topics} topics,")


def _warn_of_few_topics(topics: np.ndarray, asked: int | None, distinct_words: float) -> None:
    if asked == 1:
        warnings.warn("With one topic, every document has the same shares.", stacklevel=3)
    elif len(topics) == 1:
        warnings.warn(
            "Only one topic was found: the documents are too few, too alike or too short to show more. "
            "--topics asks for a number of them, and --passages cuts long texts into more documents.",
            stacklevel=3,
        )
    elif not asked and distinct_words < _SHORT:
        notes.info("The documents are short, so only their plainest topics stand out. --topics asks for more.")
    elif asked and (distinct := len(merging(topics))) < len(topics):
        warnings.warn(
            f"Only {distinct} of the {len(topics)} topics are distinct. Ask for fewer --topics.", stacklevel=3
        )
