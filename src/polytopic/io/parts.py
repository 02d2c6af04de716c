"""One input's documents in parts: a single one in memory, or for large files many on disk, which workers share."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl

from polytopic._checks.limits import check_size, streaming
from polytopic._messages.options import uses_flags
from polytopic._messages.progress import Advance, notes, stage
from polytopic._messages.remarks import heard, repeat
from polytopic._runtime.spill import Spill
from polytopic._runtime.tasks import in_order
from polytopic._runtime.threads import Workers
from polytopic.io.documents import Documents, Reading, documents_in_file, read_documents, warn_of_repeated_ids
from polytopic.io.formats import format_of
from polytopic.io.paths import table_files, text_bytes
from polytopic.io.table import NoRows, as_series

R = TypeVar("R")

_IN_MEMORY = 250_000_000  # Bytes of text. A larger input goes to disk.
_PART_DOCUMENTS, _PART_BYTES = 20_000, 24_000_000  # A part is full once it has either.
_SAMPLE_BYTES, _SAMPLE_DOCUMENTS = 40_000_000, 200_000


@dataclass(frozen=True)
class Part:
    """Consecutive documents, or the file that holds them; their number; and the bytes of their texts."""

    content: Documents | Path
    size: int
    n_bytes: int = 0

    def read(self) -> Documents:
        """The file is one that this run wrote, in a folder that only its user can open."""
        return pickle.loads(self.content.read_bytes()) if isinstance(self.content, Path) else self.content


@dataclass(frozen=True)
class Parts:
    """The `parts` of the input named `source`. Those in a `spill` are visited by `threads`, or by a Dask `client`."""

    source: str
    parts: list[Part]
    spill: Spill | None = None
    threads: int | None = 1
    client: Any = None

    @classmethod
    def of(cls, documents: Documents) -> "Parts":
        return cls(documents.source, [Part(documents, documents.size)])

    @property
    def starts(self) -> np.ndarray:
        """The number of each part's first document, and then the number of documents."""
        return np.cumsum([0, *(part.size for part in self.parts)])

    def map(self, function: Callable[[Documents, int], R], label: str, places: Iterable[int] | None = None) -> list[R]:
        """`function` of each part's documents and the number of its first; or only of the parts in these `places`."""
        items, found = list(zip(self.parts, self.starts.tolist(), strict=False)), []
        items = items if places is None else [items[place] for place in places]
        with stage(label, len(items)) as advance, Workers(self.threads) as workers:
            for result in in_order(partial(_visit, function), items, workers, self.client):
                found.append(result)
                advance(1)
        return found

    def take(self, rows: np.ndarray) -> Documents:
        """The documents with these numbers, which must rise."""
        if self.spill is None:
            return self.parts[0].read().take(rows)
        places = np.unique(np.searchsorted(self.starts, rows, side="right") - 1)
        return Documents.joined(self.map(partial(_taken, rows), "Picking documents", places), self.source)

    def sample(self) -> Documents:
        """All the documents if they are in memory, and otherwise as many as fit there, drawn evenly from all parts."""
        if self.spill is None:
            return self.parts[0].read()
        size, n_bytes = int(self.starts[-1]), sum(part.n_bytes for part in self.parts)
        wanted = min(size, _SAMPLE_DOCUMENTS, 1 + size * _SAMPLE_BYTES // (n_bytes + 1))
        return self.take(np.sort(np.random.default_rng(0).choice(size, wanted, replace=False)))

    def with_words(self, sample: Documents, words: Sequence[str]) -> Documents:
        """The sample, and for each of the `words` that it lacks, a document with that word from each part."""
        if self.spill is None:
            return sample
        patterns = [r"(?i)\b" + r"[\W_]+".join(map(pl.escape_regex, word.split("_"))) for word in words]
        if not (lacking := [pattern for pattern in patterns if not _holding([pattern], sample, 0).size]):
            return sample
        return Documents.joined([sample, *self.map(partial(_holding, lacking), "Looking for your words")], self.source)


@contextmanager
def read_parts(source: Any, reading: Reading, threads: int | None, client: Any) -> Iterator[Parts]:
    """The input, for the length of the block. If that fails, nothing stays on disk; and in any case no text does."""
    paths = table_files(source, reading.format, reading.encoding)
    is_large = sum(map(text_bytes, paths)) > _IN_MEMORY and all(path.is_file() for path in paths)
    if not (is_large and reading.names_columns):
        if client is not None:
            notes.info("The input is fitted on this machine: only large tables in files go to the workers.")
        if len(paths) > 1:
            yield Parts.of(read_tables(source, paths, reading))
        else:
            yield Parts.of(read_documents(paths[0] if paths else source, reading, {}))
        return
    with Spill() as spill:
        with streaming():
            parts = _spilled(paths, reading, Parts(_name_of(source, paths), [], spill, threads, client))
        yield parts
        for part in parts.parts:
            Path(str(part.content)).unlink(missing_ok=True)


def read_tables(source: Any, paths: list[Path], reading: Reading) -> Documents:
    """The documents of all the files that `source` names, in memory."""
    if not reading.names_columns:
        raise ValueError("With several files, the ids, times, groups and kept columns must be columns of those files.")
    with stage("Reading"):
        documents = Documents.joined(list(_documents(paths, reading)), _name_of(source, paths))
    warn_of_repeated_ids(documents.cells.get("id", ()))
    return documents


def _name_of(source: Any, paths: list[Path]) -> str:
    if isinstance(source, str | Path):
        return str(source)
    return f"{paths[0]} and {len(paths) - 1:,} more" if len(paths) > 1 else str(paths[0])


def _spilled(paths: list[Path], reading: Reading, parts: Parts) -> Parts:
    """Each file is read once, by whichever worker takes it, and cut into parts."""
    spill, client, sizes = parts.spill, parts.client, list(map(text_bytes, paths))
    assert spill is not None
    if len(paths) == 1:  # Plain text must not pass for a table once its one column has a name.
        has_columns = bool(reading.names or reading.kept or reading.columns)
        reading = replace(reading, format=format_of(paths[0], reading.format, reading.encoding, has_columns))
    first, remarks = heard(lambda: next(_documents(paths, reading)), uses_flags())
    read = partial(heard, partial(_spill_files, reading.as_found(first), spill), uses_flags())
    if client is not None:
        paths = [path.absolute() for path in paths]
        _check_shared(client, spill.folder, paths[0], paths[-1])
    starts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // _PART_BYTES, prepend=-1))  # Small files share a task.
    tasks = [(number, paths[start:stop]) for number, (start, stop) in enumerate(zip(starts, [*starts[1:], None]))]  # noqa: B905
    found, hashes = [], []
    with stage("Reading", sum(sizes)) as advance:
        results = in_order(read, tasks, Workers(), client) if client else (read(task, advance) for task in tasks)
        for (own, said), size in zip(results, np.add.reduceat(sizes, starts), strict=True):
            found += [part for part, _ in own]
            hashes += [of_ids for _, of_ids in own]
            remarks += said
            advance(size - (0 if client else sum(part.n_bytes for part, _ in own)))
            check_size(sum(part.size for part in found), "documents", parts.source, streamed=True)
    repeat(remarks)
    parts, ids = replace(parts, parts=found), np.concatenate(hashes)
    hashes.clear()
    if len(repeated := (ordered := np.sort(ids))[1:][ordered[1:] == ordered[:-1]]):
        twins = parts.take(np.flatnonzero(ids == repeated[0])[:2])
        warn_of_repeated_ids(twins.cells["id"], len(repeated))
    return parts


def _spill_files(
    reading: Reading, spill: Spill, task: tuple[int, list[Path]], advance: Advance = lambda _: None
) -> list[tuple[Part, np.ndarray]]:
    """The parts of some files, each with a hash of every id."""
    found: list[tuple[Part, np.ndarray]] = []
    with streaming():
        for documents, n_bytes in _filled(_documents(task[1], reading, needed=False)):
            path = spill.put(pickle.dumps(documents, pickle.HIGHEST_PROTOCOL), f"texts-{task[0]}-{len(found)}")
            hashes = as_series(documents.cells.get("id", [])).hash().to_numpy()
            found.append((Part(path, documents.size, n_bytes), hashes))
            advance(n_bytes)
    return found


def _filled(pieces: Iterable[Documents]) -> Iterator[tuple[Documents, int]]:
    """The pieces, joined until they fill a part; and the bytes of its texts."""
    held: list[Documents] = []
    n_bytes = 0
    for piece in chain(pieces, [None]):
        if piece is not None:
            held.append(piece)
            n_bytes += piece.n_bytes
        if held and (piece is None or n_bytes >= _PART_BYTES or sum(one.size for one in held) >= _PART_DOCUMENTS):
            yield Documents.joined(held, held[0].source), n_bytes
            held, n_bytes = [], 0


def _documents(paths: Sequence[Path], reading: Reading, needed: bool = True) -> Iterator[Documents]:
    """The files, a piece at a time, by the columns that the first is found to have. Some documents may be `needed`."""
    for path in paths:
        try:
            for piece in documents_in_file(path, reading):
                reading, needed = reading.as_found(piece), False
                yield piece
        except NoRows:
            warnings.warn(f"{path} has no rows of data.", stacklevel=2)
    if needed:
        raise ValueError(
            f"{paths[0]} has no rows of data" + ", nor has any of the other files" * (len(paths) > 1) + "."
        )


def _check_shared(client: Any, folder: Path, *inputs: Path) -> None:
    if not client.nthreads():
        with stage("Waiting for a worker to join the cluster"):
            client.wait_for_workers(1)
    for path in (folder, *inputs):
        if not client.submit(Path.exists, path, pure=False).result():
            advice = "Set TMPDIR to a folder that they share." if path is folder else "They need it at the same path."
            raise ValueError(f"The workers cannot see {path}. {advice}")


def _visit(function: Callable[[Documents, int], R], item: tuple[Part, int]) -> R:
    return function(item[0].read(), item[1])


def _taken(rows: np.ndarray, documents: Documents, first: int) -> Documents:
    """Their places go as words, which is less to send than the line numbers of the whole part."""
    taken = documents.take(rows[slice(*np.searchsorted(rows, [first, first + documents.size]))] - first)
    places = list(map(taken.where, range(taken.size))) if "time" in taken.cells else [taken.source] * taken.size
    return replace(taken, where=places.__getitem__)


def _holding(patterns: list[str], documents: Documents, _: int) -> Documents:
    texts = as_series(documents.cells["text"])
    firsts = [row for pattern in patterns for row in texts.str.contains(pattern).arg_true()[:1]]
    return _taken(np.unique(np.array(firsts, dtype=np.intp)), documents, 0)
