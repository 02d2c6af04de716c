"""Least squares for several topics' shares at once, with standard errors that are robust or clustered."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

_EVIDENT = 3  # Two variances clearly differ if they are this many standard deviations apart.


class Coefficients(NamedTuple):
    """The results of a regression. Each array has a row for each term and a column for each topic."""

    estimates: np.ndarray
    errors: np.ndarray
    degrees_of_freedom: np.ndarray


def regress(shares: np.ndarray, design: np.ndarray, terms: range, clusters: np.ndarray | None) -> Coefficients:
    """The coefficients of the `terms`, which are columns of a `design` of full rank. `clusters` are numbered from 0."""
    from statsmodels.regression.linear_model import OLS

    model = OLS(shares, design, hasconst=True)
    estimates = model.fit().params.reshape(design.shape[1], -1)
    residuals, size = shares - design @ estimates, len(design)
    residuals *= np.sqrt((size - 1) / model.df_resid)
    members = sparse.csc_array((np.ones(size), np.arange(size) if clusters is None else clusters, np.arange(size + 1)))
    likeness = _correlation_within(members, residuals)
    found = [_variance(model.pinv_wexog[term], residuals, members, likeness) for term in terms]
    variances, freedom = np.swapaxes(found, 0, 1)
    return Coefficients(estimates[terms], np.sqrt(variances), np.minimum(freedom, model.df_resid))


def _correlation_within(members: sparse.csc_array, residuals: np.ndarray) -> np.ndarray:
    """For each topic, the correlation between the residuals of two documents in the same cluster."""
    sizes, squares = members.sum(axis=1), np.sum(residuals**2, axis=0) + 1e-30
    products = np.sum((members @ residuals) ** 2, axis=0) - squares
    return np.clip(products / max(sizes @ (sizes - 1), 1) / (squares / len(residuals)), 0, 0.99)


def _variance(
    weights: np.ndarray, residuals: np.ndarray, members: sparse.csc_array, likeness: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The variance of `weights @ shares` for each topic, and its Satterthwaite degrees of freedom.

    Most documents have almost none of a topic, so a small group often lacks it entirely and appears to have no
    variance. The sandwich estimator believes that, and finds two to four times too many differences. We therefore use
    the variance of all the clusters, unless the two clearly differ. For groups of equal size, both equal HC1 or CR1.
    """
    own, joint = members @ weights**2, (members @ weights) ** 2
    used = own > 1e-12 * own.max()
    own, joint, scores = own[used, np.newaxis], joint[used, np.newaxis], (members * weights @ residuals)[used]
    # This is each cluster's expected squared score, up to a common factor.
    expected = (1 - likeness) * own + likeness * joint
    spreads = scores**2 / np.maximum(1 - own / own.sum(), 1e-6) / expected
    uneven = expected - expected.mean(axis=0)
    gap, noise = np.sum(uneven * spreads, axis=0), spreads.var(axis=0) * np.sum(uneven**2, axis=0)
    trust = np.maximum(0, 1 - _EVIDENT**2 * noise / (gap**2 + 1e-300))
    say = expected - (1 - trust) * uneven
    return np.sum(say * spreads, axis=0), np.maximum(1, say.sum(axis=0) ** 2 / np.sum(say**2, axis=0) - 1)
