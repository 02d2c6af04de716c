"""Documents, with their ids, times and groups, from a file, a data frame, a list of texts or a matrix."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, Self

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from polytopic._limits import check_size
from polytopic._progress import notes, stage
from polytopic.corpus.dates import Where
from polytopic.corpus.files import read_word_list
from polytopic.corpus.formats import COUNT_FORMATS, format_of, read_table
from polytopic.corpus.header import TEXT_NAMES
from polytopic.corpus.matrices import checked_counts, read_counts
from polytopic.corpus.table import Table, as_cells

ROLES = ("text", "id", "time", "group")

_SAMPLE = 1000


@dataclass(frozen=True)
class Reading:
    """How to read one input. Each of the `ROLES` is a column's name, or the values themselves.

    `keep` names further columns, which are carried along as text.
    """

    text: Any = None
    id: Any = None
    time: Any = None
    group: Any = None
    vocab: Any = None
    metadata: Any = None
    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    columns: Sequence[str] = ()
    keep: Sequence[str] = ()

    @property
    def names(self) -> dict[str, str]:
        return {role: value for role in ROLES if isinstance(value := getattr(self, role), str)}


@dataclass(frozen=True)
class Documents:
    """`cells` has the values of each role that is filled, and `names` their columns. Without texts there are `counts`
    of `words`. `kept` has the columns to carry along, and `index` is that of the pandas object that was given."""

    source: str
    size: int
    where: Where
    cells: dict[str, Sequence[str]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    counts: sparse.csr_array | None = None
    words: np.ndarray | None = None
    kept: dict[str, list[str]] = field(default_factory=dict)
    index: pd.Index | None = None

    def take(self, rows: np.ndarray) -> Self:
        def taken(columns: Mapping[str, Sequence[str]]) -> dict[str, Any]:
            return {name: [cells[row] for row in rows.tolist()] for name, cells in columns.items()}

        return replace(
            self,
            size=len(rows),
            where=lambda row: self.where(rows[row]),
            cells=taken(self.cells),
            counts=None if self.counts is None else self.counts[rows],
            kept=taken(self.kept),
            index=None if self.index is None else self.index[rows],
        )


def word_list(source: Any, encoding: str | None = None) -> list[str]:
    """From a file with a word on each line, or from the words themselves."""
    source = sorted(source, key=source.__getitem__) if isinstance(source, Mapping) else source  # Words to columns.
    words = read_word_list(Path(source), encoding) if _is_path(source) else as_cells(source)
    check_size(len(words), "words", "The list of words")
    return words


def as_table(source: Any, reading: Reading, wanted: Sequence[str]) -> Table:
    if isinstance(source, Mapping) or (isinstance(source, list) and source and isinstance(source[0], Mapping)):
        source = pd.DataFrame(source)
    if isinstance(source, pd.DataFrame | pl.DataFrame):
        return Table.of_frame(source)
    if not _is_path(source):
        texts = as_cells(source)
        return Table("The list of texts", {"text": texts}, range(1, len(texts) + 1), "number")
    kind = format_of(path := Path(source), reading.format, reading.encoding, bool(wanted or reading.columns))
    return read_table(path, kind, wanted, encoding=reading.encoding, sheet=reading.sheet, columns=reading.columns)


def read_documents(source: Any, reading: Reading, usual: dict[str, str], usual_words: Sequence[str] = ()) -> Documents:
    """`usual` are a model's column names, which count where the input has them and `reading` names no other.
    `usual_words` are its words, for counts that come without any."""
    keep = [reading.keep] if isinstance(reading.keep, str) else reading.keep
    wanted = [*(usual | reading.names).values(), *keep]
    with stage("Reading"):
        counts, words = _counts_of(source, reading, usual_words)
        tables = [] if counts is not None else [as_table(source, reading, wanted if reading.metadata is None else [])]
        name = tables[0].source if tables else str(source) if _is_path(source) else "The matrix"
        size = len(tables[0]) if counts is None else counts.shape[0]
        if size == 0:
            raise ValueError(f"{name} has no documents.")
        if reading.metadata is not None:
            metadata = as_table(reading.metadata, Reading(encoding=reading.encoding), wanted or ["id"])
            tables.insert(0, _lined_up(metadata, tables[0] if tables else None, name, size))

    cells: dict[str, Sequence[str]] = {}
    names, where = {}, lambda row: f"{name}, document {row + 1}"
    for role in ROLES[counts is not None :]:
        given = getattr(reading, role)
        if given is not None and not isinstance(given, str):
            cells[role] = as_cells(given)
            if len(cells[role]) != size:
                raise ValueError(f"{name} has {size} documents, but there are {len(cells[role])} {role}s.")
        elif found := _column_for(role, given, usual.get(role), tables[-1:] if role == "text" else tables, name):
            table, names[role] = found
            column = table.columns[names[role]]
            cells[role], where = column if role == "text" else list(column), table.where if role == "time" else where
    if "id" in cells and (repeats := pd.Index(cells["id"]).duplicated()).any():
        example = cells["id"][int(repeats.argmax())]
        warnings.warn(f"{repeats.sum()} ids repeat an earlier one, such as {example[:40]!r}.", stacklevel=2)
    found_kept = filter(None, (_column_for("keep", column, None, tables, name) for column in keep))
    kept = {column: list(table.columns[column]) for table, column in found_kept}
    index = source.index if isinstance(source, pd.DataFrame | pd.Series) else None
    return Documents(name, size, where, cells, names, counts, words, kept, index)


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _counts_of(source: Any, reading: Reading, usual_words: Sequence[str]) -> tuple[Any, np.ndarray | None]:
    """The counts and their words, if the source is a matrix."""
    if _is_path(source):
        kind = format_of(path := Path(source), reading.format, reading.encoding, True)
        if kind not in COUNT_FORMATS:
            return None, None
    elif not (sparse.issparse(source) or (isinstance(source, np.ndarray) and source.ndim == 2)):
        return None, None
    vocab = reading.vocab if reading.vocab is not None else list(usual_words) or None
    if vocab is None:
        name = source if _is_path(source) else "The matrix"
        raise ValueError(f"{name} holds counts, so give their words with --vocab: one on each line.")
    words = np.array(word_list(vocab, reading.encoding), dtype=object)
    if _is_path(source):
        return read_counts(path, kind, len(words)), words
    return checked_counts(source, "The matrix", len(words)), words


def _column_for(
    role: str, given: str | None, usual: str | None, tables: list[Table], source: str
) -> tuple[Table, str] | None:
    for name in [given] if given is not None else [*filter(None, [usual]), *(["id"] if role == "id" else [])]:
        for table in tables:
            if found := table.find(name):
                return table, found
    if given is not None:
        if not tables:
            raise ValueError(f"{source} has no columns. For --{role}, give --metadata: a table with a row a document.")
        tables[0].require(given)
    return (tables[0], _text_column(tables[0])) if role == "text" else None


def _text_column(table: Table) -> str:
    """The one named `text`; else the one with by far the most words; else one with a usual name."""
    if found := table.find("text"):
        return found
    lengths = {name: sum(len(cell.split()) for cell in cells[:_SAMPLE]) for name, cells in table.columns.items()}
    *others, best = sorted(lengths, key=lengths.__getitem__) or [""]
    if others and lengths[best] < 2 * lengths[others[-1]]:
        best = next(filter(None, map(table.find, TEXT_NAMES)), "")
    if not best:
        raise ValueError(f"Name the column of {table.source} that holds the texts with --text: {table.listing()}.")
    if others:
        notes.info(f"The texts are taken from the column {best!r}; --text names another.")
    return best


def _lined_up(metadata: Table, files: Table | None, source: str, size: int) -> Table:
    """A row for each document: by file name for a folder, and otherwise in order."""
    if files is None or files.unit != "file":
        if len(metadata) != size:
            raise ValueError(f"{source} has {size} documents, but {metadata.source} has {len(metadata)} rows.")
        return metadata
    paths = [PurePosixPath(name) for name in files.columns["id"]]
    spellings = [(str(path), path.name, str(path.with_suffix("")), path.stem) for path in paths]
    matches = []
    for column in metadata.columns.values():
        rows = {cell.strip().replace("\\", "/"): row for row, cell in enumerate(column)}
        matches.append([next((rows[name] for name in names if name in rows), -1) for names in spellings])
    best = min(matches, key=lambda rows: rows.count(-1))
    if -1 in best:
        raise ValueError(
            f"{source} has {size} files, but {metadata.source} names {size - best.count(-1)} of them: "
            f"it lacks {paths[best.index(-1)]}."
        )
    columns: dict[str, Sequence[str]] = {name: [cells[row] for row in best] for name, cells in metadata.columns.items()}
    return Table(metadata.source, columns, [metadata.lines[row] for row in best], metadata.unit)
