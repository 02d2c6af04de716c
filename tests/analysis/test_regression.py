"""The one test, against its definition and against outside libraries."""

import numpy as np
import pytest
from scipy import linalg, stats
from statsmodels.api import OLS

from polytopic.analysis.inference.cells import Cells
from polytopic.analysis.inference.regression import fitted, q_values, regress


def cells_of(shares, units=None):
    return Cells(np.arange(len(shares)), np.ones(len(shares)), shares.copy(), shares**2, units)


def cr2(values, design, units):
    """The variance of the last coefficient and its degrees of freedom, as Bell and McCaffrey define them."""
    weights, rest = np.linalg.pinv(design)[-1], np.eye(len(design)) - design @ np.linalg.pinv(design)
    parts = [np.flatnonzero(units == unit) for unit in np.unique(units)]
    roots = [linalg.sqrtm(linalg.pinvh(rest[np.ix_(own, own)], atol=1e-9) + 1e-14 * np.eye(len(own))) for own in parts]
    scores = np.array([weights[own] @ root.real @ rest[own] for own, root in zip(parts, roots, strict=True)])
    return np.sum((scores @ values) ** 2), np.trace(gram := scores @ scores.T) ** 2 / np.sum(gram**2)


@pytest.mark.parametrize("has_pairs", [False, True])
def test_unequal_units_with_controls_of_their_own_get_cr2(rng, has_pairs):
    units = np.repeat(np.arange(16), rng.integers(1, 12, 16))
    pairs = np.eye(8)[units // 2] if has_pairs else np.ones(len(units))
    design = np.column_stack([pairs, rng.normal(size=(16, 2))[units], rng.normal(size=len(units)), units % 2])
    shares = rng.normal(size=(len(units), 40))
    values, spread = fitted(cells_of(shares, units), design, np.eye(design.shape[1])[-1:])
    variances, freedoms = np.transpose([cr2(own, design, units) for own in shares.T])
    np.testing.assert_allclose(values[0], OLS(shares, design).fit().params[-1], atol=1e-9)
    np.testing.assert_allclose(spread.robust[0], variances, rtol=1e-4)
    assert spread.freedom.max() == pytest.approx(freedoms[0], rel=1e-4)


def test_documents_get_statsmodels_hc2_as_do_units_of_one(rng):
    design, shares = np.column_stack([np.ones(50), rng.exponential(size=(50, 2))]), rng.random((50, 1))
    for units in (None, np.arange(50)):
        _, spread = fitted(cells_of(shares, units), design, np.eye(3))
        np.testing.assert_allclose(np.sqrt(spread.robust[:, 0]), OLS(shares, design).fit().HC2_se, rtol=1e-6)


def test_a_small_group_that_misses_a_rare_topic_is_no_discovery(rng):
    """CR2 alone finds a difference in over a tenth of these."""
    shares, design = rng.dirichlet(np.full(4000, 0.05), 300), np.column_stack([np.ones(300), np.arange(300) < 30])
    assert np.mean(regress(cells_of(shares), design, np.array([[0, 1]])).p < 0.05) < 0.05


def test_a_small_group_that_varies_more_keeps_its_robust_error(rng):
    small = np.arange(5000) < 500
    shares, design = rng.normal(0.3, np.where(small, 0.1, 0.02))[:, np.newaxis], np.column_stack([np.ones(5000), small])
    errors = regress(cells_of(shares), design, np.array([[0, 1]])).errors
    assert errors[0, 0] == pytest.approx(np.sqrt(0.1**2 / 500 + 0.02**2 / 4500), rel=0.08)


def test_q_values_are_scipys_over_the_tests_that_were_made(rng):
    p = np.vstack([rng.random((3, 20)) ** 3, np.full(20, np.nan)])
    np.testing.assert_allclose(q_values(p)[:3].ravel(), stats.false_discovery_control(p[:3].ravel()))
    assert np.isnan(q_values(p)[3]).all()
