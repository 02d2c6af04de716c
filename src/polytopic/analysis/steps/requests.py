"""Check the edits that a user asks for, and add them to a state's log. `lda/edits.py` says what they do."""

import json
import warnings
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._messages.progress import stage
from polytopic.analysis.state import State
from polytopic.analysis.steps.keywords import checked_name
from polytopic.analysis.steps.measuring import divided
from polytopic.analysis.summaries.findings import Findings, is_several
from polytopic.analysis.summaries.shares import of_topic
from polytopic.io.files import fault, read_lines
from polytopic.lda.edits import Edit, own_tokens
from polytopic.lda.fit import Settings, fit_topic_model
from polytopic.lda.pruning import merging
from polytopic.lda.sampling import corpus_of, draw_sample

_MAX_ROWS, _ROWS_FOR_A_PART = 20_000, 2
_LABEL = 10  # Words.
_FORM = '{"names": {"3": "Climate"}, "merges": [[4, 7]]}'


def with_edits(state: State, names: Any, merges: Any, splits: Any, drops: Any) -> State:
    """One more step: the names, the merges, the splits and then the drops. Merges that share a topic become one."""
    if not isinstance(names, Mapping | None):
        raise ValueError(f"Give the names as a dictionary such as {{3: 'Climate'}}, not {names!r}.")
    if not isinstance(splits, Mapping | None):
        raise ValueError(f"Give the splits as a dictionary from topics to parts, such as {{9: 2}}, not {splits!r}.")
    if not (is_several(merges) and all(map(is_several, merges := list(merges)))):
        raise ValueError(f"Give the merges as lists of topics, such as [[4, 7]], not {merges!r}.")
    before, state = Findings(state), replace(state, edits=state.edits.with_step())
    labels = dict(zip(before.numbers, before.label_columns(_LABEL), strict=True)) if names else {}
    for topic, name in (names or {}).items():
        number, name = before.number_of(topic), None if name is None else checked_name(name)
        state = _extended(state, Edit("rename", [number], name, label=labels[number]))
    for topics in _united(list(map(Findings(state).numbers_of, merges))):
        _warn_of_unmeasured(state, topics)
        state = _extended(state, Edit("merge", topics))
    for topic, parts in (splits or {}).items():
        state = _split(Findings(state), topic, parts)
    if len(dropped := (findings := Findings(state)).numbers_of(drops)) == len(findings.numbers):
        raise ValueError("That would drop every topic. Keep at least one.")
    state = _extended(state, *(Edit("drop", [topic]) for topic in dropped))
    if not state.edits.steps[-1]:
        raise ValueError("No topic was given, so there is nothing to edit.")
    return state


def undone(state: State) -> State:
    """Without the last step, and without what was kept for its splits."""
    state = replace(state, edits=state.edits.undone())
    state = replace(state, corpus=divided(state.corpus, state))
    shown = {one.document for own in Findings(state).examples for one in own} if state.excerpts else set()
    return replace(state, excerpts={number: text for number, text in state.excerpts.items() if number in shown})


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


def _split(findings: Findings, topic: Any, parts: Any) -> State:
    state, topic = findings.state, findings.number_of(topic)
    if not (isinstance(parts, Integral) and int(parts) >= 2):
        raise ValueError(f"A split needs a whole number of parts, at least 2, not {parts!r}.")
    state.require_counts("A split")
    with stage(f"Splitting topic {topic}"):
        weights = _parts(findings, topic, int(parts))
    if len(merging(weights)) < len(weights):
        warnings.warn(f"The parts of topic {topic} are much alike, so it may be one subject.", stacklevel=5)
    edits, added = state.edits.with_numbers(len(state.topics), int(parts) - 1)

    def split(order: np.ndarray) -> State:
        edit = Edit("split", [topic, *added], fractions=(weights / weights.sum(axis=0)).astype(np.float32)[order])
        after = replace(state, edits=edits.extended(edit))
        return replace(after, corpus=divided(state.corpus, after))

    # The fit ranks the parts by their tokens, but the number goes to the one with the largest share of the documents.
    trial = Findings(split(np.arange(len(weights))))
    order = np.argsort(-trial.average[np.searchsorted(trial.numbers, [topic, *added])], kind="stable")
    return split(order) if order[0] else trial.state


def _parts(findings: Findings, topic: int, count: int) -> np.ndarray:
    """The word counts of each part, up to a factor, from a fit to the topic's own tokens."""
    state, own = findings.state, of_topic(findings.corpus, findings.numbers.index(topic))
    sample, threads, rng = draw_sample(state.corpus), state.corpus.threads, np.random.default_rng(0)
    rows = np.flatnonzero(own[sample.owners] >= min(np.nanmean(own), 0.5))
    counts = sample.counts[np.sort(rng.permutation(rows)[:_MAX_ROWS])]
    topics, numbers = state.edits.topics(state.topics, dropped=True)
    tokens = own_tokens(topics, numbers.index(topic), counts, rng, threads)
    if tokens.shape[0] < _ROWS_FOR_A_PART * count:
        raise ValueError(f"Topic {topic} is in only {tokens.shape[0]} texts, which are too few for {count} parts.")
    parts = fit_topic_model(draw_sample(corpus_of(tokens, threads)), Settings(count, seed=0))
    return parts.components * parts.proportions[:, np.newaxis]
