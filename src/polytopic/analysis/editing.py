"""Check the edits that a user asks for, and make a new state that has them."""

import json
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from polytopic._checks.counts import as_counts
from polytopic._checks.sources import with_width
from polytopic._messages.options import option
from polytopic._messages.progress import stage
from polytopic._messages.warnings import quiet
from polytopic.analysis.blocks import as_corpus, joined, sampled_rows
from polytopic.analysis.edited import edited_model
from polytopic.analysis.edits import Edit, checked_name
from polytopic.analysis.state import State
from polytopic.analysis.steps.repeats import fingerprints_of
from polytopic.analysis.summaries.excerpts import excerpts
from polytopic.io.documents import Documents
from polytopic.io.files import fault, read_lines
from polytopic.lda.fit import LDA
from polytopic.lda.pruning import merging
from polytopic.matching.pooled import shares_of

_MAX_ROWS, _ROWS_FOR_A_PART = 20_000, 2
_ENTRIES_AT_ONCE = 8192
_FORM = '{"names": {"3": "Climate"}, "merges": [[4, 7]]}'


def with_edits(state: State, names: Any, merges: Any, splits: Any, drops: Any) -> State:
    """One more step: the names, the merges, the splits and then the drops. Merges that share a topic become one."""
    if not isinstance(names, Mapping | None):
        raise ValueError(f"Give the names as a dictionary such as {{3: 'Climate'}}, not {names!r}.")
    if not isinstance(splits, Mapping | None):
        raise ValueError(f"Give the splits as a dictionary from topics to parts, such as {{9: 2}}, not {splits!r}.")
    if not (_is_several(merges) and all(map(_is_several, merges := list(merges)))):
        raise ValueError(f"Give the merges as lists of topics, such as [[4, 7]], not {merges!r}.")
    step = [
        Edit("rename", [number_of(state, topic)], None if name is None else checked_name(name))
        for topic, name in (names or {}).items()
    ]
    state = replace(state, edits=replace(state.edits, steps=[*state.edits.steps, step]))
    for topics in _united([numbers_of(state, topics) for topics in merges]):
        state = _merged(state, topics)
    for topic, parts in (splits or {}).items():
        state = _split(state, number_of(state, topic), parts)
    if len(dropped := numbers_of(state, drops)) == len(state.numbers):
        raise ValueError("That would drop every topic. Keep at least one.")
    state = _extended(state, *(Edit("drop", [topic]) for topic in dropped))
    if not state.edits.steps[-1]:
        raise ValueError("No topic was given, so there is nothing to edit.")
    return state


def undone(state: State) -> State:
    if not state.edits.steps:
        raise ValueError("There is no edit to undo.")
    return replace(state, edits=replace(state.edits, steps=state.edits.steps[:-1]))


def with_excerpts(state: State, documents: Documents) -> State:
    """Give the examples of splits their excerpts, where their texts are among these `documents`."""
    if all(edit.kind != "split" for edit in state.edits.all):
        return state
    rows = {fingerprint: row for row, fingerprint in enumerate(fingerprints_of(documents).tolist())}
    fingerprints = joined(state.blocks, "fingerprints")
    blank = [
        (place, one.document, rows[fingerprints[one.document]])
        for place, own in enumerate(state.shown_examples)
        for one in own
        if not one.text and fingerprints[one.document] in rows
    ]
    if not blank:
        return state
    places, numbers, given = zip(*blank, strict=True)
    _, counted = state.rules.count(documents.take(np.array(given)), False, state.threads)
    model, _ = edited_model(state.edits, state.topics.latest, dropped=False)
    shares, lengths = shares_of(model, counted.counts, state.threads)
    best = [(k, int(np.argmax(shares[:, k] * lengths * (counted.owners == n)))) for n, k in enumerate(places)]
    texts = dict(zip(numbers, excerpts(counted, state.rules, state.word_counts, best), strict=True))
    shown = {one.document for own in state.shown_examples for one in own}
    return replace(
        state, excerpts={number: text for number, text in (state.excerpts | texts).items() if number in shown}
    )


def number_of(state: State, topic: Any) -> int:
    """The number of one of today's topics, which is given by that number, as text too, or by its name."""
    if isinstance(topic, str) and not (topic.strip().isdecimal() and int(topic) in state.numbers):
        named = [number for number, name in zip(state.numbers, state.shown_names, strict=True) if name == topic.strip()]
        if len(named) == 1:
            return named[0]
        if named or not topic.strip().isdecimal():
            raise ValueError(f"{'Several topics are' if named else 'No topic is'} named {topic!r}. Give a number.")
    if isinstance(topic, bool) or not isinstance(topic, Integral | str):
        raise ValueError(f"A topic is given by its number or its name, not by {topic!r}.")
    if (number := int(topic)) in state.numbers:
        return number
    for edit in reversed(state.edits.all):
        if edit.kind in ("merge", "drop") and number in edit.topics:
            fate = "dropped" if edit.kind == "drop" else f"merged into topic {edit.topics[0]}"
            raise ValueError(f"There is no topic {number} any more: it was {fate}.")
    raise ValueError(f"There is no topic {number}. The numbers run from {state.numbers[0]} to {state.numbers[-1]}.")


