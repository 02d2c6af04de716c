"""What SDM and SDDM add to DM: they can take one period at a time."""

import copy
from typing import Any, Self

import numpy as np

from polytopic._periods import period_index
from polytopic.matching._base import MatchedTopics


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
