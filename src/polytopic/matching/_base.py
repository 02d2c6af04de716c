"""What SDM, DM and SDDM share: their parameters, the loop over periods, and reading the result."""

import copy
import math
import os
import warnings
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import groupby
from numbers import Integral, Real
from operator import attrgetter, itemgetter
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from polytopic._periods import FREQUENCIES, period_index
from polytopic._threads import Workers
from polytopic.geometry.projection import project
from polytopic.matching.assignment import Matching
from polytopic.matching.history import Record, advanced, as_last_matched, average_shares, topics_after
from polytopic.matching.labels import as_column, period_numbers
from polytopic.matching.local import LocalFit, concerns, fit_shards
from polytopic.matching.prior import Prior, log_gamma0_for
from polytopic.matching.refinement import refine_period
from polytopic.matching.shards import Shard, Shards, as_sources, refuse_sources, widened
from polytopic.matching.sphere import to_simplex, to_sphere
from polytopic.matching.vocabulary import aligned_counts, padded
from polytopic.storage import save
from polytopic.topics._base import empty_documents
from polytopic.topics.topic_model import TopicModel

# So large that similarity decides a match however long the stream, though popularity's say grows with log t.
# Their ratio moves a topic a third of the way.
_TAU0, _TAU1 = 2000.0, 1000.0
# Refined topics are finer than a shard's own, which would be born again and again as mixtures of them.
_SIMILARITY, _SIMILARITY_WHEN_REFINING = 0.5, 0.35


