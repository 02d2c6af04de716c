"""Check the counts, times and groups that SDM, DM and SDDM are given against the words and periods that they have."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from polytopic._checks.sources import as_sources, refuse_sources
from polytopic.geometry.rows import with_width
from polytopic.io.periods import period_index
from polytopic.matching.history import Record
from polytopic.matching.labels import as_column, period_numbers
from polytopic.matching.shards import Shards
from polytopic.matching.vocabulary import aligned_counts


class InputMixin:
    """`_uses` says which of "times" and "groups" the estimator needs."""

    _uses: ClassVar[frozenset[str]]
    feature_names_in_: np.ndarray
    n_features_in_: int
    period_: str | None
    history_: list[Record]

    @property
    def _first_period(self) -> int:
        return self.history_[0]["period"]

    def _shards(self, X: Any, times: Any, groups: Any) -> Shards:
        documents: Any = as_sources(X)
        size, unit = (len(documents), "files") if documents else (0, "documents")
        if not documents:
            documents = self._take_vocabulary(X)
            size = documents.shape[0]
        columns: dict[str, Any] = {}
        for name, values in (("times", times), ("groups", groups)):
            if values is None and name in self._uses:
                raise ValueError(f"{type(self).__name__} needs {name}=…, one for each of the {size} {unit}.")
            columns[name] = None if values is None else as_column(values, name, size, unit)
        periods = np.zeros(size, dtype=np.int64)
        if "times" in self._uses:
            periods, self.period_ = period_numbers(columns["times"], self.period_)
        if self.history_ and periods.min() <= self.history_[-1]["period"]:
            first, last = period_index([periods.min(), self.history_[-1]["period"]], self.period_)
            raise ValueError(
                f"The model has reached {last}, so it cannot add {first}: a period is final once added. For dates, "
                'shorter periods are set with period="month" or the like.'
            )
        return Shards(documents, periods, columns["groups"] if "groups" in self._uses else None)

    def _take_vocabulary(self, X: Any) -> Any:
        counts, words = aligned_counts(X, getattr(self, "feature_names_in_", None))
        if words is not None and len(words) >= self.n_features_in_:
            self.feature_names_in_ = words
        return counts

    def _check_width(self, n_words: int) -> None:
        if n_words < self.n_features_in_:
            raise ValueError(self._explain_width(n_words) + " New words go after the old columns.")
        if n_words > len(getattr(self, "feature_names_in_", range(n_words))):
            raise ValueError(self._explain_width(n_words) + " Its words have names, so new ones must come in a frame.")

    def _explain_width(self, n_words: int) -> str:
        return (
            f"X has {n_words} features, but {type(self).__name__} is expecting {self.n_features_in_} features as input."
        )

    def _in_own_words(self, X: Any) -> sparse.csr_array:
        """Counts with the model's columns, from a frame that names its words or a matrix as wide as an earlier one."""
        refuse_sources(X)
        counts, words = aligned_counts(X, getattr(self, "feature_names_in_", None))
        widths = {record["n_words"] for record in self.history_}
        if (words is None or not hasattr(self, "feature_names_in_")) and counts.shape[1] not in widths:
            raise ValueError(self._explain_width(counts.shape[1]))
        return with_width(counts, self.n_features_in_)

    def _rows_by_period(self, times: Any, empty: np.ndarray) -> list[tuple[np.ndarray, int | None]]:
        """The rows of each period, or all of them with None. Only an `empty` document may precede the first period."""
        if times is None or "times" not in self._uses:
            return [(np.arange(len(empty)), None)]
        periods, _ = period_numbers(as_column(times, "times", len(empty)), self.period_)
        if (early := (periods < self._first_period) & ~empty).any():
            asked, first = period_index([periods[early].min(), self._first_period], self.period_)
            raise ValueError(f"The model has no topics for {asked}: its first period is {first}.")
        periods = np.clip(periods, self._first_period, self.history_[-1]["period"])
        return [(np.flatnonzero(periods == period), int(period)) for period in np.unique(periods)]
