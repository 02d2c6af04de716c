"""From counts and topics to each document's shares, and to each topic's examples while the texts are at hand."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np

from polytopic._checks.limits import check_size
from polytopic.analysis.state import State
from polytopic.analysis.summaries.examples import best_examples, best_of_both, candidates
from polytopic.analysis.summaries.excerpts import excerpts
from polytopic.analysis.summaries.findings import Findings
from polytopic.batches import Batch, Corpus
from polytopic.lda.edits import Edits
from polytopic.lda.measuring import filled, with_shares
from polytopic.lda.topics import Topics

_LABEL = "Finding each document's topics"


def with_documents(state: State, new: Corpus) -> State:
    """With more documents, which the latest topics measure, and which may give better examples. Their texts then go."""
    first, batches, found = state.corpus.size, [], list[np.ndarray]()
    if not new.is_on_disk:
        check_size(len(new.column("owners")) * len(state.topics), "shares", f"A batch with {len(state.topics)} topics")
    measure = partial(_with_candidates, state.topics, len(state.versions) - 1, new.threads_for_a_batch)
    for batch, best in new.map(measure, _LABEL, first + new.starts):
        batches.append(batch)
        found = best_of_both(found, best) if found else best
    _warn_of_empty(batches)
    batches = filled(batches, [*state.corpus.batches, *batches], len(state.topics))
    corpus = new.of([*state.corpus.batches, *divided(new.of(batches), state).batches])

    def cut(wanted: list[tuple[int, int, int]]) -> list[str]:
        return excerpts(new, state.rules, state.word_counts, [(k, number - first, n) for k, number, n in wanted])

    return replace(state, corpus=corpus, examples=best_examples(state.examples, found, corpus.column("periods"), cut))


def measured(corpus: Corpus, state: State) -> Corpus:
    """With the shares of the latest topics, which are zeros for a document without words."""
    measure = partial(_measured, state.topics, len(state.versions) - 1, corpus.threads_for_a_batch)
    _warn_of_empty(batches := list(corpus.map(measure, _LABEL)))
    return corpus.of(batches)


def rescored(state: State) -> State:
    """With every document measured by the latest topics."""
    measure = partial(_measured, state.topics, 0, state.corpus.threads_for_a_batch)
    batches, state = list(state.corpus.map(measure, _LABEL)), replace(state, versions=[state.topics])
    return replace(state, corpus=divided(state.corpus.of(filled(batches, batches, len(state.topics))), state))


def divided(corpus: Corpus, state: State) -> Corpus:
    """With the documents' divisions for each of the state's splits, and for no other."""
    if not any(edit.kind == "split" for edit in state.edits.all):
        return corpus.of(batch.changed(divisions={}) for batch in corpus.batches)
    divide = partial(_divided, state.versions, state.edits, corpus.threads_for_a_batch)
    return corpus.of(corpus.map(divide, "Dividing the shares of split topics"))


def with_excerpts(state: State, given: Corpus) -> State:
    """Give the examples of splits their excerpts, where their texts are among the `given` documents."""
    if not any(edit.kind == "split" for edit in state.edits.all):
        return state
    findings, ours, theirs = Findings(state), state.corpus.column("fingerprints"), given.column("fingerprints")
    blank = {
        one.document: (topic, int(np.argmax(is_same)))
        for topic, own in enumerate(findings.examples)
        for one in own
        if not one.text and (is_same := theirs == ours[one.document]).any()
    }
    if not blank:
        return state
    places = np.unique([place for _, place in blank.values()])
    batch = state.rules.count(given.take(places), given.threads)
    shares, lengths = state.edits.topics(state.topics)[0].shares(batch.counts, given.threads)
    wanted = [
        (topic, place, int(np.argmax((shares[:, topic] * lengths)[places[batch.owners] == place])))
        for topic, place in blank.values()
    ]
    counted = [(topic, int(np.searchsorted(places, place)), passage) for topic, place, passage in wanted]
    texts = state.excerpts | dict(
        zip(blank, excerpts(Corpus([batch]), state.rules, findings.word_counts, counted), strict=True)
    )
    shown = {one.document for own in findings.examples for one in own}
    return replace(state, excerpts={number: text for number, text in texts.items() if number in shown})


def _measured(topics: Topics, version: int, threads: int, batch: Batch) -> Batch:
    return with_shares(batch, *topics.shares(batch.counts, threads)).changed(version=version).without_texts()


def _with_candidates(
    topics: Topics, version: int, threads: int, batch: Batch, first: int
) -> tuple[Batch, list[np.ndarray]]:
    shares, lengths = topics.shares(batch.counts, threads)
    best = candidates(batch, first, shares, lengths * ~batch.is_copy)
    return with_shares(batch, shares, lengths).changed(version=version).without_texts(), best


def _divided(versions: list[Topics], edits: Edits, threads: int, batch: Batch) -> Batch:
    return batch.storing(divisions=edits.divisions(versions[batch.version], batch, threads))


def _warn_of_empty(batches: list[Batch]) -> None:
    if not (has_words := np.concatenate([batch.has_words for batch in batches])).all():
        warnings.warn(
            f"{(~has_words).sum()} of {len(has_words)} documents are empty, or have only stop words and rare words. "
            "They get the corpus's average shares.",
            stacklevel=5,
        )
