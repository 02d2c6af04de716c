"""Scale the rows of an array. A row of zeros stays as it is."""

import numpy as np
from numpy.typing import ArrayLike


def proportions(rows: ArrayLike) -> np.ndarray:
    """Rows without negative values, scaled to add up to 1."""
    totals = np.sum(rows, axis=-1, keepdims=True)
    return rows / np.where(totals > 0, totals, 1)
