"""The steps from an input to a `State`, in order: read, date, count, embed, fit, measure, settle units."""

from dataclasses import replace
from typing import Any

from polytopic.analysis.state import State
from polytopic.analysis.steps import (
    counting,
    dating,
    embedding,
    excerpting,
    fitting,
    measuring,
    reading,
    repeats,
    units,
)
from polytopic.analysis.steps.keywords import Keywords
from polytopic.batches import Corpus
from polytopic.io.corpus import FIRST, LATER, read_corpus, sample_of
from polytopic.io.documents import Reading
from polytopic.lda.fit import Settings
from polytopic.text.embeddings.embedder import Embedder
from polytopic.text.rules import TextRules


def fit(
    source: Any,
    how: Reading,
    dates: reading.Dates,
    text_options: dict[str, Any],
    embeddings: Any,
    keywords: Keywords,
    asked: Settings,
    threads: int | None,
    client: Any,
) -> State:
    """The first fit."""
    with read_corpus(source, reading.for_first(how), FIRST, threads, client) as corpus:
        sample = sample_of(corpus, FIRST)
        settings = reading.first_settings(sample, how, dates)
        rules = TextRules.from_options(
            sample, keywords=[one for own in keywords.values() for one in own], **text_options
        )
        embedder = None if embeddings is None else Embedder.of(embeddings, rules.pipeline.languages)
        corpus = embedding.with_vectors(dating.fingerprinted(dating.dated(corpus, settings)), embeddings)
        rules, corpus = counting.learnt_and_counted(corpus, rules, sample, settings.kept)
        del sample
        corpus = embedding.embedded(corpus, rules, embedder)
        state = fitting.first_state(corpus, settings, rules, keywords, asked)
        state = replace(state, embedder=embedding.with_width(embedder, corpus))
        return units.with_units(measuring.with_shares_and_examples(state, first_new=0), known=[])


def update(state: State, source: Any, how: Reading, dates: reading.Dates, embeddings: Any) -> State:
    """With the input's new documents. The words, the topics and every document's shares come from them all."""
    state = replace(state, embedder=embedding.for_later(state.embedder, embeddings))
    with read_corpus(source, reading.like_first(source, how, state, True), LATER, state.corpus.threads) as given:
        reading.check_later_columns(given, state.settings, is_added=True)
        reading.warn_of_other_languages(given, state, is_added=True)
        given = dating.fingerprinted(dating.dated(given, dates.over(state.settings, given)))
        if (new := repeats.without_repeats(embedding.with_vectors(given, embeddings), state.corpus)).size:
            first_new, known, new = state.corpus.size, state.corpus.unit_names, dating.as_update(new, state)
            rules, corpus = counting.with_later(
                state.corpus, new, state.rules, sample_of(new, LATER), state.settings.kept
            )
            corpus = embedding.embedded(corpus, rules, state.embedder, first_new)
            state = fitting.with_later_topics(replace(state, rules=rules, corpus=corpus), first_new)
            state = units.with_units(measuring.with_shares_and_examples(state, first_new), known)
        return excerpting.with_excerpts(state, given)


def apply(state: State, source: Any, how: Reading, dates: reading.Dates, embeddings: Any) -> Corpus:
    """The input's documents, with their shares of the state's topics. The state stays as it is."""
    embedder = embedding.for_later(state.embedder, embeddings)
    with read_corpus(source, reading.like_first(source, how, state, False), LATER, state.corpus.threads) as corpus:
        reading.check_later_columns(corpus, state.settings, is_added=False)
        reading.warn_of_other_languages(corpus, state, is_added=False)
        corpus = dating.dated(corpus, dates.over(state.settings, corpus))
        corpus = counting.counted(embedding.with_vectors(corpus, embeddings), state.rules)
        return measuring.measured(embedding.embedded(corpus, state.rules, embedder), state)
