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

from polytopic._messages.options import option
from polytopic._messages.progress import stage
from polytopic._runtime.forks import refuse_after_fork
from polytopic._runtime.lazy import is_pandas, pd
from polytopic.batches import Batch
from polytopic.io.folder import rows_naming
from polytopic.io.formats import COUNT_FORMATS, format_of, table_blocks
from polytopic.io.matrices import checked_counts, read_counts
from polytopic.io.sources import as_column, blocks_in_memory, in_plain_form, is_path, matrix_in, word_list
from polytopic.io.table import Table, Tokens, as_cells, encodable, joined
from polytopic.io.text_column import text_column
from polytopic.io.titles import TITLES, titles_in
from polytopic.io.units import MOST_READ, hashed, unit_columns

ROLES = ("text", "id", "time", "group", "cluster")
_UNASKED = "id", *TITLES  # These columns are read wherever they are found.


@dataclass(frozen=True)
class Reading:
    """How to read one input. Each of the `ROLES` is a column's name, or the values themselves.

    `keep` names further columns, which are carried along as text. If it `is_final`, no other column is looked for.
    The `cluster` is hashed, as are any `units` that the input has; and if it `finds_units`, other likely ones too.

    `usual` and `usual_kept` are a model's column names, which count where the input has them and no other is named.
    `usual_words` are the model's words, for counts that come without any.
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
    cluster: Any = None
    units: Sequence[str] = ()
    finds_units: bool = False
    is_final: bool = False
    usual: Mapping[str, str] = field(default_factory=dict)
    usual_kept: Sequence[str] = ()
    usual_words: Sequence[str] = ()

    def as_found(self, first: Batch) -> Self:
        """For the rest of an input: by the columns that its `first` documents were read from."""
        found: dict[str, Any] = {**first.names, "keep": list(first.kept), "units": list(first.units)}
        return self if self.is_final else replace(self, **found, is_final=True, usual={}, usual_kept=())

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

    @property
    def asked(self) -> list[str]:
        """The columns that the input must have."""
        return [*self.names.values(), *self.kept]

    @property
    def inherited(self) -> list[str]:
        """The model's columns, which it may have."""
        return [*(name for role, name in self.usual.items() if role not in self.names), *self.usual_kept]


def as_table(source: Any, reading: Reading, wanted: Sequence[str]) -> Table:
    """Every column. The `wanted` names help to find the header."""
    refuse_after_fork()
    return joined(_blocks(in_plain_form(source), reading, wanted))


def read_documents(source: Any, reading: Reading) -> Batch:
    """One source, whole."""
    refuse_after_fork()
    source = in_plain_form(source)
    given = {role: getattr(reading, role) for role in ROLES if role not in reading.names}
    given = {role: as_column(values, role) for role, values in given.items() if values is not None}
    wanted, tables = [*reading.asked, *reading.inherited], []
    with stage("Reading"):
        batch = _counts_in(source, reading)
        if batch is None:
            hints = (reading.asked, reading.inherited) if reading.metadata is None else ()
            first = next(blocks := _blocks(source, reading, *hints))
            reading = _with_unit_columns(_with_text_column(reading, first), first)
            tables = [joined(chain([first], blocks), [*wanted, *reading.usual.values(), *reading.units, *_UNASKED])]
            batch = Batch(len(tables[0]), source=tables[0].source)
        if batch.size == 0:
            raise ValueError(f"{batch.source} has no documents.")
        if reading.metadata is not None:
            blocks = _blocks(in_plain_form(reading.metadata), Reading(encoding=reading.encoding), wanted or ["id"])
            reading = _with_unit_columns(reading, first := next(blocks))
            names = None if tables and tables[0].unit == "file" else [*wanted, *reading.units, *_UNASKED]
            metadata = joined(chain([first], blocks), names)
            tables.insert(0, _lined_up(metadata, tables[0] if tables else None, batch.source, batch.size))

    batch = batch.changed(where=partial(_place, batch.source, "document", range(1, batch.size + 1)))
    batch = _with_columns(batch, tables, reading, given)
    warn_of_repeated_ids(batch.ids)
    return batch.changed(index=_index_of({"": source, **given, "metadata": reading.metadata}))


def documents_in_file(path: Path, reading: Reading) -> Iterator[Batch]:
    """A table's documents, a few megabytes at a time."""
    refuse_after_fork()
    unseen, is_json = set(reading.asked), format_of(path, reading.format, reading.encoding, True) == "jsonl"
    for block in filter(len, _blocks(path, reading, reading.asked, reading.inherited)):
        reading = _with_unit_columns(_with_text_column(reading, block), block)
        table = joined([block], [*reading.asked, *reading.inherited, *reading.units, *_UNASKED])
        if is_json:  # Some records may lack a key that others have.
            blank = {name: [""] * len(table) for name in reading.asked if not table.find(name)}
            unseen, last, table = unseen.intersection(blank), table, replace(table, columns={**table.columns, **blank})
        batch = Batch(len(table), source=table.source, where=partial(_place, table.source, table.unit, table.lines))
        yield (batch := _with_columns(batch, [table], reading, {}))
        reading = reading.as_found(batch)
    if is_json and unseen:
        last.require(min(unseen))


def warn_of_repeated_ids(ids: Sequence[str] | np.ndarray, count: int | None = None) -> None:
    """The `count` of repeats is given where `ids` are only an example of one."""
    if len(set(ids)) < len(ids):
        repeats = pd.Index(ids).duplicated()
        example = ids[int(repeats.argmax())]
        warnings.warn(f"{count or repeats.sum()} ids repeat an earlier one, such as {example[:40]!r}.", stacklevel=3)


