"""The one container of documents: a `Corpus` of `Batch`es, in memory or on disk, and the one way to map over it.

The data alone decide the batches and the order of every sum, so that neither the number of threads or workers, nor the
loss of a worker, changes a bit of any result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from itertools import chain
from operator import add
from typing import Any, Self, TypeVar

import numpy as np
from scipy import sparse

from polytopic._messages.progress import stage
from polytopic._runtime.lazy import pd
from polytopic._runtime.spill import OnDisk, Spill
from polytopic._runtime.tasks import in_order
from polytopic._runtime.threads import Workers
from polytopic.geometry.rows import stacked, viewed, with_width
from polytopic.storage.archive import stored_in

R = TypeVar("R")

BATCH_SIZE = 20_000  # Documents.
_MOST_TASKS = 500  # In one sum. Each task sends back a table, so beyond this number each takes several batches.
_BY_DOCUMENT = "texts", "tokens", "ids", "times", "groups", "titles", "vectors", "periods", "fingerprints"
_ONLY_WHILE_READING = "source", "origin", "where", "names", "texts", "n_bytes", "tokens", "words", "vectors"


@dataclass(frozen=True, eq=False)
class Batch:
    """Consecutive documents, as columns. Each step fills in more of them, and a column that is not filled is empty.

    A batch with a `spill` keeps its bulky columns there. Such a column is read from disk each time that it is used.
    """

    size: int  # 0 for a file of counts that nobody has read yet.
    spill: Spill | None = None

    # Reading fills these. A document is a text, a text with its `tokens`, or a row of `counts` of some `words`.
    source: str = ""
    origin: str = ""  # Where in the source its texts are, such as "the column 'Abstract'".
    where: Callable[[int], str] = str  # From a document's place to the words that help a user find it.
    names: dict[str, str] = field(default_factory=dict)  # The input's column for "text", "id", "time" and so on.
    texts: Sequence[str] = ()
    n_bytes: int = 0  # Of the texts, if they are on disk.
    tokens: Sequence[list[str]] = ()
    words: Sequence[str] = ()
    ids: Sequence[str] | np.ndarray = ()
    times: Sequence[str] = ()  # As they were given.
    groups: Sequence[str] | np.ndarray = ()
    titles: Sequence[str] | np.ndarray = ()
    vectors: Sequence[Any] | np.ndarray = ()  # The user's own embeddings.
    kept: dict[str, Any] = field(default_factory=dict)
    units: dict[str, Any] = field(default_factory=dict)  # See `io/units.py`.
    index: pd.Index | range = range(0)

    # Dating fills these.
    periods: np.ndarray = field(default_factory=partial(np.empty, 0, np.int64))
    fingerprints: np.ndarray = field(default_factory=partial(np.empty, 0, np.int64))

    # Counting fills these, with a row for each passage or whole document. `owners` has each row's document, in rising
    # order. A row that `is_copy` of another gets shares, but no fit learns from it.
    counts: sparse.csr_array = field(default_factory=partial(sparse.csr_array, (0, 0)))
    owners: np.ndarray = field(default_factory=partial(np.empty, 0, np.intp))
    is_copy: np.ndarray = field(default_factory=partial(np.empty, 0, bool))
    signatures: np.ndarray = field(default_factory=partial(np.empty, 0, np.uint16))  # For finding later copies.
    rare_words: np.ndarray = field(default_factory=partial(np.empty, 0, object))  # See `text/rare.py`.
    rare_counts: sparse.csr_array = field(default_factory=partial(sparse.csr_array, (0, 0)))
    languages: np.ndarray = field(default_factory=partial(np.empty, 0, np.int8))  # See `text/mixed.py`.
    embeddings: np.ndarray = field(default_factory=partial(np.empty, (0, 0), np.float16))  # Zeros if it says nothing.

    # Measuring fills these. A document without words has NaN for its shares.
    shares: np.ndarray = field(default_factory=partial(np.empty, 0, np.float32))
    has_words: np.ndarray = field(default_factory=partial(np.empty, 0, bool))
    divisions: dict[int, np.ndarray] = field(default_factory=dict)  # See `Edits.divisions`.
    update: int = 0  # 0 for the first input, 1 for the first update, and so on.

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        return value.read() if isinstance(value, OnDisk) else value

    @classmethod
    def of_counts(cls, counts: sparse.csr_array, **columns: Any) -> Self:
        """With a document for each row."""
        size = counts.shape[0]
        return cls(size, counts=counts, owners=np.arange(size), is_copy=np.zeros(size, dtype=bool), **columns)

    @classmethod
    def joined(cls, pieces: Sequence[Self], source: str) -> Self:
        """Documents that were read by the same columns, before they are measured. The index and rare words go."""
        first, starts = pieces[0], np.cumsum([0, *(piece.size for piece in pieces)])
        columns = {name: _joined([getattr(piece, name) for piece in pieces]) for name in _BY_DOCUMENT}
        if len(columns["tokens"]):  # A piece without any has either texts, or nothing but empty documents.
            has_texts = any(any(piece.texts) for piece in pieces if not piece.tokens)
            columns["tokens"] = () if has_texts else _joined([piece.tokens or [[]] * piece.size for piece in pieces])
        return cls(
            int(starts[-1]),
            source=source,
            origin=first.origin,
            where=partial(_place_among, [piece.where for piece in pieces], starts),
            names=first.names,
            words=first.words,
            kept={name: _joined([piece.kept[name] for piece in pieces]) for name in first.kept},
            units={name: _joined([piece.units[name] for piece in pieces]) for name in first.units},
            counts=stacked(piece.counts for piece in pieces),
            owners=np.concatenate([start + piece.owners for start, piece in zip(starts, pieces, strict=False)]),
            is_copy=np.concatenate([piece.is_copy for piece in pieces]),
            **columns,
        )

    def changed(self, **columns: Any) -> Self:
        """Unlike `dataclasses.replace`, this leaves on disk what is there."""
        return type(self)(**vars(self) | columns)

    def storing(self, **columns: Any) -> Self:
        """As `changed`, for bulky columns. They go to the spill, if there is one."""
        return self.changed(**{name: stored_in(self.spill, values) for name, values in columns.items()})

    def without_texts(self) -> Self:
        """With only what an analysis keeps."""
        lasting = {name: value for name, value in vars(self).items() if name not in _ONLY_WHILE_READING}
        return type(self)(**lasting).storing(times=np.array(self.times, dtype=object))

    def in_memory(self) -> Self:
        return type(self)(**{name: getattr(self, name) for name in vars(self) if name != "spill"})

    def take(self, documents: np.ndarray | slice) -> Self:
        """Some documents that are not measured yet, in memory. If they have counts, their places must rise."""
        places = np.arange(self.size)[documents]
        rows = np.flatnonzero(np.isin(self.owners, places))
        is_run = isinstance(documents, slice) and len(rows) > 0
        rare = self.rare_counts[rows] if len(self.rare_words) else self.rare_counts
        is_used = np.bincount(rare.indices, minlength=rare.shape[1]) > 0
        return self.changed(
            size=len(places),
            n_bytes=self.n_bytes * len(places) // self.size,
            units={name: _taken(column, documents) for name, column in self.units.items()},
            **{name: _taken(getattr(self, name), rows) for name in ("signatures", "languages", "embeddings")},
            rare_words=self.rare_words[is_used],
            rare_counts=rare[:, np.flatnonzero(is_used)],
            where=partial(_place_of_taken, self.where, places),
            kept={name: _taken(column, documents) for name, column in self.kept.items()},
            counts=viewed(self.counts, rows[0], rows[-1] + 1) if is_run else self.counts[rows],
            owners=np.searchsorted(places, self.owners[rows]),
            is_copy=self.is_copy[rows],
            **{name: _taken(getattr(self, name), documents) for name in (*_BY_DOCUMENT, "index")},
        )

    def cut(self) -> list[Self]:
        """In batches of the usual size."""
        if self.size <= BATCH_SIZE:
            return [self]
        return [self.take(slice(start, start + BATCH_SIZE)) for start in range(0, self.size, BATCH_SIZE)]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Batches, which `threads` work on; or the workers of a Dask `client`, for as long as that is open."""

    batches: Sequence[Batch]
    threads: int | None = 1
    client: Any = None

    @cached_property
    def starts(self) -> np.ndarray:
        """The number of each batch's first document, and then the number of documents."""
        return np.cumsum([0, *(batch.size for batch in self.batches)])

    @property
    def size(self) -> int:
        return int(self.starts[-1])

    @property
    def is_on_disk(self) -> bool:
        return any(batch.spill for batch in self.batches)

    @property
    def threads_for_a_batch(self) -> int:
        """How many threads a mapped function may use. It is 1, unless the batches are too few to keep all busy."""
        count = 1 if self._open_client else Workers(self.threads).count
        return min(count, -(-2 * count // len(self.batches)))

    def of(self, batches: Iterable[Batch]) -> Self:
        """Other batches, with the same threads and client."""
        return replace(self, batches=list(batches))

    def since(self, first: int) -> Self:
        """The batches from the one that starts with the document of that number."""
        return self.of(self.batches[int(np.searchsorted(self.starts, first)) :])

    def map(self, function: Callable[..., R], label: str, *others: Iterable[Any]) -> Iterator[R]:
        """`function` of each batch, and of its item in each of the `others`. The results keep the batches' order."""
        return self._run(partial(_call, function), zip(self.batches, *others, strict=False), len(self.batches), label)

    def total(self, statistic: Callable[[Batch], R], label: str) -> R:
        """The sum of a `statistic` of each batch."""
        step = -(-len(self.batches) // _MOST_TASKS)
        tasks = [self.batches[first : first + step] for first in range(0, len(self.batches), step)]
        return reduce(add, self._run(partial(_total, statistic), tasks, len(tasks), label))

    def slices(self) -> Iterator[tuple[slice, Batch]]:
        """Each batch, after the numbers of its documents."""
        return zip(map(slice, self.starts, self.starts[1:]), self.batches, strict=True)

    def column(self, name: str) -> np.ndarray:
        """One column of all the batches, in memory."""
        columns = [getattr(batch, name) for batch in self.batches]
        return columns[0] if len(columns) == 1 else np.concatenate(columns)

    def kept_columns(self) -> dict[str, list[str]]:
        kept = [batch.kept for batch in self.batches]
        return {name: [cell for own in kept for cell in own[name]] for name in kept[0]}

    @property
    def unit_names(self) -> list[str]:
        return list(dict.fromkeys(name for batch in self.batches for name in batch.units))

    def index(self) -> pd.Index:
        """That of the frames that were given; or for other input, the documents' places."""
        first, *later = (pd.Index(one.index) if isinstance(one.index, range) else one.index for one in self.batches)
        return first.append(later)

    def cells(self, column: Callable[[Batch], Any], documents: Sequence[int] | np.ndarray) -> np.ndarray:
        """The values in a column of some documents, of which there must be one. Only their batches are read."""
        order = np.argsort(documents, kind="stable")
        found = [column(batch)[places] for batch, places in self._holders(np.asarray(documents)[order])]
        return np.concatenate(found)[np.argsort(order)]

    def counts_of(self, documents: Sequence[int] | np.ndarray, n_words: int) -> sparse.csr_array:
        """The word counts of some documents, of which there must be one, with a row for each."""
        order, found = np.argsort(documents, kind="stable"), []
        for batch, places in self._holders(np.asarray(documents)[order]):
            starts, stops = (np.searchsorted(batch.owners, places, side) for side in ("left", "right"))
            rows, ends = np.concatenate(list(map(np.arange, starts, stops))), np.cumsum([0, *stops - starts])
            adding = sparse.csr_array((np.ones(len(rows)), np.arange(len(rows)), ends), (len(places), len(rows)))
            found.append(adding @ with_width(batch.counts[rows], n_words))
        return stacked(found)[np.argsort(order)]

    def take(self, documents: np.ndarray) -> Batch:
        """The documents with these numbers, which must rise, as one batch in memory."""
        batches, places = zip(*self._holders(documents), strict=True)
        return Batch.joined(list(self.of(batches).map(picked, "Picking documents", places)), batches[0].source)

    def _holders(self, documents: np.ndarray) -> Iterator[tuple[Batch, np.ndarray]]:
        for own, batch in self.slices():
            if len(held := documents[slice(*np.searchsorted(documents, [own.start, own.stop]))]):
                yield batch, held - own.start

    @property
    def _open_client(self) -> Any:
        return self.client if getattr(self.client, "status", "running") == "running" else None

    def _run(self, function: Callable[[Any], R], tasks: Iterable[Any], n_tasks: int, label: str) -> Iterator[R]:
        with stage(label, n_tasks) as advance, Workers(self.threads if n_tasks > 1 else 1) as workers:
            for result in in_order(function, tasks, workers, self._open_client):
                advance(1)
                yield result


def picked(batch: Batch, places: np.ndarray) -> Batch:
    """As `Batch.take`, for a worker to send back: a few places in words are less than all the batch's line numbers."""
    taken = batch.take(places)
    return taken.changed(where=list(map(taken.where, range(taken.size))).__getitem__ if len(taken.times) else str)


def _call(function: Callable[..., R], arguments: tuple[Any, ...]) -> R:
    return function(*arguments)


def _total(statistic: Callable[[Batch], R], batches: Sequence[Batch]) -> R:
    return reduce(add, map(statistic, batches))


def _taken(column: Any, documents: np.ndarray | slice) -> Any:
    if not len(column):
        return column
    if isinstance(documents, np.ndarray) and hasattr(column, "gather"):  # Polars would keep every text in memory.
        return column.gather(documents).to_list()
    if isinstance(documents, slice) or hasattr(column, "dtype"):
        return column[documents]
    return [column[place] for place in documents.tolist()]


def _joined(parts: list[Any]) -> Any:
    """Arrays stay arrays, and long texts stay with Polars, which will count their words. Anything else is a list."""
    if all(isinstance(part, np.ndarray) for part in parts):
        return np.concatenate(parts)
    if all(hasattr(part, "gather") for part in parts):
        return reduce(lambda whole, part: whole.append(part), parts[1:], parts[0].clone())
    return list(chain.from_iterable(parts))


def _place_among(wheres: list[Callable[[int], str]], starts: np.ndarray, document: int) -> str:
    piece = np.searchsorted(starts, document, side="right") - 1
    return wheres[piece](document - starts[piece])


def _place_of_taken(where: Callable[[int], str], places: np.ndarray, document: int) -> str:
    return where(places[document])
