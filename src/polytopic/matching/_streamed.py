"""What SDM and SDDM add to DM: they can take one period at a time."""

import copy
from typing import Any, Self

import numpy as np

from polytopic.io.periods import period_index
from polytopic.matching._base import MatchedTopics


class StreamedTopics(MatchedTopics):
    """Matched topics that can take one period at a time."""

    def partial_fit(self, X: Any, y: None = None, *, time: Any = None, groups: Any = None) -> Self:
        """Add a later period, with the same result as `fit` on all the periods so far.

        If this fails, the model is left unchanged.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_documents, n_words)
            The period's word counts. Put any new words after the old columns, or pass a data frame, whose columns are
            matched by name.
        y : None, optional
            Not used. Give the period as the keyword `time`.
        time : int, str, date or pandas.Period, optional
            The period, which must be later than those already added. By default it is the next one.
        groups : array-like of shape (n_documents,), optional
            The group of each document. SDDM requires it.

        Returns
        -------
        self
            The fitted model.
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
