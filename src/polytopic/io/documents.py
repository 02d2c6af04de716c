"""Documents, with their ids, times and groups, from a file, a data frame, a list of texts or a matrix."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from scipy import sparse

from polytopic._checks.limits import LIMITS
from polytopic._messages.options import option
from polytopic._messages.progress import notes, stage
from polytopic._runtime.forks import refuse_after_fork
from polytopic._runtime.lazy import is_pandas, pd
from polytopic.io.files import Where
from polytopic.io.folder import rows_naming
from polytopic.io.formats import COUNT_FORMATS, format_of, table_blocks
from polytopic.io.header import TEXT_NAMES
from polytopic.io.matrices import checked_counts, read_counts
from polytopic.io.sources import as_column, blocks_in_memory, in_plain_form, is_path, matrix_in, word_list
from polytopic.io.table import BLOCK_ROWS, Table, Tokens, as_cells, concatenated, encodable, joined

ROLES = ("text", "id", "time", "group")


@dataclass(frozen=True)
class Reading:
    """How to read one input. Each of the `ROLES` is a column's name, or the values themselves.

    `keep` names further columns, which are carried along as text. If it `is_final`, no other column is looked for.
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
    is_final: bool = False

    def as_found(self, first: Documents) -> Self:
        """For the rest of an input: by the columns that its `first` documents were read from."""
        found: dict[str, Any] = {**first.names, "keep": list(first.kept), "is_final": True}
        return self if self.is_final else replace(self, **found)

    @property
    def kept(self) -> Sequence[str]:
        return [self.keep] if isinstance(self.keep, str) else self.keep

    @property
    def names_columns(self) -> bool:
        """Whether all that is asked for is in the input's own columns."""
        return self.metadata is None and all(isinstance(getattr(self, role), str | None) for role in ROLES)

    @property
    def names(self) -> dict[str, str]:
        return {role: value for role in ROLES if isinstance(value := getattr(self, role), str)}


