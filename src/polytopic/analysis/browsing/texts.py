"""The documents' texts, read again from the inputs, since a model keeps none.

A text is matched to a document by its fingerprint alone. So it does not matter how the input has been renamed, sorted
or saved since, and a document never gets a text that it was not fitted with.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from polytopic._messages.options import uses_flags
from polytopic._messages.remarks import unheard
from polytopic._runtime.spill import Pickled, Spill
from polytopic.analysis.state import Call, State
from polytopic.analysis.steps.dating import fingerprinted
from polytopic.analysis.steps.excerpting import with_excerpts
from polytopic.analysis.steps.reading import like_first
from polytopic.analysis.summaries.excerpts import commonest_words
from polytopic.analysis.summaries.findings import Findings
from polytopic.batches import Batch, Corpus
from polytopic.io.corpus import FIRST, read_corpus
from polytopic.io.documents import ROLES, Reading
from polytopic.io.export import encoded_rows, write_rows
from polytopic.io.table import as_series
from polytopic.storage.whereabouts import remembered

_HOW = "format", "encoding", "sheet", "columns"
_AT_ONCE = 20_000


class Source(NamedTuple):
    """A path, or documents in memory; and perhaps `how` to read them."""

    documents: Any
    how: Reading | None = None


@dataclass(frozen=True, eq=False)
class Texts:
    """They are read on first use: from the `sources`, and then from wherever the inputs are known to have been."""

    state: State
    sources: Sequence[Source] = ()

    def of(self, rows: Sequence[int] | np.ndarray) -> list[str]:
        """The texts of the documents at these places in the corpus. One that came as counts has its commonest words."""
        if not self.has(rows).all():
            raise ValueError(self.problem)
        return self.known(rows)

    def known(self, rows: Sequence[int] | np.ndarray) -> list[str]:
        """As `of`, with an empty text for one that is missing."""
        rows, words = np.asarray(rows, dtype=np.intp), self.state.rules.words
        texts = self._found.texts(rows)
        for place in np.flatnonzero(self.is_counts[rows]):
            texts[place] = commonest_words(self.state.corpus.counts_of([rows[place]], len(words)), words)
        return texts

    def has(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        return ~self._is_missing[np.asarray(rows, dtype=np.intp)]

    def matching(self, pattern: str, among: np.ndarray) -> np.ndarray:
        """Which of the documents that are marked in `among` have a text that matches a regular expression."""
        found, rows = np.zeros_like(among), np.flatnonzero(among)
        if not self.has(rows).all():
            raise ValueError(f"This search needs the texts. {self.problem}")
        for places, texts in self._found.parts(rows):
            found[rows[places]] = texts.str.contains(pattern).to_numpy()
        return found

    @cached_property
    def is_counts(self) -> np.ndarray:
        """Which documents came as word counts, and so never had a text."""
        return np.array(list(map(self.state.came_as_counts, range(self.state.n_updates + 1))))[self._updates]

    @cached_property
    def problem(self) -> str | None:
        """Why some texts are missing, and what the user can do about it."""
        if not (is_missing := self._is_missing).any():
            return None
        update, n_missing = int(self._updates[is_missing.argmax()]), int(is_missing.sum())
        call = next((call for call in self._readings if call.update == update), None)
        names = call.inputs if call else [self.state.settings.source] * (update == 0)
        name = (names[0] + f" (with {len(names) - 1:,} more)" * (len(names) > 1)) if names else f"of update {update}"
        if call and not names:
            cause = "The documents were given in Python, not as a file"
        elif not call:
            cause = f"The model does not say where its input {name} is"
        elif len(names) <= sum(any(Path(one).name == path.name for path in self._found.tried) for one in names):
            cause = f"The input {name} has changed since the fit"
        else:
            cause = f"The input {name} has moved, or is not on this machine"
        way = "--input PATH" if uses_flags() else "read_texts(source), or --input PATH on the command line"
        return (
            f"{cause}, so the texts of {n_missing:,} of the {len(is_missing):,} documents are missing. "
            f"Point to the documents that were fitted with {way}."
        )

    def require(self) -> None:
        if self.problem:
            raise ValueError(self.problem)

    def with_source(self, source: Source) -> "Texts":
        """With what one more source holds. It is an error if that is none of the documents."""
        found = _Found(self.state)
        if not found.read(source.documents, self._ways_to_read(source), strict=True):
            name = source.documents if isinstance(source.documents, Path) else "That source"
            raise ValueError(f"{name} has none of the texts that were fitted: it is another input, or has changed.")
        texts = replace(self, sources=[source, *self.sources])
        vars(texts)["_started"] = found
        return texts

    def with_excerpts(self, edited: State) -> State:
        """For the examples of topics that an edit has made. A streamed input is too large to read again for them."""
        rows = np.unique([one.document for own in Findings(edited).examples for one in own if not one.text]).astype(int)
        if self.state.corpus.is_on_disk or not len(rows := rows[self.has(rows) & ~self.is_counts[rows]]):
            return edited
        texts, fingerprints = self.of(rows), self.state.corpus.column("fingerprints")[rows]
        tokens = list(map(str.split, texts)) if self.state.rules.given_as == "lists of tokens" else []
        return with_excerpts(edited, Corpus([Batch(len(rows), texts=texts, tokens=tokens, fingerprints=fingerprints)]))

    def outgrow(self, path: Path) -> bool:
        """Whether an update has brought texts that the copy lacks, and they can all be read."""
        try:
            size = pl.scan_parquet(path, glob=False).select(pl.len()).collect().item()
        except pl.exceptions.PolarsError:
            size = 0
        return size < self.state.corpus.size and not self.problem

    def write(self, path: Path) -> None:
        """A copy, as a Parquet file that is read like any other input."""
        self.require()
        batches = np.array_split(np.arange(size := self.state.corpus.size), -(-size // _AT_ONCE))
        parts = (encoded_rows({"text": self._found.texts(rows)}, ".parquet") for rows in batches)
        write_rows(parts, path, ".parquet", {})

    @cached_property
    def _updates(self) -> np.ndarray:
        batches = self.state.corpus.batches
        return np.repeat([batch.update for batch in batches], [batch.size for batch in batches])

    @cached_property
    def _is_missing(self) -> np.ndarray:
        return self._found.is_missing & ~self.is_counts

    @property
    def _readings(self) -> list[Call]:
        return [call for call in self.state.calls if call.name in ("fit", "update")]

    @cached_property
    def _started(self) -> "_Found":
        return _Found(self.state)

    @cached_property
    def _found(self) -> "_Found":
        found, calls = self._started, self._readings
        paths = [
            *(path for call in calls for path in call.paths),
            *remembered(self.state.key),
            *(Path(os.path.abspath(name)) for call in calls for name in call.inputs),
        ]
        for source in [*self.sources, *map(Source, paths)]:
            if not (found.is_missing & ~self.is_counts).any():
                break
            if not isinstance(path := source.documents, Path) or (path not in found.tried and _can_be_reread(path)):
                found.read(source.documents, self._ways_to_read(source))
        return found

    def _ways_to_read(self, source: Source) -> Iterator[Reading]:
        """As it was first read; or else, as it may have been saved anew, by its column of texts."""
        if source.how:
            yield source.how
        name, ways = source.documents.name if isinstance(source.documents, Path) else None, []
        for call in sorted(self._readings, key=lambda call: name not in [Path(one).name for one in call.inputs]):
            keys = _HOW if call.has("metadata") else (*_HOW, *ROLES, "keep")
            how = Reading(**{key: value for key in keys if (value := call.options.get(key))})
            ways += [(how, call.update > 0)] * ((how, call.update > 0) not in ways)
        for how, is_later in [*ways, (Reading(), True)]:
            yield like_first(source.documents, how, self.state, is_added=False) if is_later else how


class _Found:
    """The texts so far, in `parts`. Each distinct fingerprint has the number of its part, or −1, and its row there."""

    def __init__(self, state: State) -> None:
        self._fingerprints, self._of_documents = np.unique(state.corpus.column("fingerprints"), return_inverse=True)
        self._parts: list[pl.Series | Pickled] = []
        self._places = np.full((len(self._fingerprints), 2), -1)
        self._threads = state.corpus.threads
        self.tried: set[Path] = set()

    @property
    def is_missing(self) -> np.ndarray:
        return self._places[self._of_documents, 0] < 0

    def read(self, documents: Any, ways: Iterator[Reading], strict: bool = False) -> bool:
        """Whether any way of reading gives some of the texts. If `strict`, it is an error that none can be followed."""
        self.tried |= {documents} if isinstance(documents, Path) else set()
        errors, matches = [], []
        for how in ways:
            try:
                with unheard(), read_corpus(documents, how, FIRST, self._threads) as corpus:
                    matches.append(sum(map(self._take, fingerprinted(corpus).batches)) / corpus.size)
            except (ValueError, OSError) as error:
                errors.append(error)
            if matches and matches[-1] > 0.5:
                break
        if strict and not matches:
            raise errors[-1]
        return any(matches)

    def texts(self, rows: np.ndarray) -> list[str]:
        found = np.full(len(rows), "", dtype=object)
        for places, texts in self.parts(rows):
            found[places] = texts.to_list()
        return found.tolist()

    def parts(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, pl.Series]]:
        """For each part that has some of the documents: their places among the `rows`, and their texts."""
        parts, within = self._places[self._of_documents[rows]].T
        for number in np.unique(parts[parts >= 0]):
            part, places = self._parts[number], np.flatnonzero(parts == number)
            yield places, (part.read() if isinstance(part, Pickled) else part).gather(within[places])

    @cached_property
    def _spill(self) -> Spill:
        return Spill()

    def _take(self, batch: Batch) -> int:
        """How many of its texts were fitted."""
        codes = np.searchsorted(self._fingerprints, own := batch.fingerprints).clip(max=len(self._fingerprints) - 1)
        is_fitted = (self._fingerprints[codes] == own) & (not batch.words)
        if len(rows := np.flatnonzero(is_fitted & (self._places[codes, 0] < 0))):
            texts = as_series(batch.texts).gather(rows)
            self._places[codes[rows]] = np.column_stack([np.full(len(rows), len(self._parts)), np.arange(len(rows))])
            self._parts.append(Pickled.of(texts, self._spill, str(len(self._parts))) if batch.spill else texts)
        return int(is_fitted.sum())


def _can_be_reread(path: Path) -> bool:
    """A pipe would be waited on for ever."""
    return os.path.isfile(path) or os.path.isdir(path)
