"""An analysis of topics as plain values for a model file, and back. docs/formats.md lists them.

Every key is spelt out here, because it belongs to the format and must stay when a field is renamed.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from polytopic._runtime.lazy import pd
from polytopic.analysis.blocks import Block
from polytopic.analysis.edits import Edit, Edits
from polytopic.analysis.fit import Topics
from polytopic.analysis.format_1 import Format1
from polytopic.analysis.state import State
from polytopic.analysis.steps.read import InputSettings
from polytopic.analysis.summaries.examples import Example
from polytopic.analysis.summaries.words import Span
from polytopic.lda.fit import LDA
from polytopic.text.rules import TextRules

Saved = dict[str, Any]

# For each class, the key in the file and the field that it holds.
_KEYS: dict[type, dict[str, str]] = {
    InputSettings: {
        "source": "source",
        "names": "columns",
        "kept": "kept",
        "timed": "timed",
        "grouped": "grouped",
        "period": "period",
        "date_order": "date_order",
        "skip_bad_dates": "skip_bad_dates",
        "header": "header",
    },
    Block: {
        "ids": "ids",
        "index": "index",
        "periods": "periods",
        "groups": "groups",
        "fingerprints": "fingerprints",
        "kept": "kept",
        "counts": "counts",
        "owners": "owners",
        "is_copy": "is_copy",
        "batch": "batch",
        "model": "model",
        "shares": "saved_shares",
        "has_words": "saved_has_words",
    },
    Topics: {"models": "models", "tokens": "tokens", "batch": "batch"},
    Edits: {"steps": "steps", "numbers": "numbers", "unused": "unused"},
    Edit: {"kind": "kind", "topics": "topics", "name": "name", "fractions": "fractions"},
    Example: {"document": "document", "share": "share", "score": "score", "text": "text"},
    Span: {"first": "first", "last": "last", "words": "words", "tokens": "tokens"},
    Format1: {
        "estimator": "estimator",
        "concentration": "concentration",
        "token": "token",
        "word_counts": "word_counts",
        "sample": "sample",
        "spans": "spans",
    },
}


def to_saved(state: State) -> Saved:
    old = state.format_1
    return {
        "kind": "topics",
        "settings": _write(state.settings),
        "text_rules": state.rules.to_saved(),
        "blocks": [_write(block) | {"index": _write_index(block.index)} for block in state.blocks],
        "topics": _write(state.topics),
        "examples": [[_write(example) for example in own] for own in state.examples],
        "reached": state.reached,
        "edits": _write(state.edits) | {"steps": [[_write(edit) for edit in step] for step in state.edits.steps]},
        "stabilities": state.stabilities,
        "excerpts": state.excerpts,
        "format_1": old and _write(old) | {"spans": [_write(span) for span in old.spans]},
    }


def from_saved(saved: Saved) -> State:
    old, edits = saved["format_1"], saved["edits"]
    return State(
        settings=_read(InputSettings, {"header": []} | saved["settings"]),
        rules=TextRules.from_saved(saved["text_rules"]),
        blocks=[_read(Block, block | {"index": _read_index(block["index"])}) for block in saved["blocks"]],
        topics=_read(Topics, saved["topics"]),
        examples=[[_read(Example, example) for example in own] for own in saved["examples"]],
        reached=saved["reached"],
        edits=_read(Edits, edits | {"steps": [[_read(Edit, edit) for edit in step] for step in edits["steps"]]}),
        stabilities=saved["stabilities"],
        excerpts=saved["excerpts"],
        format_1=old and _read(Format1, old | {"spans": [_read(Span, span) for span in old["spans"]]}),
    )


def from_format_1(estimator: Any, saved: Saved) -> State:
    """The documents become one block without counts, and the estimator's latest topics the first model."""
    rules, documents, about = saved["rules"], saved["ledger"], saved["portrait"]
    (concentration, token, source, reached), (columns, starts) = saved["rest"], about["reference"]
    n_topics, n_words = estimator.components_.shape
    sample = sparse.csr_array((np.ones(len(columns), np.int32), columns, starts), shape=(len(starts) - 1, n_words))
    spans = [_read(Span, span) for span in about["spans"]]
    old = Format1(estimator, concentration, token, about["word_counts"], sample, spans)
    model = LDA.from_topics(
        estimator.components_, old.prior(n_topics), token, resolution=rules["resolution"], random_state=rules["seed"]
    )
    sizes = old.word_counts.sum(axis=1, dtype=np.float64)
    model.mean_proportions_ = sizes / sizes.sum()
    no_rows = {"counts": sample[:0], "owners": np.empty(0, np.intp), "is_copy": np.empty(0, bool)}
    later = {"index": pd.RangeIndex(len(documents["ids"])), "fingerprints": documents["marks"], "kept": {}}
    return State(
        settings=_read(InputSettings, rules | {"source": source, "kept": [], "header": []}),
        rules=TextRules.from_format_1(rules),
        blocks=[_read(Block, documents | no_rows | later | {"batch": 0, "model": 0})],
        topics=Topics([model], float(sizes.sum()), 0),
        examples=[[_read(Example, example) for example in own] for own in about["examples"]],
        reached=reached,
        format_1=old,
    )


def _write(value: Any) -> Saved:
    return {key: vars(value)[name] for key, name in _KEYS[type(value)].items()}


def _read(kind: type, saved: Saved) -> Any:
    return kind(**{name: saved[key] for key, name in _KEYS[kind].items()})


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


def _read_index(levels: list[Saved]) -> pd.Index:
    indexes = [pd.Index(level["values"], dtype=level["dtype"], name=level["name"]) for level in levels]
    return indexes[0] if len(indexes) == 1 else pd.MultiIndex.from_arrays(indexes)
