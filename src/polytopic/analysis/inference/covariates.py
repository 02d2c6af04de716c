"""The columns that explain the documents' shares: from a user's table, or the analysis's own, to numbers and levels."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from polytopic._messages.options import option
from polytopic._runtime.lazy import pd
from polytopic.analysis.state import InputSettings
from polytopic.analysis.summaries.findings import Findings
from polytopic.io.dates import UNDATED
from polytopic.io.documents import Reading, as_table
from polytopic.io.header import plain_name
from polytopic.io.numbers import read_numbers
from polytopic.io.spellings import note_spellings, spelling_key, usual_spellings
from polytopic.io.table import Table, as_cell, as_cells
from polytopic.io.units import hashed, unit_columns
from polytopic.io.variables import coded_columns, labels


def covariates(
    findings: Findings,
    data: Any,
    names: Sequence[str],
    categorical: Collection[str],
    decimal: str | None,
    reading: Reading,
) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """A row for each document, with numbers or categories under each of the `names`. A gap is missing.

    A column that `data` lacks may be the analysis's time or group, or one that it has kept. The hashes of all the
    columns that may be a unit come too.
    """
    own, columns, units = _own_table(findings, categorical), {}, dict[str, np.ndarray]()
    others = [*names_of(findings.state.settings, "time"), *names_of(findings.state.settings, "group")]
    given = own if data is None else as_table(data, reading, names)
    for table in [own] if data is None else [given, own]:
        found = {name: column for name in names if name not in columns and (column := table.find(name))}
        rows = _rows(findings, table, data) if table is not own else np.arange(len(own))
        units = {name: hashed([*table.columns[name], ""])[rows] for name in unit_columns(table, others)} | units
        typed = getattr(data, "dtypes", {}) if isinstance(data, pd.DataFrame) and table is given else {}
        levels = {str(name): kind.categories for name, kind in typed.items() if isinstance(kind, pd.CategoricalDtype)}
        texts = {*levels, *coded_columns(table), *(found.get(name) for name in categorical)}
        numbers = read_numbers(table, [column for column in found.values() if column not in texts], decimal)
        for name, column in found.items():
            values = numbers[column] if column in numbers else _categories(table, column, levels.get(column))
            columns[name] = pd.Series(values).reindex(rows).array
    if lacking := [name for name in names if name not in columns]:
        if data is not None:
            given.require(lacking[0])
        has = f"It has {own.listing()}" if own.columns else "It has no time, group or kept column"
        raise ValueError(
            f"The analysis has no column {lacking[0]!r}. {has}. Give a table that has it, or fit with {option('keep')}."
        )
    return pd.DataFrame(columns), units


def names_of(settings: InputSettings, role: str) -> set[str]:
    """The plain names that stand for the analysis's "time" or "group", if it has one."""
    has_it = settings.timed if role == "time" else settings.grouped
    return {role, plain_name(settings.columns.get(role, role))} if has_it else set()


def _own_table(findings: Findings, categorical: Collection[str]) -> Table:
    """The time is its period's number, so that an effect is one for each year or month; or as a category, its label."""
    settings, columns = findings.state.settings, dict[str, list[str]]()
    if settings.timed:
        periods = np.unique(findings.periods[findings.periods != UNDATED])
        for name in settings.columns.get("time", "time"), "time":
            as_category = name.casefold() in map(str.casefold, categorical)
            cells = settings.calendar.labels(periods) if as_category else periods.astype(str).tolist()
            columns[name] = pd.Series(cells, periods).reindex(findings.periods, fill_value="").tolist()
    if settings.grouped:
        groups = findings.groups[1][findings.groups[0]].tolist()
        columns |= dict.fromkeys([settings.columns.get("group", "group"), "group"], groups)
    kept = findings.corpus.kept_columns()
    columns = {name: cells for name, cells in columns.items() if name in settings.columns.values() or name not in kept}
    return Table("The analysis", kept | columns, range(1, len(findings.periods) + 1), "document")


def _rows(findings: Findings, table: Table, data: Any) -> np.ndarray:
    """Each document's row of the table, or −1: by id if the table has the documents' ids, and otherwise in order."""
    ids = pd.Index(findings.corpus.column("ids")).str.strip()
    numbered = (ids == np.arange(1, len(ids) + 1).astype(str)).all() and "id" not in findings.state.settings.columns
    column = table.find(findings.state.settings.columns.get("id", "id")) or table.find("id")
    indexed = isinstance(data, pd.DataFrame | pd.Series) and not pd.api.types.is_integer_dtype(data.index)
    theirs = pd.Index(
        table.columns[column] if column else as_cells(data.index) if indexed else [], dtype=str
    ).str.strip()
    if theirs.equals(ids):
        return np.arange(len(ids))
    known = ids.isin(theirs)
    if known.all() if numbered else column or known.any():
        if not known.any():
            raise ValueError(f"{table.source} has none of the documents' ids, such as {ids[0]!r}, in {column!r}.")
        if (repeated := theirs.duplicated() & theirs.isin(ids)).any():
            row = int(repeated.argmax())
            raise ValueError(f"{table.where(row)}: the id {theirs[row]!r} is there twice. Give each document one row.")
        if not known.all():
            warnings.warn(
                f"{table.source} has no row for {(~known).sum()} of {len(ids)} documents, such as {ids[~known][0]!r}.",
                stacklevel=5,
            )
        rows = pd.Series(np.arange(len(theirs)), theirs)
        return rows[~theirs.duplicated()].reindex(ids, fill_value=-1).to_numpy()
    if len(table) != len(ids):
        raise ValueError(
            f"{table.source} has {len(table)} rows for {len(ids)} documents. Give a row for each, in order, or a "
            "column `id` with the documents' ids."
        )
    own = findings.corpus.index()
    index = data.index if isinstance(data, pd.DataFrame | pd.Series) else own
    if not index.equals(own) and index.is_unique and index.isin(own).all():
        warnings.warn(
            "`data` has the documents' index in another order, but its rows are matched by position. If it was "
            "sorted or shuffled after the fit, give `data.loc[found.shares.index]`.",
            stacklevel=5,
        )
    return np.arange(len(ids))


def _categories(table: Table, column: str, order: Any) -> pd.Categorical:
    """In the `order` that the user's frame gave them, or else sorted. The spellings of one label are one level."""
    cells = _plain(table.columns[column])
    note_spellings(names := usual_spellings(Counter(cells)), column)
    levels = sorted(set(names.values()) - {""})
    if order is not None:
        ranks = {key: rank for rank, key in enumerate(dict.fromkeys(map(spelling_key, as_cells(order))))}
        levels.sort(key=lambda level: ranks.get(spelling_key(level), len(ranks)))
    return pd.Categorical([names[cell] or None for cell in cells], levels)


def _plain(cells: Sequence[str]) -> np.ndarray:
    codes, distinct = pd.factorize(np.array(cells, dtype=object))
    return labels(Table("", {"": distinct}, []), "")[codes]


def as_level(value: Any, column: pd.Series) -> Any:
    """The column's own spelling of a category, if it has one."""
    if value is None or column.dtype != "category":
        return value
    return {spelling_key(level): level for level in column.cat.categories}.get(spelling_key(as_cell(value)), value)
