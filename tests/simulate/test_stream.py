import numpy as np
import pytest
from scipy.special import ive

from polytopic.simulate import simulate_stream


def mean_cosine(concentration, dimension):
    return ive(dimension / 2, concentration) / ive(dimension / 2 - 1, concentration)


def test_drift_and_noise_are_von_mises_fisher(rng):
    stream = simulate_stream(60, tau0=200, dimension=30, random_state=0)
    assert np.linalg.norm(stream.directions, axis=2) == pytest.approx(1)
    steps = np.sum(stream.directions[1:] * stream.directions[:-1], axis=2)
    assert steps.mean() == pytest.approx(mean_cosine(200, 30), abs=0.003)
    noise = []
    for period in range(60):
        local, numbers = stream.measure(period, 0, 50, rng)
        noise += list(np.sum(local * stream.directions[period, numbers], axis=1))
    assert np.mean(noise) == pytest.approx(mean_cosine(50, 30), abs=0.015)


def test_a_shard_holds_gamma0_topics_and_the_count_of_all_grows_as_in_the_indian_buffet():
    held = [
        simulate_stream(10, gamma0=5, group_concentration=1e4, dimension=3, random_state=s).held for s in range(300)
    ]
    assert np.mean([each.sum(axis=2).mean() for each in held]) == pytest.approx(5, rel=0.06)
    assert np.mean([each.shape[2] for each in held]) == pytest.approx(5 * np.sum(1 / np.arange(1, 11)), rel=0.06)
