"""Read codes from a series, a frame, or spreadsheets as people save them."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd
from polytopic.analysis.steps.dating import text_hashes
from polytopic.analysis.summaries.findings import Findings
from polytopic.analysis.validation.codes import OTHER, Codes, distinct_ids
from polytopic.io.documents import Reading, as_table
from polytopic.io.spellings import spelling_key
from polytopic.io.table import Table, Tokens, as_cells

_CODE_COLUMN = re.compile(r"codes?(?:[\s_.-]*\(?\d+\)?|[\s_.-]+(?P<coder>.+))?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d{1,3})?")
_NUMBERED = re.compile(r"(?:topic[\s_]*)?(\d+)(?:\.0+|:[^;|]*)?", re.IGNORECASE)
_SEPARATORS = r"[;|\n]", ",", r"(?<=\d)\s+(?=\d)"  # In this order, since a name may hold a comma.
_NO_TOPIC = OTHER, "none"
_GAPS = "", "NA", "#N/A"


def read_codes(source: Any, findings: Findings, reading: Reading) -> Codes:
    """A row without a code has not been read yet. The rows of one document and coder add up."""
    documents, topics_in, coders = _Documents(findings), _CodeReader(findings).topics_in, dict[str, str]()
    marks = defaultdict[tuple[int, str], np.ndarray](lambda: np.zeros(len(findings.numbers)))
    for table, usual_coder in _tables(source, reading):
        own_name = findings.state.settings.columns.get("id", "id")
        ids = table.columns[table.find("id") or table.find(own_name) or table.require("id")]
        names, texts = (_cells(table, name) for name in ("coder", "text"))
        for column, own_coder in _code_columns(table).items():
            for row, cell in enumerate(table.columns[column]):
                try:
                    if (topics := topics_in(cell)) is not None:
                        coder = own_coder or _plain(names[row]) or usual_coder
                        coder = coders.setdefault(spelling_key(coder), coder)
                        marks[documents.find(ids[row], texts[row]), coder][np.isin(findings.numbers, topics)] = 1
                except ValueError as error:
                    raise ValueError(f"{table.where(row)}: {error}") from None
    if not marks:
        raise ValueError(f"No document has a code yet. Give each a topic's number or name, or {OTHER!r}.")
    return Codes.of(marks, len(findings.numbers))


def _tables(source: Any, reading: Reading) -> Iterator[tuple[Table, str]]:
    """Each with the name of its coder, for rows that name none."""
    if isinstance(source, Mapping) and not {"id", "code"} <= set(source):
        source = pd.Series(source, dtype=object)
    if isinstance(source, pd.Series):
        levels = [as_cells(source.index.get_level_values(level)) for level in range(source.index.nlevels)]
        roles = ["coder", "id"] if source.index.names[0] == "coder" else ["id", "coder"]
        cells = as_cells([sorted(code, key=str) if isinstance(code, set | frozenset) else code for code in source])
        yield (
            Table("The codes", dict(zip(roles, levels, strict=False), code=cells), range(1, len(cells) + 1), "row"),
            "",
        )
    elif isinstance(source, list | tuple) and source and all(isinstance(one, str | os.PathLike) for one in source):
        is_distinct = len({Path(one).stem for one in source}) == len(source)
        for one in source:
            yield as_table(one, reading, ["id", "code"]), Path(one).stem if is_distinct else str(one)
    else:
        is_indexed = isinstance(source, pd.DataFrame) and "id" in source.index.names and "id" not in source
        yield as_table(source.reset_index() if is_indexed else source, reading, ["id", "code"]), ""


def _cells(table: Table, name: str) -> list[str]:
    return as_cells(table.columns[column]) if (column := table.find(name)) else [""] * len(table)


def _code_columns(table: Table) -> dict[str, str]:
    """`code` and `code 2` are one coder's, and `code Ann` is Ann's."""
    found = {name: match["coder"] or "" for name in table.columns if (match := _CODE_COLUMN.fullmatch(name.strip()))}
    return found or {table.require("code"): ""}


class _CodeReader:
    """Knows each topic by its number and its name, and by those that it had before an edit."""

    def __init__(self, findings: Findings) -> None:
        edits, named = findings.state.edits.all, defaultdict[str, list[int]](list)
        for number, name in zip(findings.numbers, findings.shown_names, strict=True):
            named[spelling_key(name)].append(number)
        renamed = [(edit.topics[0], edit.name) for edit in edits if edit.kind in ("rename", "keywords")]
        earlier = {
            spelling_key(name): [n] for n, name in [*enumerate(findings.state.topics.keywords), *renamed] if name
        }
        self._names = {name: list[int]() for name in _NO_TOPIC} | earlier | named
        self._numbers = {*findings.numbers, *(number for edit in edits for number in edit.topics)}
        self._successors = findings.successors

    def topics_in(self, cell: str) -> list[int] | None:
        """None if the cell is blank. A topic that was dropped is among them, but no longer among the findings'."""
        codes = [_plain(code) for code in (cell.items if isinstance(cell, Tokens) else [cell])]
        if not (codes := [code for code in codes if code not in _GAPS or spelling_key(code) in self._names]):
            return None
        return [self._successors.get(topic, topic) for code in codes for topic in self._topics_of(code)]

    def _topics_of(self, code: str) -> list[int]:
        if (numbered := _NUMBERED.fullmatch(code)) and int(numbered[1]) in self._numbers:
            return [int(numbered[1])]
        if (named := self._names.get(spelling_key(code))) is not None:
            if len(named) > 1:
                raise ValueError(f"Several topics are named {code!r}. Give a number.")
            return named
        for separator in _SEPARATORS:
            if len(parts := re.split(separator, code)) > 1 and any(parts):
                return [topic for part in map(_plain, parts) if part for topic in self._topics_of(part)]
        raise ValueError(
            f"The code {code[:80]!r} is no topic's number or name, and not {OTHER!r}. Separate several by semicolons."
        )


class _Documents:
    """Finds a document by its id, also after a spreadsheet has taken that for a number or a date."""

    def __init__(self, findings: Findings) -> None:
        self._findings, self._places = findings, {id: place for place, id in enumerate(distinct_ids(findings))}

    def find(self, id: str, text: str) -> int:
        for form in id.strip(), _plain(id):
            if form in self._places:
                return self._places[form]
        found = self._by_number.get(Decimal(form), []) if _NUMBER.fullmatch(form) else []
        if len(found) != 1 and text.strip():
            found = np.flatnonzero(np.isin(self._fingerprints, text_hashes([text, _plain(text)]))).tolist()
        if len(found) != 1:
            raise ValueError(
                f"No document has the id {id!r}. Give the ids of this model's sample. If a spreadsheet has changed "
                "them, copy them in again as text."
            )
        return found[0]

    @cached_property
    def _by_number(self) -> dict[Decimal, list[int]]:
        places = defaultdict(list)
        for id in filter(_NUMBER.fullmatch, self._places):
            places[Decimal(id)].append(self._places[id])
        return places

    @cached_property
    def _fingerprints(self) -> np.ndarray:
        return self._findings.corpus.column("fingerprints")


def _plain(cell: str) -> str:
    """Without the apostrophe that keeps a formula's sign from being run."""
    return re.sub(r"^'(?=\s*[=+\-@])", "", cell.strip()).strip()
