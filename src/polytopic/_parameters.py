"""The constraints with which estimators declare their parameters.

scikit-learn checks them in `_validate_params`, but keeps the classes private. If it moves them, only this file changes.
"""

from sklearn.utils._param_validation import HasMethods, Interval, StrOptions

__all__ = ["HasMethods", "Interval", "StrOptions"]