def _with_columns(batch: Batch, tables: list[Table], reading: Reading, given: dict[str, Any]) -> Batch:
    """With the values of each role, which are `given` or in one of the `tables`, and with the kept columns."""
    cells: dict[str, Sequence[str]] = {}
    names, source, where = {}, batch.source, batch.where
    for role in ROLES[len(batch.words) > 0 :]:
        holders = tables[-1:] if role == "text" else tables
        if role in given:
            cells[role] = as_cells(given[role])
            if len(cells[role]) != batch.size:
                raise ValueError(f"{source} has {batch.size} documents, but there are {len(cells[role])} {role}s.")
        elif reading.is_final and role not in reading.names:
            continue
        elif found := _column_for(role, reading.names.get(role), reading.usual.get(role), holders, source):
            table, names[role] = found
            cells[role] = table.columns[names[role]]
            where = partial(_place, table.source, table.unit, table.lines) if role == "time" else where
    carried = {name: _column_for("keep", None, name, tables, source) for name in reading.usual_kept}
    for name in reading.kept:
        if found := _column_for("keep", name, None, tables, source):
            carried[name if reading.is_final else found[1]] = found  # The first file's spelling stands.
    if "cluster" in cells:
        units = {names.setdefault("cluster", "cluster"): hashed(cells.pop("cluster"))}
    else:
        units = {name: _hashes_in(tables, name, batch.size) for name in reading.units}
    texts = cells.pop("text", ())
    return batch.changed(
        where=where,
        names=names,
        origin=_origin(tables[-1], names["text"]) if "text" in names else "",
        texts=texts,
        tokens=_tokens_in(texts),
        titles=titles_in(tables, [*names.values(), *(found[1] for found in carried.values() if found)], batch.size),
        units=units,
        kept={name: list(map(encodable, found[0].columns[found[1]])) for name, found in carried.items() if found},
        **{f"{role}s": list(map(encodable, column)) for role, column in cells.items()},
    )


def _with_text_column(reading: Reading, first: Table) -> Reading:
    """If no column of texts is named, the usual one is that which the `first` rows show."""
    if reading.text is not None or not len(first):
        return reading
    return replace(reading, usual={**reading.usual, "text": text_column(first, reading.usual.get("text"))})


def _with_unit_columns(reading: Reading, first: Table) -> Reading:
    if reading.is_final or not reading.finds_units:
        return reading
    others = [name for role, name in {**reading.usual, **reading.names}.items() if role != "id"]
    group = reading.names.get("group") or reading.usual.get("group")
    return replace(reading, units=[*reading.units, *unit_columns(first, [*others, *reading.units], group, MOST_READ)])


def _hashes_in(tables: list[Table], name: str, size: int) -> np.ndarray:
    found = _column_for("cluster", None, name, tables, "")
    return hashed(found[0].columns[found[1]]) if found else np.zeros(size, np.uint32)


def _place(source: str, unit: str, numbers: Any, row: int) -> str:
    return f"{source}, {unit} {numbers[row]}"


def _blocks(source: Any, reading: Reading, asked: Sequence[str] = (), usual: Sequence[str] = ()) -> Iterator[Table]:
    if not is_path(source):
        return blocks_in_memory(source)
    kind = format_of(path := Path(source), reading.format, reading.encoding, bool(asked or reading.columns), usual)
    return table_blocks(path, kind, [*asked, *usual], reading.encoding, reading.sheet, reading.columns)


def _counts_in(source: Any, reading: Reading) -> Batch | None:
    """The counts and their words, if the source is a matrix."""
    if is_path(source):
        kind = format_of(path := Path(source), reading.format, reading.encoding, True)
        if kind not in COUNT_FORMATS:
            return None
    elif (matrix := matrix_in(source)) is None:
        return None
    name = str(source) if is_path(source) else "The matrix"
    vocab = reading.vocab if reading.vocab is not None else list(reading.usual_words) or None
    if vocab is None:
        raise ValueError(f"{name} holds counts, so give their words with {option('vocab')}.")
    words = word_list(vocab, reading.encoding)
    if is_path(source):
        return Batch.of_counts(read_counts(path, kind, len(words)), source=name, words=words)
    if matrix is not source and matrix.shape[1] < len(words):  # Bags of words do not state their width.
        matrix.resize(matrix.shape[0], len(words))
    return Batch.of_counts(checked_counts(matrix, name, len(words)), source=name, words=words)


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


def _origin(table: Table, column: str) -> str:
    """Where the texts are, in words. A list or a file of lines has no columns to speak of."""
    if column == "text" and (table.origin or table.unit == "file"):
        return table.origin or "each file"
    return "" if column == "text" and len({*table.columns, *table.unread}) == 1 else f"the column {column!r}"


def _tokens_in(texts: Sequence[str]) -> list[list[str]]:
    """The documents' tokens, if each was given as a list, and not as one of sentences or paragraphs."""
    if isinstance(texts, pl.Series) or not all(isinstance(text, Tokens) or not text for text in texts):
        return []
    tokens = [getattr(text, "items", []) for text in texts]
    sample = list(islice(chain.from_iterable(tokens), 10_000))
    is_short = sample and np.mean([len(item) <= 30 and item.count(" ") < 3 for item in sample]) > 0.8
    return tokens if is_short else []


def _index_of(given: dict[str, Any]) -> pd.Index | range:
    """That of the documents, whose key is empty. Series beside them are matched by position, unlike in pandas."""
    indexes = {role: value.index for role, value in given.items() if is_pandas(value)}
    first = next(iter(indexes.values()), None)
    for role in (role for role, index in indexes.items() if not index.equals(first)):
        warnings.warn(
            f"The indexes differ between the documents and what is given as {option(role)}. "
            "Their rows are matched by position, not by index.",
            stacklevel=3,
        )
    return indexes.get("", indexes.get("text", range(0)))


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
