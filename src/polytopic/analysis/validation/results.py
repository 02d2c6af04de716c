"""The table that codes give: how well each topic matches them, and how common they say that it is."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from polytopic._messages.options import option
from polytopic.analysis.inference.cells import totals
from polytopic.analysis.inference.conclusions import Conclusions
from polytopic.analysis.inference.prevalence import Corrected, agreement, predictions, proportion
from polytopic.analysis.inference.sampling import Sample, in_random_order, recognised
from polytopic.analysis.validation.breakdown import sets_by
from polytopic.analysis.validation.codes import OTHER, Codes, distinct_ids
from polytopic.io.table import some

_FROM_CODES = [
    *("precision", "recall", "prevalence", "low", "high", "to_halve", "agreement"),
    *("precision_low", "precision_high", "recall_low", "recall_high", "coded"),
]
_FIGURES = [*_FROM_CODES, "predicted", "sampled", "documents", "share"]
_MANY = 3  # Documents in which a topic leads. If none has its code, the coders may not have known of it.


class Validation(NamedTuple):
    """The table's `columns`, with a column `set` if it is divided; and what is true of all the codes together.

    Of the `coded` documents, some were `sampled` at random, and some were read by several coders and so `compared`.
    """

    columns: dict[str, Any]
    notes: list[str]
    coders: list[str]
    coded: int = 0
    sampled: int = 0
    compared: int = 0
    agreement: float = np.nan

    def content(self) -> dict[str, Any]:
        """As plain values, with None for what is not given."""
        cells = [[_plain(cell) for cell in np.asarray(column, object).tolist()] for column in self.columns.values()]
        rows = [dict(zip(self.columns, row, strict=True)) for row in zip(*cells, strict=True)]
        return {name: _plain(value) for name, value in self._asdict().items() if name != "columns"} | {"rows": rows}


def validated(findings: Conclusions, codes: Codes, by: str | None = None, is_random: bool = False) -> Validation:
    """If the user says that the coded documents are a random sample of all of them, that `is_random` is not checked."""
    (sets, labels), coders = sets_by(findings, by), list(dict.fromkeys(codes.coders))
    if not findings.has_words[codes.documents].any():
        return Validation(_columns(findings, {}, by), list(codes.notes), coders)
    study = _Study(findings, codes, is_random)
    figures = {labels[place]: own for place, own in study.figures(sets, len(labels))}
    return Validation(
        _columns(findings, figures, by),
        [*codes.notes, *study.notes()],
        coders,
        coded=len(np.unique(codes.documents)),
        sampled=int(study.is_coded.sum()) if study.sample else 0,
        compared=int(np.sum(study.readers.max(axis=1) > 1)),
        agreement=agreement(study.given, study.readers)[1],
    )


class _Study:
    """The documents that are `used` are those of the random sample; or all the coded ones, if there is none."""

    def __init__(self, findings: Conclusions, codes: Codes, is_random: bool) -> None:
        self.findings, self.eligible = findings, np.flatnonzero(findings.has_words)
        self.coded = np.intersect1d(codes.documents, self.eligible)
        sizes = list({batch.update: int(own.stop) for own, batch in findings.corpus.slices()}.values())
        self.sample = Sample(self.coded, sizes[-1], 0) if is_random else recognised(self.coded, self.eligible, sizes)
        self.population = self.eligible[self.eligible < (self.sample.among if self.sample else sizes[-1])]
        self.used = np.sort(self.sample.drawn) if self.sample else self.coded
        self.is_coded = np.isin(self.used, self.coded)

        # For each document that is used or coded, and each topic: the coders who gave it, and those who could have.
        self.listed = np.union1d(self.used, codes.documents)
        places, size = np.searchsorted(self.listed, codes.documents), len(self.listed)
        self.given, self.readers = (totals(places, 1.0 * own, size) for own in (codes.marks == 1, codes.marks >= 0))
        with np.errstate(invalid="ignore"):
            self.marks = (self.given / self.readers)[np.searchsorted(self.listed, self.used)]
        self.is_outdated = np.isnan(self.marks[self.is_coded]).any(axis=0)

        shares = np.nan_to_num(findings.corpus.cells(attrgetter("shares"), self.used))
        self.leads = np.eye(shares.shape[1], dtype=bool)[shares.argmax(axis=1)]
        self.corrected = Corrected.of(self.marks, predictions(shares))

    def figures(self, sets: np.ndarray, n_sets: int) -> Iterator[tuple[int, dict[str, Any]]]:
        """For each set that has documents, a value for each topic or one for all."""
        codes = np.full(len(sets), n_sets)
        codes[self.population] = sets[self.population] % (n_sets + 1)
        sizes, sums = np.bincount(codes, minlength=n_sets), np.zeros((2, n_sets + 1, self.leads.shape[1]))
        for part, batch in self.findings.corpus.slices():
            sums += [totals(codes[part], values, n_sets + 1) for values in (batch.shares, predictions(batch.shares))]
        for place in np.flatnonzero(sizes[:n_sets]).tolist():
            size, rows, listed = int(sizes[place]), codes[self.used] == place, codes[self.listed] == place
            share, prediction = sums[:, place] / size
            figures = self._accuracy(rows & self.is_coded) | self._prevalence(rows, size, prediction)
            figures["agreement"] = agreement(self.given[listed], self.readers[listed])[0]
            figures |= {name: np.where(self.is_outdated, np.nan, figures.get(name, np.nan)) for name in _FROM_CODES}
            yield place, figures | {"documents": size, "share": share}

    def _accuracy(self, rows: np.ndarray) -> dict[str, Any]:
        """The model gives a document the topic that leads in it."""
        marks, leads = self.marks[rows], self.leads[rows]
        hits, figures = np.sum(marks * leads, axis=0), {"coded": marks.sum(axis=0), "predicted": leads.sum(axis=0)}
        for name, size in ("precision", figures["predicted"]), ("recall", figures["coded"]):
            figures |= zip([name, f"{name}_low", f"{name}_high"], proportion(hits, size), strict=True)
        return figures

    def _prevalence(self, rows: np.ndarray, size: int, prediction: np.ndarray) -> dict[str, Any]:
        if not self.sample:
            return {"sampled": 0}
        evidence, n_all = self.corrected.evidence(rows, size, prediction), len(self.population)
        # Further codes fall into all the sets, each in proportion to its size.
        more = np.minimum(np.ceil(evidence.codes_to_halve() * n_all / size), n_all - self.is_coded.sum())
        value, low, high = evidence.prevalence()
        return {"prevalence": value, "low": low, "high": high, "to_halve": more, "sampled": evidence.n_coded}

    def notes(self) -> Iterator[str]:
        numbers, counts = np.array(self.findings.numbers).astype(str), self._accuracy(self.is_coded)
        if outdated := some(numbers[self.is_outdated].tolist()):
            yield f"These topics are newer than some codes, and get no figures until those are made again: {outdated}."
        if not self.sample:
            yield (
                "The coded documents are not a random sample, so no prevalence is given, and precision and recall hold "
                f"for them alone. Draw a sample with `sample`, and code it from the top, with {OTHER!r} where no topic "
                f"fits. If you drew them at random yourself, give {option('assume_random', True)}."
            )
            return
        if unused := some(numbers[(counts["predicted"] >= _MANY) & (counts["coded"] == 0)].tolist()):
            yield f"No code names these topics: {unused}. If the coders were not asked about them, ignore their rows."
        if len(skipped := self.sample.drawn[~np.isin(self.sample.drawn, self.coded)]):
            ids = distinct_ids(self.findings)
            yield (
                f"Skipped documents in the sample: {len(skipped):,}. They could be about anything, so the intervals "
                f"are wider until they are coded, with {OTHER!r} where no topic fits. Their ids: "
                f"{some([ids[one] for one in skipped])}."
            )
        if n_others := len(self.listed) - len(self.used):
            yield f"Coded documents outside the random sample: {n_others:,}. They count only for the coders' agreement."
        if n_later := len(self.eligible) - len(self.population):
            order = in_random_order(self.eligible, self.sample.seed)
            size = np.flatnonzero(order < self.sample.among)[len(self.used) - 1] + 1
            yield (
                f"The sample was drawn before {n_later:,} documents were added, so the figures are for the earlier "
                f"{len(self.population):,} alone. To cover all, draw a sample of {size:,} with the seed "
                f"{self.sample.seed}, and code the {np.sum(~np.isin(order[:size], self.coded)):,} that have no code."
            )


def _columns(findings: Conclusions, figures: dict[str, dict[str, Any]], by: str | None) -> dict[str, Any]:
    """A row for each topic and, within it, for each set that has `figures`."""
    n_topics = len(findings.numbers)
    columns = {
        "topic": np.repeat(findings.numbers, len(figures)),
        "name": [name for name in findings.shown_names for _ in figures],
        **({} if by is None else {"set": list(figures) * n_topics}),
    }
    return columns | {
        name: np.transpose([np.broadcast_to(own[name], n_topics) for own in figures.values()]).ravel()
        for name in _FIGURES
    }


def _plain(value: Any) -> Any:
    return None if isinstance(value, float) and np.isnan(value) else value
