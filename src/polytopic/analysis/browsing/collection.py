"""What is known of the documents apart from their topics. It is slow to prepare, and so outlasts any edit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from polytopic.analysis.browsing.search import WordIndex
from polytopic.analysis.browsing.texts import Texts
from polytopic.analysis.summaries.findings import Findings
from polytopic.io.dates import UNDATED
from polytopic.io.table import as_cells, as_series, encodable
from polytopic.text.boilerplate import windows_in
from polytopic.text.pipeline import Pipeline

_MOST_CHOICES = 100  # A column with more values is filtered by typing.


class _Column(NamedTuple):
    """Its distinct `values`, in order, and each document's place among them."""

    values: pl.Series
    codes: np.ndarray

    @classmethod
    def of(cls, cells: Sequence[str]) -> "_Column":
        column = as_series(cells)
        return cls(column.unique().sort(), column.rank("dense").to_numpy().astype(np.intp) - 1)


@dataclass(frozen=True, eq=False)
class Collection:
    texts: Texts

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.texts.state)

    @cached_property
    def findings(self) -> Findings:
        """For the documents' periods and groups. Its topics may have been edited since."""
        return Findings(self.texts.state)

    @cached_property
    def pipeline(self) -> Pipeline:
        """For passages, which may hold only a part of some boilerplate."""
        whole = self.texts.state.rules.pipeline
        return replace(whole, boilerplate=windows_in(whole.boilerplate))

    @cached_property
    def ids(self) -> np.ndarray:
        return self.texts.state.corpus.column("ids")

    @cached_property
    def columns(self) -> dict[str, _Column]:
        return {name: _Column.of(cells) for name, cells in self.texts.state.corpus.kept_columns().items()}

    def filters(self) -> list[dict[str, Any]]:
        """Each kept column, with its values and their numbers of documents unless they are too many."""

        def choices(values: pl.Series, codes: np.ndarray) -> list[dict[str, Any]] | None:
            if len(values) > _MOST_CHOICES:
                return None
            return [{"value": one, "documents": int(n)} for one, n in zip(values, np.bincount(codes), strict=True)]

        return [{"name": name, "values": choices(*column)} for name, column in self.columns.items()]

    def passing(self, filters: Mapping[str, Any]) -> np.ndarray:
        """Which documents have, in each kept column, one of a list of values, or else some text in any case."""
        found = np.ones(len(self.ids), dtype=bool)
        for name, wanted in filters.items():
            if name not in self.columns:
                raise ValueError(f"No kept column is named {name!r}.")
            values, codes = self.columns[name]
            if isinstance(wanted, list | tuple):
                passes = values.is_in(list(map(encodable, as_cells(wanted))))
            else:
                passes = values.str.contains("(?i)" + pl.escape_regex(encodable(str(wanted))))
            found &= passes.to_numpy()[codes]
        return found

    def headings(self, rows: np.ndarray) -> list[dict[str, Any]]:
        """What says which document each is."""
        settings, periods = self.texts.state.settings, self.findings.periods[rows]
        dates, groups = np.full((2, len(rows)), "", dtype=object)
        if settings.timed:
            dates[periods != UNDATED] = settings.calendar.labels(periods[periods != UNDATED])
        if settings.grouped:
            groups = self.findings.groups[1][self.findings.groups[0][rows]]
        columns = rows.tolist(), self.ids[rows], self.findings.titles(rows), dates, groups
        return [
            dict(zip(("row", "id", "title", "period", "group"), one, strict=True)) for one in zip(*columns, strict=True)
        ]

    def fields(self, row: int) -> list[list[str]]:
        """A document's id, time, group and kept columns, under the input's own names."""
        state, (heading,) = self.texts.state, self.headings(np.array([row]))
        (time,) = state.corpus.cells(lambda one: one.times if len(one.times) else np.full(one.size, ""), [row]).tolist()
        roles = {"id": heading["id"], "time": time or heading["period"], "group": heading["group"]}
        own = {state.settings.columns.get(role, role): cell for role, cell in roles.items()}
        kept = {name: values[int(codes[row])] for name, (values, codes) in self.columns.items()}
        return [[name, cell] for name, cell in (own | kept).items() if cell]