def numbers_of(state: State, topics: Any, *others: Any) -> list[int]:
    """Of one topic or several, in their order and once each."""
    topics = [*topics, *others] if _is_several(topics) else [topics, *others]
    return list(dict.fromkeys(number_of(state, topic) for topic in topics))


def read_edits(path: Path) -> tuple[dict[str, Any], list[list[Any]]]:
    """The names and the merges in a file such as the report downloads."""
    try:
        content = json.loads("\n".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise fault(path, error.lineno, f"this is not JSON such as {_FORM} ({error.msg})") from error
    match isinstance(content, dict) and {"names": {}, "merges": []} | content:
        case {"names": dict(names), "merges": list(merges), **others} if not others:
            if all(isinstance(topics, list) for topics in merges):
                return names, merges
    raise ValueError(f"{path} is not a file of edits, which has the form {_FORM}.")


def _is_several(topics: Any) -> bool:
    return isinstance(topics, Iterable) and not isinstance(topics, str)


def _united(merges: list[list[int]]) -> list[list[int]]:
    groups: list[set[int]] = []
    for topics in map(set, merges):
        if len(topics) < 2:
            raise ValueError(f"A merge needs at least two different topics, not {sorted(topics)}.")
        groups = [*filter(topics.isdisjoint, groups), topics.union(*(one for one in groups if one & topics))]
    return list(map(sorted, groups))


def _extended(state: State, *edits: Edit) -> State:
    *earlier, last = state.edits.steps
    return replace(state, edits=replace(state.edits, steps=[*earlier, [*last, *edits]])) if edits else state


def _merged(state: State, topics: list[int]) -> State:
    for model in state.topics.models:
        measured = state.edits.origins(model.n_components_)
        if 0 < len(later := [topic for topic in topics if topic not in measured]) < len(topics):
            warnings.warn(
                f"Topic {later[0]} came with an update and was not measured in earlier documents, so the merged topic "
                f"may rise for that reason alone. An update with {option('rescore', True)} measures it in them.",
                stacklevel=5,
            )
            break
    return _extended(state, Edit("merge", topics))


def _split(state: State, topic: int, parts: Any) -> State:
    """Fit the parts to the topic's own tokens."""
    if not (isinstance(parts, Integral) and int(parts) >= 2):
        raise ValueError(f"A split needs a whole number of parts, at least 2, not {parts!r}.")
    state.require_counts("A split")
    with stage(f"Splitting topic {topic}"), quiet():
        tokens = _own_tokens(state, topic)
        if tokens.shape[0] < _ROWS_FOR_A_PART * int(parts):
            raise ValueError(f"Topic {topic} is in only {tokens.shape[0]} texts, which are too few for {parts} parts.")
        model = LDA(int(parts), random_state=0, n_jobs=state.threads)._fit_sample(as_counts(tokens))
    weights = model.components_ * model.mean_proportions_[:, np.newaxis]
    if len(merging(weights)) < len(weights):
        warnings.warn(f"The parts of topic {topic} are much alike, so it may be one subject.", stacklevel=5)
    edits, added = state.edits.with_numbers(state.topics.latest.n_components_, int(parts) - 1)
    edit = Edit("split", [topic, *added], fractions=(weights / weights.sum(axis=0)).astype(np.float32))
    after = _extended(state := replace(state, edits=edits), edit)
    # The fit ranks the parts by their tokens, but the number goes to the one with the largest share of the documents.
    order = np.argsort(-after.shares.average[np.searchsorted(after.numbers, edit.topics)], kind="stable")
    return _extended(state, replace(edit, fractions=np.asarray(edit.fractions)[order])) if order[0] else after


def _own_tokens(state: State, topic: int) -> sparse.csr_array:
    """The rows that have a fair share of the topic, with each token kept by the chance that it came from the topic."""
    model, numbers = edited_model(state.edits, state.topics.latest, dropped=True)
    (counts, owners), rng = sampled_rows(state.blocks, as_corpus(state.blocks, state.threads)), np.random.default_rng(0)
    place, own = numbers.index(topic), state.shares.of_topic(state.numbers.index(topic))
    rows = np.flatnonzero(own[owners] >= min(np.nanmean(own), 0.5))
    counts = with_width(counts[np.sort(rng.permutation(rows)[:_MAX_ROWS])], model.n_features_in_)
    shares, _ = shares_of(model, counts, state.threads)
    fair = shares[:, place] >= min(shares[:, place].mean() / 2, 0.25)
    entries, shares, by_word = counts[fair].tocoo(), shares[fair], np.ascontiguousarray(model.components_.T)
    chances = np.empty(entries.nnz)
    for first in range(0, entries.nnz, _ENTRIES_AT_ONCE):
        part = slice(first, first + _ENTRIES_AT_ONCE)
        weights = shares[entries.row[part]] * by_word[entries.col[part]]
        chances[part] = weights[:, place] / np.maximum(weights.sum(axis=1), 1e-300)
    drawn = np.floor(chances * entries.data / model.token_size_ + rng.random(entries.nnz))
    tokens = sparse.csr_array((drawn, entries.coords), entries.shape)
    tokens.eliminate_zeros()
    return tokens[np.diff(tokens.indptr) > 0]
