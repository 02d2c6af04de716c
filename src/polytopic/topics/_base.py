"""What every topic estimator shares: checks on its input, topic proportions and saving."""

import os
import warnings
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from polytopic._checks.counts import as_counts, is_whole
from polytopic._messages.warnings import FRACTIONS, warn
from polytopic._runtime.threads import Workers
from polytopic.geometry.projection import project
from polytopic.storage.archive import save

_AVERAGED_DOCUMENTS = 1000  # Projecting every document would take longer than finding the topics.


def empty_documents(counts: sparse.csr_array) -> np.ndarray:
    """Which documents are empty; `transform`'s caller gets one warning that counts them."""
    if (empty := np.diff(counts.indptr) == 0).any():
        warnings.warn(
            f"{empty.sum()} of {len(empty)} documents are empty (no word of the vocabulary); they get the "
            "corpus's average shares.",
            stacklevel=4,
        )
    return empty


class TopicPolytope(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Topics as the vertices of a polytope. A subclass supplies `_find_topics`."""

    _parameter_constraints: ClassVar[dict[str, list]] = {"random_state": ["random_state"]}
    n_jobs: int | None

    def _find_topics(self, counts: sparse.csr_array, workers: Workers) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: Any, y: None = None) -> Self:
        """Find the topics.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts. Empty documents are skipped.
        y : None, optional
            Ignored.

        Returns
        -------
        self
            The fitted model.
        """
        self._validate_params()
        counts = as_counts(X)
        documents = np.flatnonzero(np.diff(counts.indptr))
        self._check_documents(len(documents))
        if not is_whole(counts):
            warn(FRACTIONS)
        with Workers(self.n_jobs) as workers:
            topics = self._find_topics(counts, workers)
            sample = np.random.default_rng(0).choice(documents, min(len(documents), _AVERAGED_DOCUMENTS), replace=False)
            proportions, _ = project(counts[sample], topics, workers)
        validate_data(self, X, skip_check_array=True)
        self.components_, self.n_components_ = topics, len(topics)
        self.mean_proportions_ = proportions.mean(axis=0)
        if len(topics) == 1:
            warn(self._explain_one_topic(len(documents)))
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Compute each document's shares of the topics.

        The shares are the barycentric coordinates of the point in the topics' polytope that is nearest to the
        document. An empty document gets `mean_proportions_`, with a warning.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            Word counts.

        Returns
        -------
        ndarray of shape (n_documents, n_topics)
            The shares. Each row sums to 1.
        """
        check_is_fitted(self, "components_")
        counts = as_counts(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        with Workers(self.n_jobs) as workers:
            proportions, _ = project(counts, self.components_, workers)
        proportions[empty_documents(counts)] = self.mean_proportions_
        return proportions

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to a file that `polytopic.load` can read.

        Parameters
        ----------
        path : str or path-like
            The file to write. If saving fails, any earlier file there is left unchanged.
        """
        check_is_fitted(self, "components_")
        save(self, path)

    def _check_documents(self, n_documents: int) -> None:
        if n_documents == 0:
            raise ValueError("Every document of X is empty.")
        if (asked := getattr(self, "n_components", None)) and asked > n_documents:
            raise ValueError(
                f"More topics than documents: n_components={asked}, but X has n_samples={n_documents} "
                "documents that are not empty."
            )

    def _explain_one_topic(self, n_documents: int) -> str:
        if getattr(self, "n_components", None) == 1:
            return "With one topic, every document has the same shares."
        return (
            f"Only one topic was found: the {n_documents} documents are too few, too alike or too short for "
            "more than one cone to fill. A larger cone_width may find more."
        )

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
