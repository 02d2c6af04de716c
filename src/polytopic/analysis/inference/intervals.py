"""How sure a period's or a group's average share is."""

import numpy as np
import scipy

from polytopic.analysis.summaries.shares import Sums

_TAILS = 0.025, 0.975
_BORROWED = 3  # The degrees of freedom that the corpus's spread adds to a set's own.


def share_intervals(by_set: Sums) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of a 95% interval for each topic's average share in each set of documents (sets × K).

    An end is NaN where the topic was never measured in the set.

    Most documents have next to none of a topic, so a few of them can agree closely and all miss it. The interval is
    therefore that of a proportion (Jeffreys's), from as many coin tosses as would leave the average equally unsure
    (Korn and Graubard 1998). The spread behind that number leans on the whole corpus's where a set is small.
    """
    sizes, sums, squares = by_set
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.clip(sums / sizes, 0, 1)
        # A dispersion is a variance as a part of the greatest that shares with the same mean can have.
        usual = _dispersion(sizes.sum(axis=0), sums.sum(axis=0), squares.sum(axis=0))
        weight = (sizes - 1) * means * (1 - means)
        dispersion = (weight * _dispersion(sizes, sums, squares) + usual**2) / (weight + usual)
        tosses = (
            sizes
            / dispersion
            * (scipy.special.ndtri(_TAILS[1]) / scipy.special.stdtrit(sizes + _BORROWED, _TAILS[1])) ** 2
        )
    low, high = (scipy.special.betaincinv(tosses * means + 0.5, tosses * (1 - means) + 0.5, tail) for tail in _TAILS)
    return np.minimum(low, means), np.maximum(high, means)


def _dispersion(sizes: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """From the number of shares, their sum and the sum of their squares. It is 1 where they cannot tell."""
    means = sums / sizes
    found = (squares - sums * means) / ((sizes - 1) * means * (1 - means))
    return np.clip(np.where(sizes > 1, np.nan_to_num(found, nan=1), 1), 1e-6, 1)