class MatchedTopics(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Global topics from the matched topics of shards. A subclass supplies `_match`.

    Parameters
    ----------
    local : the estimator for each shard; None for `CoSAC(cone_width=0.7)`, or for `RecoverKL` with conic
        anchors where a shard has 5,000 documents or more and they average under 40 tokens.
    client : a `dask.distributed.Client` for the local fits; None for threads. It does not change the result.
    similarity : a local topic continues an existing one if their cosine about the centre is above about this,
        and is born otherwise. Higher gives more topics. None: 0.5, or 0.35 when refining.
    concentrations : (τ₀, τ₁, γ₀), or "published" for the author's, in place of `similarity`. Those let a new
        topic take over an unrelated one's number.
    max_popularity : a cap on the count m of periods or groups that held a topic. The author's is 10.
    crowded_at : from this many topics on, each step allows one birth. The author's is 250.
    refine : whether to fit the matched topics to each period's documents by EM, which reads those a second time and
        all at once. None: only if `local` is a `TopicModel`. Periods added without it leave no evidence.
    memory : when refining, the weight that a topic's past keeps from one period in which it is used to the next.
    min_documents : a smaller shard gets no local fit. Its documents still move the centre, and get shares.
    period : how dates are binned, from "year" to "minute". None: years, or a `pandas.Period`'s own length.
    random_state : seeds the local fits, unless `local` has a seed of its own.
    n_jobs : threads; None for all the cores allowed. It does not change the result.

    Attributes
    ----------
    components_ : the latest topics, K × V; rows sum to 1. Row i is the same topic for ever.
    n_components_ : K, which only grows.
    periods_ : every period from the first to the last, with or without documents.
    matches_ : a frame with a row for each local topic: `period`, `group`, its global `topic`, its `share` of
        the shard, and the shard's `n_documents`.
    mean_proportions_ : each topic's average share.
    evidence_ : when refining, the discounted word counts behind each topic, K × V.
    """

    feature_names_in_: np.ndarray
    _uses: ClassVar[frozenset[str]]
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

    def _match(self, matching: Matching, groups: list[Any]) -> None:
        """Solve one period's matching; `groups` names the owners of `matching.local`."""
        raise NotImplementedError

    def fit(self, X: Any, y: None = None, *, times: Any = None, groups: Any = None) -> Self:
        """Find the topics of `X`, given each document's time and group, as far as this estimator uses them.

        `X` is word counts, documents × words. Or it is a list of `.npz` files (or of functions that return
        counts), with a time and group for each; then every worker reads its own. A failure changes nothing.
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
        """`fit`, then each document's shares of its own period's topics."""
        refuse_sources(X)
        return self.fit(X, times=times, groups=groups).transform(X, times=times)

    def transform(self, X: Any, times: Any = None) -> np.ndarray:
        """Shares of all K topics: of the latest, or of those of each document's time (0 for any born later)."""
        check_is_fitted(self, "components_")
        refuse_sources(X)
        counts, words = aligned_counts(X, getattr(self, "feature_names_in_", None))
        if words is not None and hasattr(self, "feature_names_in_"):
            counts = counts[:, : self.n_features_in_]
        elif counts.shape[1] not in {record["n_words"] for record in self.history_}:
            raise ValueError(self._explain_width(counts.shape[1]))
        counts, empty = widened(counts, self.n_features_in_), empty_documents(counts)
        ends = self._records_until(times, empty)
        proportions = np.zeros((counts.shape[0], self.n_components_))
        with Workers(self.n_jobs) as workers:
            for end in np.unique(ends):
                rows, topics = np.flatnonzero(ends == end), topics_after(self.history_[:end], self.n_features_in_)
                shares, _ = project(counts if len(rows) == len(ends) else counts[rows], topics, workers)
                if empty[rows].any():
                    shares[empty[rows]] = average_shares(self.history_[:end])
                proportions[rows, : len(topics)] = shares
        return proportions

    def topics_at(self, time: Any) -> np.ndarray:
        """The topics born by the end of a period, as they then stood. Later words have weight 0."""
        check_is_fitted(self, "components_")
        return topics_after(self.history_[: self._records_until(time, np.array([False]))[0]], self.n_features_in_)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model, without `client`, to one file, whole or not at all. `polytopic.load` reads it."""
        check_is_fitted(self, "components_")
        save(self, path)

    @property
    def periods_(self) -> pd.Index:
        return period_index(range(self.history_[0]["period"], self.history_[-1]["period"] + 1), self.period_)

    @property
    def matches_(self) -> pd.DataFrame:
        rows = [
            (record["period"], shard["group"], topic, share, shard["n_documents"])
            for record in self.history_
            for shard in record["shards"]
            for topic, share in zip(shard["labels"], shard["shares"], strict=True)
        ]
        frame = pd.DataFrame(rows, columns=["period", "group", "topic", "share", "n_documents"])
        return frame.assign(period=period_index(frame.period.to_numpy(), self.period_))

    @property
    def mean_proportions_(self) -> np.ndarray:
        return average_shares(self.history_)

    @property
    def _refining(self) -> bool:
        return isinstance(self.local, TopicModel) if self.refine is None else self.refine

    def _start(self) -> None:
        self.history_: list[Record] = []
        self.components_, self.n_components_, self.n_features_in_ = np.empty((0, 0)), 0, 0
        self.word_sums_ = np.empty(0)
        self.popularity_: dict[Any, tuple[int, np.ndarray]] = {}
        self.period_ = self.period
        self.seed_ = int(check_random_state(self.random_state).randint(1 << 31))

    def _absorb(self, X: Any, times: Any, groups: Any) -> None:
        """Add periods to this model, which the caller may discard. Shared arrays are replaced, never changed."""
        shards, prior = self._shards(X, times, groups), self._prior()
        self.history_, self.popularity_ = list(self.history_), dict(self.popularity_)
        heard: Counter[str] = Counter()
        again = groupby(shards, attrgetter("period"))
        with Workers(self.n_jobs) as workers:
            fits = fit_shards(shards, workers, self.client, self.local, self.min_documents, self.seed_)
            for _, of_period in groupby(fits, attrgetter("period")):
                period = list(of_period)
                heard.update(concern for fit in period for concern in concerns(fit))
                self._step(period, prior)
                if self._refining:
                    documents = list(next(again)[1])
                    if sum(fit.n_documents for fit in period) >= self.min_documents:
                        self._refine(documents, workers.count)
                    self.evidence_ = self._padded_evidence()
        if not self.history_:
            raise ValueError("Every document of X is empty.")
        for concern, count in heard.items():
            warnings.warn(concern.format(f"{count} of {len(shards)}"), stacklevel=3)

    def _step(self, fits: list[LocalFit], prior: Prior) -> None:
        """One period: move the centre, map every topic to the sphere, match, and map the matched ones back."""
        for fit in fits:
            self._check_width(len(fit.word_sums))
        period, n_words = fits[0].period, max(len(fit.word_sums) for fit in fits)
        self.word_sums_ = sum((padded(fit.word_sums, n_words) for fit in fits), padded(self.word_sums_, n_words))
        self.n_features_in_ = n_words
        if not self.word_sums_.any():
            return
        centre = self.word_sums_ / self.word_sums_.sum()
        fitted = [fit for fit in fits if len(fit.topics)]
        if not fitted and not self.history_:  # The documents need some topic, and may not wait for later ones.
            fitted = [replace(max(fits, key=attrgetter("n_documents")), topics=centre[np.newaxis], shares=np.ones(1))]

        local = [to_sphere(padded(fit.topics, n_words), centre) for fit in fitted]
        matching = Matching(local, to_sphere(padded(self.components_, n_words), centre), prior)
        if fitted:
            self._match(matching, [fit.group for fit in fitted])
        moved, shards = np.flatnonzero(matching.holders), []
        for fit, labels in zip(fitted, matching.labels, strict=True):
            seen, held = self._popularity(fit.group, len(matching.pulls))
            self.popularity_[fit.group] = seen + 1, held + np.bincount(labels, minlength=len(held))
            shards.append({"group": fit.group, "n_documents": fit.n_documents, "labels": labels, "shares": fit.shares})

        topics = to_simplex(matching.pulls[moved], centre).astype(np.float32)
        sizes = {"n_words": n_words, "n_topics": len(matching.pulls)}
        self.history_.append({"period": period, **sizes, "numbers": moved, "topics": topics, "shards": shards})
        self.components_ = advanced(self.components_, self.history_[-1])
        self.n_components_ = len(self.components_)

    def _refine(self, shards: list[Shard], threads: int) -> None:
        """Replace what the latest matching made of the topics with their fit to its documents."""
        record, evidence = self.history_[-1], self._padded_evidence()
        anchors = as_last_matched(self.history_)
        anchors[record["numbers"]] = 0  # This period's own topics vouch for these.
        arguments = shards, self.components_, evidence, anchors, self.memory
        if self.client is None:
            refined = refine_period(*arguments, threads)
        else:
            refined = self.client.submit(refine_period, *arguments, 1, pure=False).result()
        topics, numbers = self.components_.copy(), np.union1d(record["numbers"], refined.numbers)
        topics[refined.numbers] = refined.topics
        self.history_[-1] = record | {"numbers": numbers, "topics": topics[numbers].astype(np.float32)}
        self.components_, self.evidence_ = advanced(self.components_, self.history_[-1]), refined.evidence

    def _padded_evidence(self) -> np.ndarray:
        evidence = np.zeros(self.components_.shape, dtype=np.float32)
        past = getattr(self, "evidence_", evidence)
        evidence[: len(past), : past.shape[1]] = past
        return evidence

    def _popularity(self, group: Any, n_topics: int) -> tuple[int, np.ndarray]:
        """The earlier periods in which a group had local topics, and in how many of them it held each topic."""
        seen, held = self.popularity_.get(group, (0, np.empty(0, dtype=np.intp)))
        return seen, padded(held, n_topics)

    def _prior(self) -> Prior:
        if self.concentrations is None:
            held_by = _TAU0 if "times" in self._uses else _TAU1
            similarity = self.similarity or (_SIMILARITY_WHEN_REFINING if self._refining else _SIMILARITY)
            values = _TAU0, _TAU1, log_gamma0_for(similarity, held_by, _TAU1)
        else:
            given: Any = self._published if self.concentrations == "published" else self.concentrations
            if len(given) != 3 or not all(isinstance(value, Real) and 0 < float(value) < math.inf for value in given):
                raise ValueError(f"concentrations must be three positive numbers (τ₀, τ₁, γ₀), got {given!r}.")
            values = given[0], given[1], math.log(given[2])
        return Prior(*values, self.max_popularity, self.crowded_at)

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

    def _records_until(self, times: Any, empty: np.ndarray) -> np.ndarray:
        """For each document, how many records lie in or before its period. An `empty` one may precede them all."""
        size = len(empty)
        if times is None or "times" not in self._uses:
            return np.full(size, len(self.history_))
        periods, _ = period_numbers(as_column(times, "times", size), self.period_)
        distinct, places = np.unique(periods, return_inverse=True)
        ends = np.array([bisect_right(self.history_, period, key=itemgetter("period")) for period in distinct])
        if (early := (ends[places] == 0) & ~empty).any():
            asked, first = period_index([periods[early].min(), self.history_[0]["period"]], self.period_)
            raise ValueError(f"The model has no topics for {asked}: its first period is {first}.")
        return np.maximum(ends[places], 1)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def __sklearn_clone__(self) -> Self:
        settings = self.get_params(deep=False)
        client = settings.pop("client")  # A connection is shared, not copied.
        return type(self)(client=client, **{name: clone(value, safe=False) for name, value in settings.items()})

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


class StreamedTopics(MatchedTopics):
    """Matched topics that can take one period at a time."""

    def partial_fit(self, X: Any, y: None = None, *, time: Any = None, groups: Any = None) -> Self:
        """Add a later period (by default the next), with the same result as `fit` on all the periods so far.

        New words go after the old columns; a data frame's columns are matched by name. A failure changes nothing.
        """
        if time is None and y is not None:
            raise ValueError("The second argument, y, is not used. Give the period by name: time=….")
        if getattr(X, "shape", (1,))[0] == 0:  # A period without documents passes as one with an empty document.
            X, groups = np.zeros((1, getattr(self, "n_features_in_", 1))), 0
        if not hasattr(self, "history_"):
            return self.fit(X, times=0 if time is None else time, groups=groups)
        self._validate_params()
        draft = copy.copy(self)
        if time is None:
            (time,) = period_index([self.history_[-1]["period"] + 1], self.period_)
        draft._absorb(X, time, groups)
        self.__dict__ = draft.__dict__
        return self
