"""One input as a corpus: a single batch in memory or, for large tables in files, many batches on disk."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from polytopic._checks.limits import check_size, streaming
from polytopic._messages.options import option, uses_flags
from polytopic._messages.progress import Advance, notes, stage
from polytopic._messages.remarks import heard, repeat
from polytopic._runtime.spill import Pickled, Spill
from polytopic._runtime.tasks import in_order
from polytopic._runtime.threads import Workers
from polytopic.batches import BATCH_SIZE, Batch, Corpus, picked
from polytopic.io.documents import Reading, documents_in_file, read_documents, warn_of_repeated_ids
from polytopic.io.formats import format_of
from polytopic.io.garbled import mended
from polytopic.io.paths import table_files, text_bytes
from polytopic.io.table import NoRows, as_series


class Room(NamedTuple):
    """Bytes of text: the most that an input may have to stay `in_memory`, and those of a `batch` and a `sample`."""

    in_memory: int
    batch: int
    sample: int


FIRST = Room(250_000_000, 24_000_000, 40_000_000)
LATER = Room(4_000_000, 3_000_000, 6_000_000)  # A model that exists has less to learn from any one view of its input.

_SAMPLE_DOCUMENTS = 200_000
_SHOWN = 100  # Characters of the first text.
_SPILLED = "where", "texts", "tokens", "ids", "times", "groups", "titles", "kept", "units"


@contextmanager
def read_corpus(source: Any, reading: Reading, room: Room, threads: int | None, client: Any = None) -> Iterator[Corpus]:
    """The input, for the length of the block. If that fails, nothing stays on disk; and in any case no text does."""
    paths = table_files(source, reading.format, reading.encoding)
    is_large = sum(map(text_bytes, paths)) > room.in_memory and all(path.is_file() for path in paths)
    if not (is_large and reading.names_columns):
        if client is not None:
            notes.info("The input is fitted on this machine: only large tables in files go to the workers.")
        _show(corpus := Corpus([_in_memory(source, paths, reading)], threads), reading)
        yield corpus
        return
    with Spill() as spill:
        with streaming():
            corpus = _on_disk(_name_of(source, paths), paths, reading, room, spill, Corpus([], threads, client))
        _show(corpus, reading)
        yield corpus
        for path in spill.folder.glob("texts-*"):
            path.unlink()


def sample_of(corpus: Corpus, room: Room) -> Batch:
    """All the documents if they are in memory, and otherwise as many as there is room for, drawn evenly."""
    if not corpus.is_on_disk:
        return corpus.batches[0]
    n_bytes = sum(batch.n_bytes for batch in corpus.batches)
    wanted = min(corpus.size, _SAMPLE_DOCUMENTS, 1 + corpus.size * room.sample // (n_bytes + 1))
    return corpus.take(np.sort(np.random.default_rng(0).choice(corpus.size, wanted, replace=False)))


def with_words(sample: Batch, corpus: Corpus, words: Sequence[str]) -> Batch:
    """The sample, and for each of the `words` that it lacks, a document with that word from each batch."""
    patterns = [r"(?i)\b" + r"[\W_]+".join(map(pl.escape_regex, word.split("_"))) for word in words]
    if not (lacking := [pattern for pattern in patterns if not _holding([pattern], sample).size]):
        return sample
    return Batch.joined([sample, *corpus.map(partial(_holding, lacking), "Looking for your words")], sample.source)


def only(corpus: Corpus, wanted: np.ndarray) -> Corpus:
    """The `wanted` documents of a corpus that is being read. Those on disk stay there."""
    batches = []
    for own, batch in corpus.slices():
        if wanted[own].all():
            batches.append(batch)
        elif wanted[own].any():
            batches.append(_spilled(batch.take(np.flatnonzero(wanted[own])), batch.spill, f"only-{own.start}"))
    return corpus.of(batches)


def id_hashes(batch: Batch) -> np.ndarray:
    """They take less memory than the ids, and may be compared within one run."""
    return as_series(list(batch.ids)).hash().to_numpy()


def _show(corpus: Corpus, reading: Reading) -> None:
    """Say what was read, so that a wrong column or format is plain before the work begins."""
    first = corpus.batches[0]
    source = re.sub("^The (?=data frame$|list of texts$|matrix$)", "the ", first.source)
    said = f"Read {corpus.size:,} document{'s' * (corpus.size > 1)} from {source}."
    if first.words:
        said += f" They are counts of {len(first.words):,} words."
    elif first.origin:
        is_chosen = reading.text is None and first.names["text"] not in ("text", reading.usual.get("text"))
        said += f" The text comes from {first.origin}" + f"; {option('text')} names another" * is_chosen + "."
    notes.info(said + _start(first.texts), extra={"is_early": True})


def _start(texts: Sequence[str]) -> str:
    """`repr` writes out the control characters by which a text could steer a terminal."""
    for place in range(len(texts)):  # A loop over a Polars series would first convert thousands of texts.
        if start := " ".join(mended(texts[place].lstrip()[: 10 * _SHOWN]).split()):
            shown = start[:_SHOWN] + "…" * (len(start) > _SHOWN)
            return f" The first{' that is not empty' * (place > 0)} begins: {shown!r}"
    return ""


def _in_memory(source: Any, paths: list[Path], reading: Reading) -> Batch:
    if len(paths) < 2:
        return read_documents(paths[0] if paths else source, reading)
    if not reading.names_columns:
        raise ValueError("With several files, the ids, times, groups and kept columns must be columns of those files.")
    with stage("Reading"):
        batch = Batch.joined(list(_pieces(paths, reading)), _name_of(source, paths))
    warn_of_repeated_ids(batch.ids)
    return batch


def _name_of(source: Any, paths: list[Path]) -> str:
    if isinstance(source, str | Path):
        return str(source)
    return f"{paths[0]} and {len(paths) - 1:,} more" if len(paths) > 1 else str(paths[0])


def _on_disk(name: str, paths: list[Path], reading: Reading, room: Room, spill: Spill, empty: Corpus) -> Corpus:
    """Each file is read once, by whichever worker takes it, and cut into batches."""
    client, sizes = empty.client, list(map(text_bytes, paths))
    if len(paths) == 1:  # Plain text must not pass for a table once its one column has a name.
        has_columns = bool(reading.asked or reading.columns)
        kind = format_of(paths[0], reading.format, reading.encoding, has_columns, reading.inherited)
        reading = replace(reading, format=kind)
    first, remarks = heard(lambda: next(_pieces(paths, reading)), uses_flags())
    read = partial(heard, partial(_spill_files, reading.as_found(first), room, spill), uses_flags())
    if client is not None:
        paths = [path.absolute() for path in paths]
        _check_shared(client, spill.folder, paths[0], paths[-1])
    starts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // room.batch, prepend=-1))  # Small files share a task.
    tasks = [(number, paths[start:stop]) for number, (start, stop) in enumerate(zip(starts, [*starts[1:], None]))]  # noqa: B905
    batches: list[Batch] = []
    with stage("Reading", sum(sizes)) as advance:
        results = in_order(read, tasks, Workers(), client) if client else (read(task, advance) for task in tasks)
        for (own, said), size in zip(results, np.add.reduceat(sizes, starts), strict=True):
            batches += [batch.changed(source=name) for batch in own]
            remarks += said
            advance(size - (0 if client else sum(batch.n_bytes for batch in own)))
            check_size(sum(batch.size for batch in batches), "documents", name, streamed=True)
    repeat(remarks)
    corpus = empty.of(batches)
    ids = np.concatenate(list(corpus.map(id_hashes, "Checking the ids")))
    if len(repeated := (ordered := np.sort(ids))[1:][ordered[1:] == ordered[:-1]]):
        warn_of_repeated_ids(corpus.take(np.flatnonzero(ids == repeated[0])[:2]).ids, len(repeated))
    return corpus


def _spill_files(
    reading: Reading, room: Room, spill: Spill, task: tuple[int, list[Path]], advance: Advance = lambda _: None
) -> list[Batch]:
    (number, paths), batches = task, list[Batch]()
    with streaming():
        for batch in _filled(_pieces(paths, reading, needed=False), room.batch):
            batches.append(_spilled(batch, spill, f"{number}-{len(batches)}"))
            advance(batch.n_bytes)
    return batches


def _spilled(batch: Batch, spill: Spill | None, key: str) -> Batch:
    if spill is None:
        return batch
    columns = {name: Pickled.of(getattr(batch, name), spill, f"texts-{key}-{name}") for name in _SPILLED}
    return batch.changed(spill=spill, **columns)


def _filled(pieces: Iterable[Batch], full: int) -> Iterator[Batch]:
    """The pieces, joined until they have enough documents or bytes for a batch."""
    held: list[Batch] = []
    n_bytes = 0
    for piece in chain(pieces, [None]):
        if piece is not None:
            held.append(piece)
            texts = piece.texts
            n_bytes += int(texts.str.len_bytes().sum()) if isinstance(texts, pl.Series) else sum(map(len, texts))
        if held and (piece is None or n_bytes >= full or sum(one.size for one in held) >= BATCH_SIZE):
            yield Batch.joined(held, held[0].source).changed(n_bytes=n_bytes)
            held, n_bytes = [], 0


def _pieces(paths: Sequence[Path], reading: Reading, needed: bool = True) -> Iterator[Batch]:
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


def _holding(patterns: list[str], batch: Batch) -> Batch:
    texts = as_series(batch.texts)
    firsts = [place for pattern in patterns for place in texts.str.contains(pattern).arg_true()[:1]]
    return picked(batch, np.unique(np.array(firsts, dtype=np.intp)))
