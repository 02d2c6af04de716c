"""From counts to topics. Times and groups play no part in it."""

import warnings
from dataclasses import replace

import numpy as np

from polytopic._checks.limits import check_size
from polytopic._messages.options import option
from polytopic._messages.progress import stage
from polytopic._messages.warnings import FRACTIONS
from polytopic.analysis.state import InputSettings, State
from polytopic.analysis.steps.keywords import Keywords, keyword_columns
from polytopic.batches import Corpus
from polytopic.lda.common import common_in
from polytopic.lda.embedded import update_embedded
from polytopic.lda.fit import Settings, fit_topic_model
from polytopic.lda.keywords import no_subject
from polytopic.lda.pruning import merging
from polytopic.lda.refitting import continued, refitted
from polytopic.lda.sampling import draw_sample
from polytopic.lda.topics import Topics
from polytopic.lda.updating import update_topic_model
from polytopic.text.rules import TextRules

_GROWN = 1.15  # A factor on the rows.


def first_state(
    corpus: Corpus, settings: InputSettings, rules: TextRules, keywords: Keywords, asked: Settings
) -> State:
    """`fit_topic_model`, with the checks and warnings that name the options of `fit_topics`."""
    sample, n_topics = draw_sample(corpus), asked.n_topics
    if n_topics and n_topics > sample.size.rows:
        raise ValueError(
            f"{option('topics', n_topics)} asks for more topics than the {sample.size.rows} documents that have words."
        )
    if not corpus.is_on_disk:
        check_size(corpus.size * (n_topics or 1), "shares", f"{corpus.batches[0].source}, with {n_topics} topics,")
    columns = keyword_columns(keywords, rules, sample.size.totals)
    with stage("Finding topics"):
        topics = fit_topic_model(sample, replace(asked, keywords=columns))
    for name in [name for name in columns if name not in topics.keywords]:
        warnings.warn(no_subject(name), stacklevel=4)
    if not sample.size.whole:
        warnings.warn(FRACTIONS, stacklevel=4)
    _tell_of_few_topics(topics, asked, rules.given_as == "texts")
    topics = _storable(topics)
    return State(settings, rules, asked, corpus, topics, sample.size.rows, common_in(sample, topics), examples=[])


def with_later_topics(state: State, first_new: int) -> State:
    """For a state whose corpus has new documents, from number `first_new`.

    A fresh fit reshuffles the weaker topics, and takes longer. So it waits until it could find more of them.
    """
    corpus, fitted_on, uncounted = state.corpus, state.fitted_on, state.uncounted
    sample = draw_sample(state.rows)
    with stage("Finding topics"):
        if uncounted:
            topics = update_topic_model(state.topics, state.word_counts, corpus.since(first_new))
            uncounted = replace(uncounted, word_counts=None)
        elif state.topics.simplex:
            fitted_on = sample.size.rows if (has_grown := sample.size.rows >= _GROWN * fitted_on) else fitted_on
            resolution = state.fit.resolution if has_grown and state.fit.finds_k else None
            topics = update_embedded(state.topics, corpus, first_new, resolution, state.fit.rng())
        elif sample.size.rows < _GROWN * fitted_on:
            topics = continued(state.topics, sample, first_new)
        else:
            edited = state.edits.labels(len(state.topics))
            topics, fitted_on = refitted(state.topics, sample, state.fit, first_new, edited), sample.size.rows
    topics = _storable(topics)
    return replace(state, topics=topics, fitted_on=fitted_on, common=common_in(sample, topics), uncounted=uncounted)


def _storable(topics: Topics) -> Topics:
    """Rounded to single precision, which is all that the kernels read, and which halves the file."""
    return replace(topics, components=topics.components.astype(np.float32).astype(np.float64))


def _tell_of_few_topics(topics: Topics, asked: Settings, are_texts: bool) -> None:
    if asked.n_topics == 1:
        warnings.warn("With one topic, every document has the same shares.", stacklevel=5)
    elif len(topics) == 1 and asked.resolution < 1:
        warnings.warn(f"Only one topic was found at {option('resolution', asked.resolution)}.", stacklevel=5)
    elif len(topics) == 1:
        remedy = f"{option('passages')} cuts long texts into more documents"
        if topics.emphasis and are_texts and not topics.simplex:
            remedy = f"{option('embeddings', True)} can find some by meaning"
        warnings.warn(
            "No topics were found: the documents are too few, too alike or too short to differ by more than chance. "
            f"They all count as one topic. {option('topics')} asks for a number of them, and {remedy}.",
            stacklevel=5,
        )
    elif asked.n_topics and (distinct := len(merging(topics.components))) < len(topics):
        warnings.warn(
            f"Only {distinct} of the {len(topics)} topics are distinct. Ask for fewer with {option('topics')}.",
            stacklevel=5,
        )
