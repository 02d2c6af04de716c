"""An analysis of topics as plain values for a model file, and back. docs/formats.md lists them.

Every key is spelt out here, because it belongs to the format and must stay when a field is renamed.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd
from polytopic.analysis.state import Call, Example, InputSettings, Span, State, Uncounted
from polytopic.batches import Batch, Corpus
from polytopic.lda.attributes import as_attributes
from polytopic.lda.edits import Edits
from polytopic.lda.fit import Settings
from polytopic.lda.measuring import average_shares
from polytopic.lda.topics import Topics
from polytopic.storage.archive import Described
from polytopic.storage.whereabouts import nearby
from polytopic.text.embeddings.embedder import Embedder
from polytopic.text.rules import TextRules

Saved = dict[str, Any]

# For each class, its keys in the file. A pair has a key, and the field of another name that it holds.
_KEYS: dict[type, list[str | tuple[str, str]]] = {
    State: ["common", "fitted_on", "stabilities", "excerpts", "applied", "key"],
    Call: ["name", "update", "options", "files", "objects"],
    InputSettings: [
        *("source", ("names", "columns"), "kept", "timed", "grouped"),
        *("period", "date_order", "skip_bad_dates", "header"),
    ],
    Settings: ["n_topics", "resolution", "seed"],
    Batch: [
        *("titles", "languages", "embeddings"),
        *("size", "ids", "times", "groups", "kept", "periods", "fingerprints", "counts", "owners", "is_copy"),
        *("shares", "has_words", "divisions", "update", "units", "signatures", "rare_words", "rare_counts"),
    ],
    Example: ["document", "share", "score", "text"],
    Span: ["first", "last", "words", "tokens"],
    Uncounted: ["word_counts", "sample", "history"],
}
_SECTIONS = (
    "kind",
    "settings",
    "text_rules",
    "fit",
    "batches",
    "topics",
    "examples",
    "edits",
    "uncounted",
    "calls",
    "embedder",
)
# The first files of format 3 lack these.
_IF_ABSENT: Saved = {
    "applied": [],
    "key": "",
    "titles": (),
    "languages": Batch(0).languages,
    "embeddings": Batch(0).embeddings,
}


def estimator_of(state: State) -> Described:
    """The state's `TopicModel`, described without importing it."""
    fit, topics = state.fit, state.topics
    parameters = {"n_components": fit.n_topics, "resolution": fit.resolution, "random_state": fit.seed}
    attributes = as_attributes(topics, state.edits, average_shares(state.corpus.batches, len(topics)))
    return Described("TopicModel", parameters | {"keywords": topics.keywords or None}, attributes)


def to_saved(state: State, folder: Path) -> Saved:
    uncounted = state.uncounted
    sections = {
        "kind": "topics",
        "settings": _write(state.settings),
        "text_rules": state.rules.to_saved(),
        "fit": _write(state.fit),
        "batches": [_write(batch) | {"index": _write_index(batch.index)} for batch in state.corpus.batches],
        "topics": state.topics.to_saved(),
        "examples": [list(map(_write, own)) for own in state.examples],
        "embedder": state.embedder and state.embedder.to_saved(),
        "edits": state.edits.to_saved(),
        "uncounted": uncounted and _write(uncounted) | {"spans": list(map(_write, uncounted.spans))},
        "calls": [_write(call) | {"nearby": [nearby(path, folder) for path in call.paths]} for call in state.calls],
    }
    return sections | _write(state) | state.additions


def from_saved(saved: Saved, folder: Path) -> State:
    uncounted = saved["uncounted"]
    batches = [
        _read(Batch, batch, index=_read_index(batch["index"]), spill=getattr(batch["counts"], "spill", None))
        for batch in saved["batches"]
    ]
    return _read(
        State,
        saved,
        settings=_read(InputSettings, saved["settings"]),
        rules=TextRules.from_saved(saved["text_rules"]),
        fit=_read(Settings, saved["fit"]),
        corpus=Corpus(batches, threads=None),
        topics=Topics.from_saved(saved["topics"]),
        examples=[[_read(Example, example) for example in own] for own in saved["examples"]],
        embedder=Embedder.from_saved(saved.get("embedder")),
        edits=Edits.from_saved(saved["edits"]),
        uncounted=uncounted and _read(Uncounted, uncounted, spans=[_read(Span, span) for span in uncounted["spans"]]),
        calls=[_read(Call, call, paths=_paths(call["nearby"], folder)) for call in saved.get("calls", [])],
        additions={key: value for key, value in saved.items() if key not in (*_SECTIONS, *_KEYS[State])},
    )


def _paths(ways: list[str | None], folder: Path) -> list[Path]:
    return [Path(os.path.abspath(folder / way)) for way in ways if way]


def _fields(kind: type) -> dict[str, str]:
    return dict((key, key) if isinstance(key, str) else key for key in _KEYS[kind])


def _write(value: Any) -> Saved:
    return {key: vars(value)[name] for key, name in _fields(type(value)).items()}


def _read(kind: type, saved: Saved, **others: Any) -> Any:
    return kind(**{name: (_IF_ABSENT | saved)[key] for key, name in _fields(kind).items()}, **others)


def _write_index(index: pd.Index | range) -> list[Saved]:
    """Each level's values, as numbers or else as text, with the type that pandas turns them back into."""
    if isinstance(index, range):
        return [{"name": None, "dtype": "int64", "values": np.arange(index.start, index.stop)}]
    levels = []
    for level in map(index.get_level_values, range(index.nlevels)):
        level = pd.Index(level.tolist(), name=level.name) if level.dtype == "category" else level
        if (values := level.to_numpy()).dtype == object:
            values = np.array([one if isinstance(one, int | float) else str(one) for one in values], dtype=object)
        name = level.name if isinstance(level.name, int | None) else str(level.name)
        levels.append(
            {"name": name, "dtype": "object" if level.dtype == "interval" else str(level.dtype), "values": values}
        )
    return levels


def _read_index(levels: list[Saved]) -> pd.Index | range:
    match levels:  # Documents that came without an index have their places, which need no pandas.
        case [{"name": None, "dtype": "int64", "values": places}] if (np.diff(places) == 1).all():
            return range(places[0], places[-1] + 1)
    indexes = [pd.Index(level["values"], dtype=level["dtype"], name=level["name"]) for level in levels]
    return indexes[0] if len(indexes) == 1 else pd.MultiIndex.from_arrays(indexes)
