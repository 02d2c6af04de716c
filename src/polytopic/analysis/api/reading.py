"""What a user does to read the documents behind a topic."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._messages.options import option
from polytopic._runtime.lazy import is_pandas, pd
from polytopic.analysis.browsing.browser import Browser
from polytopic.analysis.browsing.collection import Collection
from polytopic.analysis.browsing.texts import Source, Texts
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.state import State
from polytopic.analysis.steps.recording import paths_in
from polytopic.io.dates import UNDATED, read_periods
from polytopic.io.documents import Reading
from polytopic.io.table import as_cell
from polytopic.storage.whereabouts import remember


class Browsing:
    """The methods of `TopicAnalysis` that list its documents and find their texts."""

    _findings: Conclusions
    _collection: Collection

    def documents_about(self, topic: Any, period: Any = None, group: Any = None) -> pd.DataFrame:
        """List the documents, from the one with the largest share of a topic.

        Parameters
        ----------
        topic : int or str
            The number or name of the topic.
        period : int, str, date or pandas.Period, optional
            Only the documents of this period, given as in `shares_over_time` or by a time within it.
        group : str, optional
            Only the documents of this group.

        Returns
        -------
        DataFrame
            Each document's `id`, its `share` of the topic, and the kept columns. The index is its row in `documents`.
            Documents without shares are left out, so the mean share is that of the period or group.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, time=[2020, 2021] * 5, topics=2)
        >>> found.documents_about(0, period=2021).id.tolist()
        ['2', '4', '6', '8', '10']
        """
        findings, browser = self._findings, self._browser
        if period is not None and not (findings.state.settings.timed or findings.state.n_updates):
            raise ValueError(f"The documents have no times: fit them with {option('time')}.")
        shares = browser.shares([findings.numbers.index(findings.successor_of(topic))])
        period, group = None if period is None else self._period(period), None if group is None else as_cell(group)
        rows = np.flatnonzero(browser.chosen(period, period, group and group.strip()) & ~np.isnan(shares))
        rows = rows[np.argsort(-shares[rows], kind="stable")]
        columns = {"id": self._collection.ids[rows], "share": shares[rows]}
        for name, (values, codes) in self._collection.columns.items():
            columns[f"{name}_2" if name in columns else name] = values.to_numpy()[codes[rows]]
        return pd.DataFrame(columns, index=rows)

    def read_texts(
        self,
        source: Any,
        *,
        text: Any = None,
        format: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        columns: Sequence[str] = (),
    ) -> None:
        """Point to the documents that were fitted, if their file has moved or they were given in Python.

        `sample` and `serve` need the texts, which a model does not keep. Each text is checked against the fingerprint
        of the one fitted, so their order does not matter. This machine remembers a path for the next time.

        Parameters
        ----------
        source : sequence of str, DataFrame or path-like
            The documents, as in `fit_topics`. After updates, give a list of paths, or call this for each input.
        text : str or sequence, optional
            The column of texts, if it is not the one that was fitted.
        format, encoding, sheet : str, optional
            How to read a file, if it differs from the first time.
        columns : sequence of str, default=()
            The column names of a table that has no header.

        Raises
        ------
        ValueError
            If the source cannot be read, or has none of the texts that were fitted.
        """
        is_told = text is not None or format or encoding or sheet or columns
        how = Reading(text, format=format, encoding=encoding, sheet=sheet, columns=columns) if is_told else None
        are_paths = isinstance(source, list | tuple) and source and all(isinstance(one, os.PathLike) for one in source)
        given = [source] if isinstance(source, os.PathLike) else source if are_paths else paths_in(source, {})
        paths, texts = [Path(os.path.abspath(one)) for one in given], self._texts
        for documents in paths or [repeatable(source)]:
            texts = texts.with_source(Source(documents, how))
        self._collection = Collection(texts)
        remember(self._findings.state.key, paths)

    @property
    def _texts(self) -> Texts:
        return self._collection.texts

    @property
    def _browser(self) -> Browser:
        browser = vars(self).get("_last_browser")
        if not (browser and browser.findings is self._findings and browser.collection is self._collection):
            browser = vars(self)["_last_browser"] = Browser(self._findings, self._collection)
        return browser

    def _period(self, time: Any) -> int:
        """The number of the period that holds a time, or that has it as its label."""
        settings, cell = self._findings.state.settings, as_cell(getattr(time, "start_time", time))
        cell = cell.removesuffix("s") if settings.period == "decade" else cell
        (period,), _ = read_periods([cell], lambda _: "The time", settings.period or "year", settings.date_order, False)
        if period == UNDATED:
            raise ValueError(f"{time!r} is no time.")
        return int(period)


def repeatable(source: Any) -> Any:
    """A generator can be read only once."""
    return list(source) if isinstance(source, Iterator) else source


def held(state: State, source: Any, how: Reading) -> list[Source]:
    """The state's last input, if it has texts that no file has."""
    if (state.calls[-1].paths and isinstance(how.text, str | None)) or state.came_as_counts(state.n_updates):
        return []
    usual = {"text": state.settings.columns.get("text", "text")}
    return [Source(_as_it_is(source), Reading(_as_it_is(how.text), usual=usual))]


def _as_it_is(values: Any) -> Any:
    """A copy shares the texts, and yet no later change shows in it."""
    return copy.copy(values) if isinstance(values, list | dict | np.ndarray) or is_pandas(values) else values
