"""The steps from an input to a `State`, in order: read, date, count, fit and measure. No step calls another."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from polytopic._messages.options import option
from polytopic._messages.progress import notes
from polytopic.analysis.state import InputSettings, State
from polytopic.analysis.steps import counting, dating, fitting, measuring, reading, repeats
from polytopic.analysis.steps.keywords import Keywords
from polytopic.batches import Corpus
from polytopic.io.corpus import FIRST, LATER, read_corpus, sample_of
from polytopic.io.dates import UNDATED
from polytopic.io.documents import Reading
from polytopic.lda.common import common_in
from polytopic.lda.fit import Settings
from polytopic.lda.measuring import filled
from polytopic.text.rules import TextRules

MIN_TO_LEARN = 20  # Documents or passages in an update.


def fit(
    source: Any,
    how: Reading,
    dates: reading.Dates,
    text_options: dict[str, Any],
    keywords: Keywords,
    asked: Settings,
    threads: int | None,
    client: Any,
) -> State:
    """The first fit."""
    with read_corpus(source, how, FIRST, threads, client) as corpus:
        sample = sample_of(corpus, FIRST)
        settings = reading.first_settings(sample, how, dates)
        own_words = [word for words in keywords.values() for word in words]
        rules = TextRules.from_options(sample, keywords=own_words, **text_options)
        corpus = dating.dated(corpus, settings)
        rules, corpus = counting.learnt_and_counted(corpus, rules, sample, settings.kept)
        del sample
        topics = fitting.first_topics(corpus, rules, keywords, asked)
        common = common_in(corpus, topics)
        state = State(settings, rules, asked, corpus.of([]), [topics], common, [], 0)
        state = measuring.with_documents(state, corpus)
    periods = [one.periods[one.owners[one.has_words[one.owners] & ~one.is_copy]] for one in state.corpus.batches]
    return replace(state, reached=_last_period(np.concatenate([*periods, [state.corpus.column("periods").max()]])))


def update(state: State, source: Any, how: Reading, dates: reading.Dates, rescore: bool) -> State:
    """With the input's new documents. Those without times form the next period."""
    if rescore:
        state.require_counts(option("rescore", True))
    with read_corpus(source, reading.like_first(source, how, state), LATER, state.corpus.threads) as given:
        reading.check_later_columns(given, state.settings, is_added=True)
        given = dating.dated(given, dates.over(state.settings))
        if (new := repeats.without_repeats(given, state.corpus)).size:
            state = _with_later(state, new)
        return measuring.with_excerpts(measuring.rescored(state) if rescore else state, given)


def apply(state: State, source: Any, how: Reading, dates: reading.Dates) -> Corpus:
    """The input's documents, with the shares that the latest topics give them. The state stays as it is."""
    with read_corpus(source, reading.like_first(source, how, state), LATER, state.corpus.threads) as corpus:
        reading.check_later_columns(corpus, state.settings, is_added=False)
        corpus = dating.dated(corpus, dates.over(state.settings))
        corpus = measuring.measured(counting.counted(corpus, state.rules), state)
    return measuring.divided(corpus.of(filled(corpus.batches, state.corpus.batches, len(state.topics))), state)


def _with_later(state: State, new: Corpus) -> State:
    settings, number = state.settings, state.n_updates + 1
    if not len(new.batches[0].times):
        new = _in_next_period(new, state.corpus.column("periods").max(), settings)
    _check_later(new, state)
    rules, new = counting.learnt_and_counted(new, state.rules, sample_of(new, LATER), settings.kept, state.corpus.size)
    new = new.of(batch.changed(update=number) for batch in new.batches)
    periods = np.concatenate(list(new.map(fitting.periods_of_rows, "Dating the passages")))
    if np.sum(later := periods > state.reached) < MIN_TO_LEARN:
        _warn_that_topics_stay(new.column("periods"), state)
        return measuring.with_documents(state, counting.in_words_of(new, state.rules))
    state = replace(state, rules=rules, reached=_last_period(periods[later]))
    return measuring.with_documents(fitting.with_later_topics(state, new), new)


def _in_next_period(new: Corpus, last: int, settings: InputSettings) -> Corpus:
    period = last + settings.calendar.step
    if settings.timed:
        notes.info(f"The documents have no times, so they form the period {settings.calendar.labels([period])[0]}.")
    return new.of(batch.changed(periods=np.full(batch.size, period)) for batch in new.batches)


def _last_period(periods: np.ndarray) -> int:
    """The last period that has documents. A few later ones, such as a mistyped year, do not count."""
    return int(np.sort(periods[periods != UNDATED])[-MIN_TO_LEARN:][0])


def _check_later(new: Corpus, state: State) -> None:
    for batch in new.batches:
        if (early := (batch.periods < state.reached) & (batch.periods != UNDATED)).any():
            reached, asked = state.settings.calendar.labels([state.reached, batch.periods[early][0]])
            raise ValueError(
                f"{batch.where(int(early.argmax()))}: the model has reached {reached}, so it cannot add the earlier "
                f"{asked}. Use `apply` for these documents, or fit all of them anew."
            )


def _warn_that_topics_stay(periods: np.ndarray, state: State) -> None:
    if (periods > state.reached).any():
        warnings.warn(
            f"The batch is too small to change the topics (under {MIN_TO_LEARN} later documents with words). "
            "Its documents get shares of the present ones.",
            stacklevel=5,
        )
    if late := int(np.sum(periods == state.reached)):
        warnings.warn(
            f"{late} documents are from {state.settings.calendar.labels([state.reached])[0]}, whose topics are final: "
            "they get shares, but change no topic.",
            stacklevel=5,
        )