@dataclass(frozen=True)
class Documents:
    """`cells` has the values of each role that is filled, and `names` their columns. Without texts there are `counts`
    of `words`. `kept` has the columns to carry along, and `index` is that of the pandas object that was given.
    Documents that came as lists of `tokens` have those as well as texts."""

    source: str
    size: int
    where: Where
    cells: dict[str, Sequence[str]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    counts: sparse.csr_array | None = None
    words: np.ndarray | None = None
    kept: dict[str, list[str]] = field(default_factory=dict)
    index: pd.Index | None = None
    tokens: list[list[str]] | None = None

    @classmethod
    def joined(cls, pieces: Sequence[Self], source: str) -> Self:
        """Texts that were read by the same columns."""
        first, starts = pieces[0], np.cumsum([0, *(piece.size for piece in pieces)])
        cells = {role: concatenated([piece.cells[role] for piece in pieces]) for role in first.cells}
        kept = {name: concatenated([piece.kept[name] for piece in pieces]) for name in first.kept}
        where = partial(_place_among, [piece.where for piece in pieces], starts)
        return cls(source, int(starts[-1]), where, cells, first.names, kept=kept, tokens=_tokens_in(cells["text"]))

    @property
    def n_bytes(self) -> int:
        """About the size of the texts."""
        texts = self.cells["text"]
        return int(texts.str.len_bytes().sum()) if isinstance(texts, pl.Series) else sum(map(len, texts))

    def take(self, rows: np.ndarray) -> Self:
        def taken(columns: Mapping[str, Sequence[str]]) -> dict[str, Any]:
            return {
                name: cells.gather(rows).to_list()
                if isinstance(cells, pl.Series)
                else [cells[n] for n in rows.tolist()]
                for name, cells in columns.items()
            }

        return replace(
            self,
            size=len(rows),
            where=partial(_place_of_taken, self.where, rows),
            cells=taken(self.cells),
            counts=None if self.counts is None else self.counts[rows],
            kept=taken(self.kept),
            index=None if self.index is None else self.index[rows],
            tokens=self.tokens and [self.tokens[row] for row in rows.tolist()],
        )


def as_table(source: Any, reading: Reading, wanted: Sequence[str]) -> Table:
    """Every column. The `wanted` names help to find the header."""
    refuse_after_fork()
    return joined(_blocks(in_plain_form(source), reading, wanted))


def read_documents(
    source: Any,
    reading: Reading,
    usual: dict[str, str],
    usual_words: Sequence[str] = (),
    usual_kept: Sequence[str] = (),
) -> Documents:
    """`usual` and `usual_kept` are a model's column names, which count where the input has them and `reading` names no
    other. `usual_words` are its words, for counts that come without any."""
    refuse_after_fork()
    source = in_plain_form(source)
    given = {role: getattr(reading, role) for role in ROLES if role not in reading.names}
    given = {role: as_column(values, role) for role, values in given.items() if values is not None}
    asked = [*reading.names.values(), *reading.kept]
    inherited = [*(name for role, name in usual.items() if role not in reading.names), *usual_kept]
    wanted = [*asked, *inherited]
    with stage("Reading"):
        counts, words = _counts_of(source, reading, usual_words)
        tables = []
        if counts is None:
            blocks = (
                _blocks(source, reading, asked, inherited) if reading.metadata is None else _blocks(source, reading)
            )
            first = next(blocks)
            if reading.text is None and len(first):
                usual = usual | {"text": _text_column(first, usual.get("text"))}
            tables.append(joined(chain([first], blocks), [*wanted, *usual.values(), "id"]))
        name = tables[0].source if tables else str(source) if is_path(source) else "The matrix"
        size = len(tables[0]) if counts is None else counts.shape[0]
        if size == 0:
            raise ValueError(f"{name} has no documents.")
        if reading.metadata is not None:
            blocks = _blocks(in_plain_form(reading.metadata), Reading(encoding=reading.encoding), wanted or ["id"])
            metadata = joined(blocks, None if tables and tables[0].unit == "file" else [*wanted, "id"])
            tables.insert(0, _lined_up(metadata, tables[0] if tables else None, name, size))

    documents = Documents(name, size, partial(_place, name, "document", range(1, size + 1)), counts=counts, words=words)
    documents = _with_columns(documents, tables, reading, given, usual, usual_kept)
    warn_of_repeated_ids(documents.cells.get("id", ()))
    return replace(documents, index=_index_of({"": source, **given, "metadata": reading.metadata}))


def documents_in_file(path: Path, reading: Reading) -> Iterator[Documents]:
    """A table's documents, a few megabytes at a time."""
    refuse_after_fork()
    asked = [*reading.names.values(), *reading.kept]
    unseen, is_json = set(asked), format_of(path, reading.format, reading.encoding, True) == "jsonl"
    for block in filter(len, _blocks(path, reading, asked)):
        reading = reading if reading.text else replace(reading, text=_text_column(block, None))
        wanted = [*reading.names.values(), *reading.kept]
        table = joined([block], [*wanted, "id"])
        if is_json:  # Some records may lack a key that others have.
            blank = {name: [""] * len(table) for name in wanted if not table.find(name)}
            unseen, last, table = unseen.intersection(blank), table, replace(table, columns={**table.columns, **blank})
        where = partial(_place, table.source, table.unit, table.lines)
        yield (documents := _with_columns(Documents(table.source, len(table), where), [table], reading, {}, {}, ()))
        reading = reading.as_found(documents)
    if is_json and unseen:
        last.require(min(unseen))


def warn_of_repeated_ids(ids: Sequence[str], count: int | None = None) -> None:
    """The `count` of repeats is given where `ids` are only an example of one."""
    if len(set(ids)) < len(ids):
        repeats = pd.Index(ids).duplicated()
        example = ids[int(repeats.argmax())]
        warnings.warn(f"{count or repeats.sum()} ids repeat an earlier one, such as {example[:40]!r}.", stacklevel=3)


def _with_columns(
    documents: Documents,
    tables: list[Table],
    reading: Reading,
    given: dict[str, Any],
    usual: dict[str, str],
    usual_kept: Sequence[str],
) -> Documents:
    """With the values of each role, which are `given` or in one of the `tables`, and with the kept columns."""
    cells: dict[str, Sequence[str]] = {}
    names, name, size, where = {}, documents.source, documents.size, documents.where
    for role in ROLES[documents.counts is not None :]:
        holders = tables[-1:] if role == "text" else tables
        if role in given:
            cells[role] = as_cells(given[role])
            if len(cells[role]) != size:
                raise ValueError(f"{name} has {size} documents, but there are {len(cells[role])} {role}s.")
        elif reading.is_final and role not in reading.names:
            continue
        elif found := _column_for(role, reading.names.get(role), usual.get(role), holders, name):
            table, names[role] = found
            cells[role] = table.columns[names[role]]
            where = partial(_place, table.source, table.unit, table.lines) if role == "time" else where
    tokens = _tokens_in(cells.get("text", []))
    cells = {role: column if role == "text" else list(map(encodable, column)) for role, column in cells.items()}
    carried = [_column_for("keep", None, column, tables, name) for column in usual_kept]
    carried += [_column_for("keep", column, None, tables, name) for column in reading.kept]
    kept = {column: list(map(encodable, table.columns[column])) for table, column in filter(None, carried)}
    if reading.is_final:  # Another file may spell the same columns differently.
        kept = dict(zip(reading.kept, kept.values(), strict=True))
    return replace(documents, where=where, cells=cells, names=names, kept=kept, tokens=tokens)


def _place(source: str, unit: str, numbers: Any, row: int) -> str:
    return f"{source}, {unit} {numbers[row]}"


def _place_among(wheres: list[Where], starts: np.ndarray, row: int) -> str:
    piece = np.searchsorted(starts, row, side="right") - 1
    return wheres[piece](row - starts[piece])


def _place_of_taken(where: Where, rows: np.ndarray, row: int) -> str:
    return where(rows[row])


def _blocks(source: Any, reading: Reading, asked: Sequence[str] = (), usual: Sequence[str] = ()) -> Iterator[Table]:
    if not is_path(source):
        return blocks_in_memory(source)
    kind = format_of(path := Path(source), reading.format, reading.encoding, bool(asked or reading.columns), usual)
    return table_blocks(path, kind, [*asked, *usual], reading.encoding, reading.sheet, reading.columns)


def _counts_of(source: Any, reading: Reading, usual_words: Sequence[str]) -> tuple[Any, np.ndarray | None]:
    """The counts and their words, if the source is a matrix."""
    if is_path(source):
        kind = format_of(path := Path(source), reading.format, reading.encoding, True)
        if kind not in COUNT_FORMATS:
            return None, None
    elif (matrix := matrix_in(source)) is None:
        return None, None
    vocab = reading.vocab if reading.vocab is not None else list(usual_words) or None
    if vocab is None:
        name = source if is_path(source) else "The matrix"
        raise ValueError(f"{name} holds counts, so give their words with {option('vocab')}.")
    words = np.array(word_list(vocab, reading.encoding), dtype=object)
    if is_path(source):
        return read_counts(path, kind, len(words)), words
    if matrix is not source and matrix.shape[1] < len(words):  # Bags of words do not state their width.
        matrix.resize(matrix.shape[0], len(words))
    return checked_counts(matrix, "The matrix", len(words)), words


def _column_for(
    role: str, given: str | None, usual: str | None, tables: list[Table], source: str
) -> tuple[Table, str] | None:
    for name in [given] if given is not None else [*filter(None, [usual]), *(["id"] if role == "id" else [])]:
        for table in tables:
            if found := table.find(name):
                return table, found
    if given is not None:
        if not tables:
            advice = f"For {option(role)}, give {option('metadata')}, a table with a row for each document."
            raise ValueError(f"{source} has no columns. {advice}")
        tables[0].require(given)
    return None


def _text_column(table: Table, usual: str | None) -> str:
    """The model's, or the one named `text`; else the one with by far the most words; else one with a usual name."""
    if found := (usual and table.find(usual)) or table.find("text"):
        return found
    names = islice(table.columns, LIMITS["columns"])
    lengths = {name: sum(len(cell.split()) for cell in table.columns[name][:BLOCK_ROWS]) for name in names}
    *others, best = sorted(lengths, key=lengths.__getitem__) or [""]
    if others and lengths[best] < 2 * lengths[others[-1]]:
        best = next(filter(None, map(table.find, TEXT_NAMES)), "")
    if not best:
        advice = f"Name the column of {table.source} that holds the texts with {option('text')}"
        raise ValueError(f"{advice}: {table.listing()}.")
    if others:
        notes.info(f"The texts are taken from the column {best!r}; {option('text')} names another.")
    return best


def _tokens_in(texts: Sequence[str]) -> list[list[str]] | None:
    """The documents' tokens, if each was given as a list, and not as one of sentences or paragraphs."""
    if isinstance(texts, pl.Series) or not all(isinstance(text, Tokens) or not text for text in texts):
        return None
    tokens = [getattr(text, "items", []) for text in texts]
    sample = list(islice(chain.from_iterable(tokens), 10_000))
    is_short = sample and np.mean([len(item) <= 30 and item.count(" ") < 3 for item in sample]) > 0.8
    return tokens if is_short else None


def _index_of(given: dict[str, Any]) -> pd.Index | None:
    """That of the documents, whose key is empty. Series beside them are matched by position, unlike in pandas."""
    indexes = {role: value.index for role, value in given.items() if is_pandas(value)}
    first = next(iter(indexes.values()), None)
    for role in (role for role, index in indexes.items() if not index.equals(first)):
        warnings.warn(
            f"The indexes differ between the documents and what is given as {option(role)}. "
            "Their rows are matched by position, not by index.",
            stacklevel=3,
        )
    return indexes.get("", indexes.get("text"))


def _lined_up(metadata: Table, files: Table | None, source: str, size: int) -> Table:
    """A row for each document: by file name for a folder, and otherwise in order."""
    if files is None or files.unit != "file":
        if len(metadata) != size:
            raise ValueError(f"{source} has {size} documents, but {metadata.source} has {len(metadata)} rows.")
        ids = [list(table.columns[name]) for table in (metadata, files) if table and (name := table.find("id"))]
        if len(ids) == 2 and ids[0] != ids[1] and set(ids[0]) == set(ids[1]):
            warnings.warn(
                f"{metadata.source} has the ids of {source} in another order. Their rows are matched by position.",
                stacklevel=3,
            )
        return metadata
    best = rows_naming(files.columns["id"], metadata, source)
    columns: dict[str, Sequence[str]] = {name: [cells[row] for row in best] for name, cells in metadata.columns.items()}
    return Table(metadata.source, columns, [metadata.lines[row] for row in best], metadata.unit)
