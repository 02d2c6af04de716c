"""Show that the topics measure what their names say: draw a sample, have it coded, and compare."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from polytopic._runtime.lazy import pd
from polytopic.analysis.browsing.collection import Collection
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.sampling import in_random_order
from polytopic.analysis.validation.codebook import codebook_columns
from polytopic.analysis.validation.codes import distinct_ids
from polytopic.analysis.validation.results import validated
from polytopic.analysis.validation.sheets import read_codes
from polytopic.analysis.validation.store import Coding
from polytopic.io.documents import Reading


class Validating:
    """The methods of `TopicAnalysis` that check its topics against people's codes."""

    _findings: Conclusions
    _saved: dict[Path, Conclusions]
    _collection: Collection

    def sample(self, n: int, seed: int = 0) -> pd.DataFrame:
        """Draw a simple random sample of the documents, for people to code without seeing the model's answer.

        Code it from the top, since any first part of it is a random sample too. A larger sample with the same seed
        starts with the same documents. Documents that are empty or say nothing are never drawn.

        Parameters
        ----------
        n : int
            The number of documents. If there are fewer, all of them are given.
        seed : int, default=0
            The random seed. The workbench uses 0.

        Returns
        -------
        DataFrame
            Each document's `id` and `text`, and an empty `code`.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> found = fit_topics(["apples pears plums", "ships sails ports"] * 5, topics=2)
        >>> found.sample(4).columns.tolist()
        ['id', 'text', 'code']
        """
        for name, value, least in ("The size of a sample", n, 1), ("The seed", seed, 0):
            if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
                raise ValueError(f"{name} is a whole number of at least {least}, not {value!r}.")
        documents, ids = (
            in_random_order(np.flatnonzero(self._findings.has_words), int(seed))[:n],
            distinct_ids(self._findings),
        )
        texts = self._collection.texts.of(documents.tolist())
        if len(documents) < n:
            warnings.warn(f"Only {len(documents):,} documents have words, so the sample is all of them.", stacklevel=2)
        codes = pd.Series([""] * len(texts), dtype=object)  # It takes numbers, names and lists alike.
        return pd.DataFrame({"id": [ids[document] for document in documents], "text": texts, "code": codes})

    def validate(
        self,
        codes: Any = None,
        by: str | None = None,
        *,
        assume_random: bool = False,
        format: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        columns: Sequence[str] = (),
    ) -> pd.DataFrame:
        """Compare the topics with people's codes, and estimate how many of all the documents they would code so.

        The interval holds however poor the model is, and a good model makes it narrower. It is given only for documents
        from `sample`. For others it is NaN, and a warning says why.

        Parameters
        ----------
        codes : Series, dict, DataFrame, path-like or list of path-like, optional
            A series from a document's id to a topic's number or name, or "other". Several codes are a list, or are
            separated by semicolons. A table has the columns `id` and `code`, and perhaps `coder`. Several files are one
            coder's each. By default the codes are those made in the workbench.
        by : str, optional
            "group", "period", "era" (four stretches of time) or a kept column, to get the figures for each value.
        assume_random : bool, default=False
            Whether you drew the documents yourself, as a simple random sample of all of them.
        format, encoding, sheet : str, optional
            How to read a file, as in `fit_topics`.
        columns : sequence of str, default=()
            The column names of a file that has no header.

        Returns
        -------
        DataFrame
            A row for each `topic`, with its `name`, `precision` and `recall`; the `prevalence` that the codes imply,
            with the `low` and `high` ends of its 95% interval; the further codes that it would take `to_halve` that;
            and the coders' `agreement` (Krippendorff's alpha). docs/validation.md lists the other columns.

        Examples
        --------
        >>> from polytopic import fit_topics
        >>> texts = ["apples pears plums", "ships sails ports"] * 50
        >>> found = fit_topics(texts, keywords={"Fruit": ["apples"], "Sea": ["ships"]}, topics=2, phrases=False)
        >>> sample = found.sample(40).set_index("id")
        >>> codes = sample.text.map(lambda text: "Fruit" if "apples" in text else "Sea")
        >>> fruit = found.validate(codes).iloc[0]
        >>> print(fruit.precision, fruit.low < 0.5 < fruit.high)
        1.0 True
        """
        if codes is not None:
            given = read_codes(
                codes, self._findings, Reading(format=format, encoding=encoding, sheet=sheet, columns=columns)
            )
        elif not self._saved or not len((given := Coding([*self._saved][-1], self._findings).codes).documents):
            raise ValueError("No code of this model was made in the workbench. Give the codes, or make some there.")
        found = validated(self._findings, given, by, assume_random)
        if not found.coded:
            raise ValueError("All the coded documents are empty or say nothing, so there is nothing to compare.")
        for note in found.notes:
            warnings.warn(note, stacklevel=2)
        table = pd.DataFrame(found.columns).rename(columns={"set": "set" if by in found.columns else by})
        table.attrs = {name: value for name, value in found._asdict().items() if name != "columns"}
        return table

    def codebook(self) -> pd.DataFrame:
        """Describe each topic, for coders or for a paper's appendix.

        Returns
        -------
        DataFrame
            Each `topic`'s number, its `name`, its `description`, its most telling `words`, excerpts of three
            `examples`, and its `size`, which is its share of the average document.
        """
        return pd.DataFrame(codebook_columns(self._findings))
