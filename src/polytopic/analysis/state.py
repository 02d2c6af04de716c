"""All that an analysis of topics stores. `steps` make and change it, and `summaries` derive the rest from it."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from polytopic.batches import Batch, Corpus
from polytopic.io.dates import Calendar
from polytopic.lda.edits import Edits
from polytopic.lda.fit import Settings
from polytopic.lda.topics import Topics
from polytopic.matching.history import Record
from polytopic.text.embeddings.embedder import Embedder
from polytopic.text.rules import TextRules

EMPTY = "says_nothing"  # The column of the results that marks the documents without words, if there are any.
RESULT_COLUMNS = re.compile(rf"id|{EMPTY}|topic_\d+")  # No column of the input can be copied under these names.

_NOISE = 0.01  # An expected count below this says nothing, and should not rank a word.


@dataclass(frozen=True)
class InputSettings:
    """The first input's name, its `columns` by role, the columns `kept` beside them, and how its dates were read.

    `header` has the names that the user gave to its columns, if it had none of its own. A cluster of "" says that the
    documents are independent.
    """

    source: str
    columns: dict[str, str]
    kept: list[str]
    timed: bool
    grouped: bool
    period: str | None
    date_order: str | None
    skip_bad_dates: bool
    header: list[str]

    @property
    def finds_unit(self) -> bool:
        """Whether it is left to us, and there are labels that could belong to one."""
        return "cluster" not in self.columns and bool(self.timed or self.grouped or self.kept)

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.period)


@dataclass(frozen=True)
class Example:
    """A `document` by its place, the topic's `share` of the passage that `text` is cut from, and a `score`."""

    document: int
    share: float
    score: float
    text: str


@dataclass(frozen=True)
class Span:
    """A run of periods, with each topic's top `words` in it (as columns, or −1) and its number of `tokens`."""

    first: int
    last: int
    words: np.ndarray
    tokens: np.ndarray


@dataclass(frozen=True)
class Uncounted:
    """What is known of the words of documents that have shares but no counts.

    It has the topics' `word_counts` in them until an update, a `sample` of their rows, the topics' top words in `spans`
    of their periods, and a `history` of the topics in each period, which may be empty.
    """

    word_counts: np.ndarray | None
    sample: sparse.csr_array
    spans: list[Span]
    history: list[Record]


@dataclass(frozen=True)
class Call:
    """A "fit", "update", "stability", "edit" or "undo" that a user asked for, and the number of `update`s after it.

    Its arguments are plain `options`, `files` as a command may show them, or `objects` of which only the parameter's
    name is kept. `paths` are the whole paths of its input, which are never saved as they are.
    """

    name: str
    update: int
    options: dict[str, Any] = field(default_factory=dict)
    files: dict[str, list[str]] = field(default_factory=dict)
    objects: list[str] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)

    @property
    def inputs(self) -> list[str]:
        return self.files.get("source", [])

    def has(self, parameter: str) -> bool:
        return parameter in (*self.options, *self.files, *self.objects)


@dataclass(frozen=True, eq=False)
class State:
    """It is immutable, so a step that fails changes nothing. Topics and shares are as fitted, without the `edits`."""

    settings: InputSettings
    rules: TextRules
    fit: Settings
    corpus: Corpus
    topics: Topics
    fitted_on: int  # The number of rows at the last fresh fit.
    common: np.ndarray  # The columns of the words that belong to no topic in particular.
    examples: list[list[Example]]
    edits: Edits = field(default_factory=Edits)
    stabilities: dict[str, float] = field(default_factory=dict)  # By `Edits.origins`.
    excerpts: dict[int, str] = field(default_factory=dict)  # Of the examples of splits, by document.
    uncounted: Uncounted | None = None
    embedder: Embedder | None = None
    additions: dict[str, Any] = field(default_factory=dict)  # Saved by a later release, and kept for it.
    calls: list[Call] = field(default_factory=list)
    applied: list[str] = field(default_factory=list)  # The ids of the files of edits that were taken, even if undone.
    key: str = ""  # Tells this model from those of other fits. Edits and updates keep it.

    def __post_init__(self) -> None:
        if not self.key:
            content = self.topics.components.tobytes() + "\n".join(self.rules.words).encode(errors="replace")
            object.__setattr__(self, "key", hashlib.sha256(content).hexdigest()[:16])

    @cached_property
    def word_counts(self) -> np.ndarray:
        """The expected count of each word in each topic (K × V)."""
        if self.uncounted and self.uncounted.word_counts is not None:
            return self.uncounted.word_counts
        return np.where((counts := self.topics.word_counts) < _NOISE, 0, counts)

    @property
    def has_no_topics(self) -> bool:
        """Whether the fit could tell no topic from chance. One then stands for all the documents."""
        return len(self.topics) == 1 and self.fit.finds_k and self.fit.resolution >= 1 and not self.edits.reshape

    @property
    def n_updates(self) -> int:
        return self.corpus.batches[-1].update

    @property
    def rows(self) -> Corpus:
        """All the word counts that there are."""
        return self.corpus.of(
            [*([Batch.of_counts(self.uncounted.sample)] if self.uncounted else []), *self.corpus.batches]
        )

    def came_as_counts(self, update: int) -> bool:
        """Whether an input had word counts in place of texts. A model of texts can take those only with their words."""
        has_vocab = any(call.name == "update" and call.update == update and call.has("vocab") for call in self.calls)
        return self.rules.given_as == "word counts" or has_vocab

    def require_counts(self, what: str) -> None:
        if self.uncounted:
            raise ValueError(
                f"{what} needs the earlier documents' word counts, which this model was saved without. Fit all the "
                "documents anew."
            )
