import numpy as np
import pytest

from polytopic.analysis.inference.intervals import averages
from polytopic.batches import Batch, Corpus


def intervals(shares, codes, n_codes, units=None):
    batches = [Batch(len(own), shares=own, has_words=np.ones(len(own), bool)) for own in np.array_split(shares, 2)]
    return averages(Corpus(batches), codes, n_codes, units)[2:]


@pytest.mark.parametrize("size", [1, 3, 10, 100])
@pytest.mark.parametrize("alpha", [0.05, 1.0])
def test_intervals_cover_the_true_average_of_small_and_large_sets(size, alpha):
    shares = np.random.default_rng(0).dirichlet(np.full(10, alpha), 400 * size)
    low, high = intervals(shares, np.repeat(np.arange(400), size), 400)
    assert np.mean((low <= 0.1) & (high >= 0.1)) >= 0.91
    assert (low >= 0).all()
    assert (high <= 1).all()


def test_a_large_set_gets_the_usual_interval():
    shares = np.random.default_rng(0).dirichlet(np.full(5, 0.2), 5000)
    low, high = intervals(shares, np.zeros(5000, dtype=int), 1)
    np.testing.assert_allclose((high - low)[0], 2 * 1.96 * shares.std(axis=0) / np.sqrt(5000), rtol=0.02)


def test_what_was_never_measured_has_no_interval():
    shares = np.array([[1, np.nan], [1, np.nan], [0.4, 0.6], [0.8, 0.2], [0.5, 0.5]])
    low, high = intervals(shares, np.array([0, 0, 2, 2, -1]), 3)
    assert np.isnan(low).tolist() == np.isnan(high).tolist() == [[False, True], [True, True], [False, False]]
