"""What the workbench's page asks for, as plain values. `report/scripts/sources/types.d.ts` describes them."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from polytopic.analysis.api.live import LiveAnalysis
from polytopic.analysis.api.topics import TopicAnalysis, browser_of, findings_of, texts_of
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.output.editing import described_steps
from polytopic.analysis.output.page import page_content
from polytopic.analysis.validation.codebook import codebook_columns
from polytopic.analysis.validation.results import validated
from polytopic.analysis.validation.store import Coding
from polytopic.io.export import encoded_rows
from polytopic.report.page import filled

_REFITTED = "The topics have been fitted anew since this page was loaded. Reload it."
_NO_FOLDER = "Codes are kept in the analysis's folder. Save the analysis, and then serve it again."


class Requests:
    """Each answer takes the analysis as it is at that moment, so it shows what other tabs and commands have done."""

    def __init__(self, found: TopicAnalysis, folder: Path | None) -> None:
        self._live, self._folder = LiveAnalysis(found, folder), folder
        self._drawing = Lock()
        self._drawn: tuple[Conclusions, dict[str, Any]] | None = None
        browser_of(found).prepare()
        self._content(found)

    @property
    def answers(self) -> dict[str, Callable[..., Any]]:
        reading = self.documents, self.document, self.filters, self.codebook
        coding = self.coders, self.sample, self.code, self.validation, self.table
        return {"page": self.page, "edit": self.edit} | {one.__name__: one for one in (*reading, *coding)}

    def close(self) -> None:
        self._live.close()

    def html(self, nonce: str) -> bytes:
        return filled("topics.html", self._page(), nonce)

    def page(self, *, key: str, version: str) -> dict[str, Any]:
        """None in place of the page that the tab has already."""
        return {"page": None if self._live.version == version else self._page()}

    # Reading.

    def documents(
        self,
        *,
        key: str,
        topics: Sequence[int] = (),
        first: int | None = None,
        step: int = 1,
        group: str | None = None,
        words: str = "",
        exactly: Sequence[tuple[str, str]] = (),
        containing: Sequence[tuple[str, str]] = (),
        offset: int = 0,
        limit: int = 20,
    ) -> dict[str, Any]:
        found = self._current(key)
        listed = browser_of(found).listed(
            topic=list(topics) or None,
            first=first,
            last=None if first is None else first + step - 1,
            group=None if group is None else self._group_labelled(found, group),
            words=words,
            filters={name: [value] for name, value in exactly} | dict(containing),
            offset=offset,
            limit=limit,
        )
        return listed | {"problem": texts_of(found).problem}

    def document(self, *, key: str, row: int) -> dict[str, Any]:
        return browser_of(self._current(key)).document(row)

    def filters(self, *, key: str) -> list[dict[str, Any]]:
        return browser_of(self._current(key)).filters()

    # Editing.

    def edit(
        self,
        *,
        key: str,
        version: str,
        undo: bool = False,
        names: Mapping[str, str | None] | None = None,
        descriptions: Mapping[str, str | None] | None = None,
        merges: Sequence[Sequence[int]] = (),
        splits: Mapping[str, int] | None = None,
        keywords: Sequence[tuple[int | str, list[str]]] = (),
        drops: Sequence[int] = (),
    ) -> dict[str, Any]:
        """An edit is added to whatever the model has by now. An undo is refused unless the tab has seen all of that."""
        said: list[str] = []

        def change(found: TopicAnalysis) -> None:
            _require_key(found, key)
            with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
                if undo:
                    found.undo()
                else:
                    texts = {"names": _by_number(names), "descriptions": _by_number(descriptions)}
                    found.edit(**texts, merges=merges, splits=_by_number(splits), keywords=dict(keywords), drops=drops)
            said.extend(str(one.message) for one in caught if one.category is UserWarning)

        self._live.change(change, expected=version if undo else None)
        return {"page": self._page(), "warnings": said}

    # Coding, and its results.

    def coders(self, *, key: str) -> list[str]:
        return self._coding(self._current(key)).coders

    def sample(self, *, key: str, coder: str, size: int, place: int = -1) -> dict[str, Any]:
        """The document at a `place` of the sample, or the first that is not coded if that comes earlier.

        The answer has the text alone, since a coder must not see a document's shares, date or group.
        """
        coding = self._coding(found := self._current(key))
        texts_of(found).require()
        rows, codes = coding.sample(size), coding.codes_of(coder)
        uncoded = next((at for at, row in enumerate(rows) if row not in codes), len(rows))
        place, document = place if 0 <= place < uncoded else uncoded, None
        if place < len(rows):
            (text,) = texts_of(found).of([row := rows[place]])
            given = coding.codes_of(coder, outdated=True).get(row)
            is_outdated = given is not None and row not in codes
            document = {"place": place, "row": row, "text": text, "codes": given, "isOutdated": is_outdated}
        return {"size": len(rows), "coded": sum(row in codes for row in rows), "document": document}

    def code(self, *, key: str, coder: str, row: int, codes: list[int] | None, offered: list[int]) -> None:
        if findings_of(found := self._current(key)).numbers != offered:
            raise ValueError("The topics have just been changed elsewhere. Give the code again.")
        self._coding(found).record(row, coder, codes)

    def validation(self, *, key: str, by: str | None = None) -> dict[str, Any]:
        found = self._current(key)
        if self._folder is None:
            return {"rows": [], "notes": [_NO_FOLDER], "coded": 0, "coders": [], "compared": 0, "agreement": None}
        return validated(findings_of(found), self._coding(found).codes, by).content()

    def codebook(self, *, key: str) -> list[dict[str, Any]]:
        columns = codebook_columns(findings_of(self._current(key)))
        cells = [column.tolist() if hasattr(column, "tolist") else column for column in columns.values()]
        return [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)]

    def table(self, *, key: str, name: str, by: str | None = None) -> str:
        """A CSV file, as the commands write it."""
        findings = findings_of(found := self._current(key))
        tables: dict[str, Callable[[], Any]] = {
            "codebook": partial(codebook_columns, findings),
            "codes": lambda: self._coding(found).columns(),
            "validation": lambda: validated(findings, self._coding(found).codes, by).columns,
        }
        if name not in tables:
            raise ValueError(f"There is no table {name!r}.")
        return encoded_rows(tables[name](), ".csv").decode()

    def _current(self, key: str) -> TopicAnalysis:
        _require_key(found := self._live.current(), key)
        return found

    def _page(self) -> dict[str, Any]:
        # In this order, the version is never newer than the analysis, and a tab cannot miss a change.
        version, found = self._live.version, self._live.current()
        findings, content = findings_of(found), self._content(found)
        live = {
            "version": version,
            "folder": self._folder and str(self._folder),
            "steps": described_steps(findings),
            "size": findings.corpus.size,
            "kept": findings.state.settings.kept,
        }
        return content | {"data": content["data"] | {"live": live}}

    def _content(self, found: TopicAnalysis) -> dict[str, Any]:
        with self._drawing:
            if self._drawn is None or self._drawn[0] is not findings_of(found):
                self._drawn = findings_of(found), page_content(findings_of(found))
            return self._drawn[1]

    def _group_labelled(self, found: TopicAnalysis, label: str) -> str:
        groups = self._content(found)["data"]["groups"]
        if not groups or label not in groups["labels"]:
            raise ValueError(f"No document is of the group {label!r}.")
        return str(findings_of(found).ranked_groups[1][groups["labels"].index(label)])

    def _coding(self, found: TopicAnalysis) -> Coding:
        if self._folder is None:
            raise ValueError(_NO_FOLDER)
        return Coding(self._folder, findings_of(found))


def _require_key(found: TopicAnalysis, key: str) -> None:
    if findings_of(found).state.key != key:
        raise ValueError(_REFITTED)


def _by_number(values: Mapping[str, Any] | None) -> dict[int, Any]:
    """JSON's keys are text, which could be taken for a topic's name."""
    return {int(topic): value for topic, value in (values or {}).items()}
