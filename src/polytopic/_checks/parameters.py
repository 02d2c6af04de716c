"""The constraints with which estimators declare their parameters, and how they clone them.

scikit-learn checks them in `_validate_params`, but keeps the classes private. If it moves them, only this file changes.
"""

import copy
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions

__all__ = ["HasMethods", "Interval", "SharesClient", "StrOptions"]


class SharesClient:
    """For an estimator with a Dask `client`: a clone shares that connection, which cannot be copied."""

    def __sklearn_clone__(self: Any) -> Any:
        unconnected = copy.copy(self).set_params(client=None)
        return BaseEstimator.__sklearn_clone__(unconnected).set_params(client=self.client)
