"""Check a table of real numbers."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

_LARGEST = 1e150  # Beyond it, sums of squares overflow.


def finite_rows(estimator: BaseEstimator, X: Any, *, reset: bool) -> np.ndarray:
    """X as a dense float64 array, after scikit-learn's checks. An error names the first row at fault."""
    rows = validate_data(estimator, X, reset=reset, dtype=np.float64, order="C", ensure_all_finite=False)
    if (faulty := ~(np.abs(rows) <= _LARGEST)).any():
        row, column = np.unravel_index(faulty.argmax(), rows.shape)
        value = rows[row, column]
        cause = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"{value:g}, too large to square,"
        raise ValueError(f"X holds {cause} in row {row}, column {column} (counting from 0).")
    return rows
