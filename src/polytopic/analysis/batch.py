"""One input's documents with their periods and counts, and the ways between documents and passages."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polytopic.analysis.learning import Lesson
from polytopic.analysis.rules import Rules
from polytopic.analysis.vectorise import Counted
from polytopic.corpus.dates import UNDATED, Calendar, read_periods
from polytopic.corpus.documents import Documents


@dataclass(frozen=True)
class Batch:
    """`periods` has one for each document; `counted` may have several rows for one, or none."""

    documents: Documents
    periods: np.ndarray
    counted: Counted

    @property
    def groups(self) -> np.ndarray:
        return np.array([cell.strip() for cell in self.documents.cells.get("group", ())], dtype=object)

    def ids(self, first: int) -> np.ndarray:
        """Without ids, documents are numbered from 1, and on through later batches."""
        numbers = range(first + 1, first + self.documents.size + 1)
        return np.array(self.documents.cells.get("id") or list(map(str, numbers)), dtype=object)

    def lesson(self, after: int = UNDATED) -> Lesson:
        """The rows that have words, and a period later than `after`."""
        counts, owners = self.counted.counts, self.counted.owners
        rows = np.flatnonzero((np.diff(counts.indptr) > 0) & (self.periods[owners] > after))
        groups = self.groups[owners[rows]] if "group" in self.documents.cells else None
        return Lesson(counts if len(rows) == len(owners) else counts[rows], self.periods[owners[rows]], groups)

    def by_document(self, shares: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each document's shares, averaged over its rows by their lengths; and whether it has any word."""
        owners, size = self.counted.owners, self.documents.size
        totals = np.bincount(owners, lengths, minlength=size)
        if not np.array_equal(owners, np.arange(size)):
            weights = np.divide(lengths, totals[owners], out=np.zeros_like(lengths), where=lengths > 0)
            places = owners, np.arange(len(owners))
            shares = sparse.csr_array((weights.astype(np.float32), places), shape=(size, len(owners))) @ shares
        return shares, totals > 0


def periods_of(documents: Documents, rules: Rules) -> tuple[np.ndarray, Calendar]:
    settings = rules.period, rules.date_order, rules.skip_bad_dates
    periods, calendar = read_periods(documents.cells["time"], documents.where, *settings)
    if (undated := periods == UNDATED).all():
        raise ValueError(f"No document of {documents.source} has a time.")
    if undated.any():
        warnings.warn(
            f"{undated.sum()} of {len(undated)} documents have no date (the first: "
            f"{documents.where(int(undated.argmax()))}). They get shares of the latest topics, and change none.",
            stacklevel=3,
        )
    return periods, calendar


def fill_empty(shares: np.ndarray, has_words: np.ndarray, average: np.ndarray) -> None:
    if not has_words.all():
        shares[~has_words] = average
        warnings.warn(
            f"{(~has_words).sum()} of {len(has_words)} documents are empty, or have only stop words and rare words. "
            "They get the corpus's average shares.",
            stacklevel=3,
        )
