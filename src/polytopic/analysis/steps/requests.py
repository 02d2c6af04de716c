"""Check the edits that a user asks for, and add them to a state's log. `lda/edits.py` says what they do."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from polytopic._messages.options import option
from polytopic._messages.progress import stage
from polytopic.analysis.state import State
from polytopic.analysis.steps.keywords import checked_name, checked_words
from polytopic.analysis.steps.measuring import divided
from polytopic.analysis.steps.recording import with_call
from polytopic.analysis.summaries.findings import Findings, is_several
from polytopic.analysis.summaries.shares import of_topic
from polytopic.batches import Corpus
from polytopic.geometry.rows import proportions, with_width
from polytopic.lda.edits import Edit, own_tokens
from polytopic.lda.embedded import draw_embedded
from polytopic.lda.fit import Settings, fit_topic_model
from polytopic.lda.keywords import no_subject, only_keywords, taken_by_keywords
from polytopic.lda.pruning import merging
from polytopic.lda.sampling import corpus_of, draw_sample
from polytopic.lda.topics import Topics

_MAX_ROWS, _ROWS_FOR_A_PART = 20_000, 2
_LABEL = 10  # Words.
_MOSTLY = 0.25  # Of a topic's words.
_FORMS = {
    "names": "{3: 'Climate'}",
    "descriptions": "{3: 'Warming, and what to do about it'}",
    "splits": "{9: 2}, from topics to parts",
    "keywords": "{'Climate': ['climate', 'emissions']}",
}


def with_edits(
    state: State, names: Any, descriptions: Any, merges: Any, splits: Any, keywords: Any, drops: Any
) -> State:
    """One more step, in the order of the parameters. Merges that share a topic become one."""
    for what, given in zip(_FORMS, (names, descriptions, splits, keywords), strict=True):
        if not isinstance(given, Mapping | None):
            raise ValueError(f"Give the {what} as a dictionary such as {_FORMS[what]}, not {given!r}.")
    if not (is_several(merges) and all(map(is_several, merges := list(merges)))):
        raise ValueError(f"Give the merges as lists of topics, such as [[4, 7]], not {merges!r}.")
    before, state = Findings(state), replace(state, edits=state.edits.with_step())
    names, descriptions = _texts(before, names, "name"), _texts(before, descriptions, "description")
    labels = dict(zip(before.numbers, before.label_columns(_LABEL), strict=True)) if names or descriptions else {}
    state = _extended(state, *(Edit("rename", [n], text, label=labels[n]) for n, text in names.items()))
    state = _extended(state, *(Edit("describe", [n], text, label=labels[n]) for n, text in descriptions.items()))
    merges = _united([Findings(state).numbers_of(topics, successors=True) for topics in merges])
    for topics in merges:
        _warn_of_unmeasured(state, topics)
        state = _extended(state, Edit("merge", topics))
    splits = {Findings(state).number_of(topic): parts for topic, parts in (splits or {}).items()}
    for topic, parts in splits.items():
        state = _split(Findings(state), topic, parts)
    lists: dict[int | str, list[str]] = {}
    for topic, words in (keywords or {}).items():
        topic, words = _number_or_new_name(findings := Findings(state), topic), checked_words(topic, words)
        if topic in lists:
            raise ValueError(f"There are two lists of keywords for topic {topic}. Join them.")
        state, lists[topic] = _with_keywords(findings, topic, words), words
    if len(drops := (findings := Findings(state)).numbers_of(drops)) == len(findings.numbers):
        raise ValueError("That would drop every topic. Keep at least one.")
    state = _extended(state, *(Edit("drop", [topic]) for topic in drops))
    if not state.edits.steps[-1]:
        raise ValueError("No topic was given, so there is nothing to edit.")
    made = {"names": names, "descriptions": descriptions, "merges": merges, "splits": splits, "keywords": lists}
    return with_call(state, "edit", **{key: one for key, one in (made | {"drops": drops}).items() if one})


def undone(state: State) -> State:
    """Without the last step, and without what was kept for it. Its call stays on record if it has left a trace."""
    edits, last = state.edits.undone(), state.calls[-1].name if state.calls else None
    is_traceless = last == "edit" and not any(edit.reassigns for edit in state.edits.steps[-1])  # It took no number.
    state = replace(state, calls=state.calls[:-1]) if is_traceless else with_call(state, "undo")
    state = replace(state, edits=edits)
    state = replace(state, corpus=divided(state.corpus, state))
    shown = {one.document for own in Findings(state).examples for one in own} if state.excerpts else set()
    return replace(state, excerpts={number: text for number, text in state.excerpts.items() if number in shown})


def _texts(findings: Findings, given: Mapping[Any, Any] | None, what: str) -> dict[int, str | None]:
    """By the topics' numbers. None removes a text, and so does an empty one."""
    return {
        findings.number_of(topic): None if text is None or text == "" else checked_name(text, what)
        for topic, text in (given or {}).items()
    }


def _extended(state: State, *edits: Edit) -> State:
    return replace(state, edits=state.edits.extended(*edits))


def _united(merges: list[list[int]]) -> list[list[int]]:
    groups: list[set[int]] = []
    for topics in map(set, merges):
        if len(topics) < 2:
            raise ValueError(f"A merge needs at least two different topics, not {sorted(topics)}.")
        groups = [*filter(topics.isdisjoint, groups), topics.union(*(one for one in groups if one & topics))]
    return list(map(sorted, groups))


