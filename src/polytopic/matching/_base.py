"""The estimator that SDM, DM and SDDM share.

`_input.py` checks its input, and `stream.py` updates its topics.
"""

import copy
import os
import warnings
from bisect import bisect_right
from collections import Counter
from itertools import groupby
from numbers import Integral, Real
from operator import attrgetter, itemgetter
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from polytopic._checks.parameters import HasMethods, Interval, SharesClient, StrOptions
from polytopic._checks.sources import refuse_sources
from polytopic._runtime.threads import Workers
from polytopic.geometry.projection import project
from polytopic.io.periods import FREQUENCIES, period_index
from polytopic.lda.estimator import TopicModel
from polytopic.matching._input import InputMixin
from polytopic.matching.assignment import Matching
from polytopic.matching.history import average_shares, matches, topics_after
from polytopic.matching.local import concerns, fit_shards
from polytopic.matching.prior import SIMILARITY, SIMILARITY_WHEN_REFINING, Prior, calibrated, checked
from polytopic.matching.stream import Stream
from polytopic.storage.archive import save
from polytopic.topics._base import empty_documents


class MatchedTopics(InputMixin, SharesClient, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Fit topics to each shard, and match them to global topics. A subclass supplies `_match`.

    `_docs.py` describes the parameters and attributes.
    """

    _published: ClassVar[tuple[float, float, float]]
    _parameter_constraints: ClassVar[dict[str, list]] = {
        "local": [HasMethods(["fit", "get_params"]), None],
        "client": [HasMethods(["submit", "nthreads"]), None],
        "similarity": [Interval(Real, 0, 1, closed="neither"), None],
        "concentrations": [StrOptions({"published"}), tuple, list, None],
        "max_popularity": [Interval(Integral, 1, None, closed="left"), None],
        "crowded_at": [Interval(Integral, 1, None, closed="left"), None],
        "refine": ["boolean", None],
        "memory": [Interval(Real, 0, 1, closed="both")],
        "min_documents": [Interval(Integral, 1, None, closed="left")],
        "period": [StrOptions(set(FREQUENCIES)), None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        local: Any = None,
        client: Any = None,
        *,
        similarity: float | None = None,
        concentrations: str | tuple[float, float, float] | None = None,
        max_popularity: int | None = None,
        crowded_at: int | None = None,
        refine: bool | None = None,
        memory: float = 0.5,
        min_documents: int = 20,
        period: str | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.local = local
        self.client = client
        self.similarity = similarity
        self.concentrations = concentrations
        self.max_popularity = max_popularity
        self.crowded_at = crowded_at
        self.refine = refine
        self.memory = memory
        self.min_documents = min_documents
        self.period = period
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _match(self, matching: Matching, groups: list[Any], stream: Stream) -> None:
        """Solve one period's matching; `groups` names the owners of `matching.local`."""
        raise NotImplementedError

    def fit(self, X: Any, y: None = None, *, times: Any = None, groups: Any = None) -> Self:
        """Find the topics of each shard, and match them. If this fails, the model is left unchanged.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words), or list of paths or functions
            Word counts. You can also give the counts in parts, as `scipy.sparse.save_npz` files or as functions that
            return matrices. Each worker then reads its own parts.
        y : None, optional
            Ignored.
        times : array-like, optional
            The time of each document, or of each part. SDM and SDDM require it.
        groups : array-like, optional
            The group of each document, or of each part. DM and SDDM require it.

        Returns
        -------
        self
            The fitted model.
        """
        self._validate_params()
        draft = copy.copy(self)
        for name in ("feature_names_in_", "evidence_"):
            draft.__dict__.pop(name, None)
        draft._start()
        draft._absorb(X, times, groups)
        self.__dict__ = draft.__dict__
        return self

    def fit_transform(self, X: Any, y: None = None, *, times: Any = None, groups: Any = None) -> np.ndarray:
        """Fit the model, and compute each document's shares of the topics of its own period.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts.
        y : None, optional
            Ignored.
        times, groups : array-like of shape (n_documents,), optional
            The time and the group of each document, as in `fit`.

        Returns
        -------
        ndarray of shape (n_documents, n_topics)
            The shares. Each row sums to 1.
        """
        refuse_sources(X)
        return self.fit(X, times=times, groups=groups).transform(X, times=times)

    def transform(self, X: Any, times: Any = None) -> np.ndarray:
        """Compute each document's shares of the global topics.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts.
        times : array-like or scalar, optional
            The time of each document, or one time for all. The topics are then taken as they were at that time, and
            those born later get a share of 0. By default the latest topics are used.

        Returns
        -------
        ndarray of shape (n_documents, n_topics)
            The shares. Each row sums to 1.
        """
        check_is_fitted(self, "components_")
        counts = self._in_own_words(X)
        empty = empty_documents(counts)
        proportions = np.zeros((counts.shape[0], self.n_components_))
        for rows, period in self._rows_by_period(times, empty):
            topics, average = self._topics_of(period)
            with Workers(self.n_jobs) as workers:
                shares, _ = project(counts if len(rows) == len(empty) else counts[rows], topics, workers)
            shares[empty[rows]] = average
            proportions[rows, : len(topics)] = shares
        return proportions

    def topics_at(self, time: Any) -> np.ndarray:
        """Get the topics as they were at the end of a period.

        Words that first appeared later have a probability of 0.

        Parameters
        ----------
        time : int, str, date or pandas.Period
            A time within the period.

        Returns
        -------
        ndarray of shape (n_topics_by_then, n_words)
            The word probabilities of the topics born by then.
        """
        check_is_fitted(self, "components_")
        ((_, period),) = self._rows_by_period(time, np.array([False]))
        return self._topics_of(period)[0]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model, without its `client`, to a file that `polytopic.load` can read.

        Parameters
        ----------
        path : str or path-like
            The file to write. If saving fails, any earlier file there is left unchanged.
        """
        check_is_fitted(self, "components_")
        save(self, path)

    @property
    def periods_(self) -> pd.Index:
        return period_index(range(self._first_period, self.history_[-1]["period"] + 1), self.period_)

    @property
    def matches_(self) -> pd.DataFrame:
        frame = matches(self.history_)
        return frame.assign(period=period_index(frame.period.to_numpy(), self.period_))

    @property
    def mean_proportions_(self) -> np.ndarray:
        return average_shares(self.history_)

    @property
    def _refining(self) -> bool:
        return isinstance(self.local, TopicModel) if self.refine is None else self.refine

    def _start(self) -> None:
        self.history_ = []
        self.components_, self.n_components_, self.n_features_in_ = np.empty((0, 0)), 0, 0
        self.word_sums_ = np.empty(0)
        self.popularity_: dict[Any, tuple[int, np.ndarray]] = {}
        self.period_ = self.period
        self.seed_ = int(check_random_state(self.random_state).randint(1 << 31))

    def _absorb(self, X: Any, times: Any, groups: Any) -> None:
        """Add periods to this model, which the caller may discard."""
        shards, prior, evidence = self._shards(X, times, groups), self._prior(), getattr(self, "evidence_", None)
        stream = Stream(list(self.history_), self.components_, self.word_sums_, dict(self.popularity_), evidence)
        heard: Counter[str] = Counter()
        again = groupby(shards, attrgetter("period"))
        with Workers(self.n_jobs) as workers:
            fits = fit_shards(shards, workers, self.client, self.local, self.min_documents, self.seed_)
            for _, of_period in groupby(fits, attrgetter("period")):
                period = list(of_period)
                heard.update(concern for fit in period for concern in concerns(fit))
                for fit in period:
                    self._check_width(len(fit.word_sums))
                stream.step(period, prior, self._match)
                self.n_features_in_ = len(stream.word_sums)
                if self._refining:
                    documents = list(next(again)[1])
                    enough = sum(fit.n_documents for fit in period) >= self.min_documents
                    stream.refine(documents if enough else [], self.memory, self.client, workers.count)
        if not stream.history:
            raise ValueError("Every document of X is empty.")
        self.history_, self.components_, self.n_components_ = stream.history, stream.topics, len(stream.topics)
        self.word_sums_, self.popularity_ = stream.word_sums, stream.popularity
        if stream.evidence is not None:
            self.evidence_ = stream.evidence
        for concern, count in heard.items():
            warnings.warn(concern.format(f"{count} of {len(shards)}"), stacklevel=3)

    def _prior(self) -> Prior:
        if self.concentrations is None:
            usual = SIMILARITY_WHEN_REFINING if self._refining else SIMILARITY
            values = calibrated(self.similarity or usual, "times" in self._uses)
        else:
            values = checked(self._published if self.concentrations == "published" else self.concentrations)
        return Prior(*values, self.max_popularity, self.crowded_at)

    def _topics_of(self, period: int | None) -> tuple[np.ndarray, np.ndarray]:
        """A period's topics and their average shares, or with None the latest."""
        if period is None:
            return self.components_, self.mean_proportions_
        history = self.history_[: bisect_right(self.history_, period, key=itemgetter("period"))]
        return topics_after(history, self.n_features_in_), average_shares(history)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