def _warn_of_unmeasured(state: State, merged: list[int]) -> None:
    """Documents without counts have no share of a topic that came after them."""
    measured = state.edits.origins(state.corpus.batches[0].shares.shape[1])
    if 0 < len(later := [topic for topic in merged if topic not in measured]) < len(merged):
        warnings.warn(
            f"Topic {later[0]} came with an update and was not measured in the first documents, so the merged topic "
            "may rise for that reason alone. Fit all the documents anew.",
            stacklevel=5,
        )


def _split(findings: Findings, topic: int, parts: Any) -> State:
    state = findings.state
    if not (isinstance(parts, Integral) and int(parts) >= 2):
        raise ValueError(f"A split needs a whole number of parts, at least 2, not {parts!r}.")
    state.require_counts("A split")
    with stage(f"Splitting topic {topic}"):
        fitted = (_embedded_parts if state.embedder else _parts)(findings, topic, int(parts))
    weights, simplex = fitted.components * fitted.proportions[:, np.newaxis], fitted.simplex
    if len(merging(weights)) < len(weights):
        warnings.warn(f"The parts of topic {topic} are much alike, so it may be one subject.", stacklevel=5)
    edits, added = state.edits.with_numbers(len(state.topics), int(parts) - 1)

    def split(order: np.ndarray) -> State:
        edit = Edit("split", [topic, *added], fractions=(weights / weights.sum(axis=0)).astype(np.float32)[order])
        after = replace(state, edits=edits.extended(replace(edit, simplex=simplex and simplex.in_order(order))))
        return replace(after, corpus=divided(state.corpus, after))

    # The fit ranks the parts by their tokens, but the number goes to the one with the largest share of the documents.
    trial = Findings(split(np.arange(len(weights))))
    order = np.argsort(-trial.average[np.searchsorted(trial.numbers, [topic, *added])], kind="stable")
    return split(order) if order[0] else trial.state


def _parts(findings: Findings, topic: int, count: int) -> Topics:
    """A fit to the topic's own tokens."""
    state, own = findings.state, of_topic(findings.corpus, findings.numbers.index(topic))
    sample, threads, rng = draw_sample(state.corpus), state.corpus.threads, np.random.default_rng(0)
    rows = np.flatnonzero(own[sample.owners] >= min(np.nanmean(own), 0.5))
    counts = sample.counts[np.sort(rng.permutation(rows)[:_MAX_ROWS])]
    topics, numbers = state.edits.topics(state.topics, dropped=True)
    tokens = own_tokens(topics, numbers.index(topic), counts, rng, threads)
    return _fitted_parts(corpus_of(tokens, threads), topic, count)


def _embedded_parts(findings: Findings, topic: int, count: int) -> Topics:
    """A fit to the rows of which the topic is the largest."""
    corpus, place = findings.state.corpus, findings.numbers.index(topic)
    is_own = np.concatenate([np.nan_to_num(batch.shares).argmax(axis=1) == place for batch in findings.corpus.batches])
    drawn = draw_embedded(corpus, is_own.astype(float))
    return _fitted_parts(drawn.as_corpus(np.arange(len(drawn.owners)), corpus.threads), topic, count)


def _fitted_parts(own: Corpus, topic: int, count: int) -> Topics:
    if own.size < _ROWS_FOR_A_PART * count:
        raise ValueError(f"Topic {topic} is in only {own.size} texts, which are too few for {count} parts.")
    return fit_topic_model(draw_sample(own), Settings(count, seed=0))


def _number_or_new_name(findings: Findings, topic: Any) -> int | str:
    is_new = isinstance(topic, str) and not topic.strip().isdecimal() and not findings.named(topic)
    return checked_name(topic) if is_new else findings.number_of(topic)


def _with_keywords(findings: Findings, topic: int | str, words: list[str]) -> State:
    """For the topic with that number, or for a new one with that name."""
    (state := findings.state).require_counts("Adding keywords")
    columns, edits, names = _columns(state, topic, words), state.edits, []
    if isinstance(topic, int):
        number, taken = topic, only_keywords(state.topics.n_words, columns)
    else:
        with stage(f"Finding the topic {topic!r}"):
            topics = edits.topics(state.topics, dropped=True)[0]
            found = taken_by_keywords(topics, with_width(draw_sample(state.corpus).counts, topics.n_words), columns)
        if found is None:
            raise ValueError(no_subject(topic))
        _warn_of_emptied(findings, taken := found, topic)
        edits, (number,) = edits.with_numbers(len(state.topics), 1)
        names = [Edit("rename", [number], topic)]
    edit = Edit("keywords", [number], fractions=taken.astype(np.float32)[np.newaxis], words=columns)
    state = replace(state, edits=edits.extended(edit, *names))
    return replace(state, corpus=divided(state.corpus, state))


def _columns(state: State, topic: int | str, words: list[str]) -> list[int]:
    """Only a fit to the texts can start to count a word."""
    columns = state.rules.pipeline.look_up(words)
    is_counted = np.append(state.word_counts.any(axis=0), False)[columns]
    if absent := [repr(word.replace("_", " ")) for word, there in zip(words, is_counted, strict=True) if not there]:
        said = (
            f"These keywords of topic {topic!r} are not among the model's words: {', '.join(absent)}. To count a rare "
            f"word, a stop word or a phrase, fit again with {option('keywords')}."
        )
        if not is_counted.any():
            raise ValueError(said)
        warnings.warn(said, stacklevel=6)
    return np.unique(columns[is_counted]).tolist()


def _warn_of_emptied(findings: Findings, taken: np.ndarray, name: str) -> None:
    if (lost := proportions(findings.word_counts) @ taken).max() > _MOSTLY:
        warnings.warn(
            f"{name!r} takes {lost.max():.0%} of topic {findings.numbers[lost.argmax()]}. If they are one subject, "
            "merge them.",
            stacklevel=6,
        )
