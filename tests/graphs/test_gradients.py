from itertools import combinations

import numpy as np
import pytest
from scipy.special import log_softmax

from polytopic.graphs.descent import Penalties, smooth_loss
from polytopic.graphs.network import log_probabilities, random_network

PENALTIES = Penalties(sparsity=0.1, smoothness=0.3, weight_decay=0.05, node_decay=0.2)


@pytest.fixture(params=[((3,), 1), ((4,), 2), ((3, 2), 3)], ids=str)
def network(request, rng):
    upper = np.triu(rng.uniform(0, 0.5, (5, 5)), 1)
    network = random_network(upper + upper.T, *request.param, 3, rng)
    for weights in network.weights():
        weights += rng.normal(0, 0.3, weights.shape)
    return network


def test_the_scores_are_those_of_the_formula(network, rng):
    signals = rng.normal(size=(5, 4))
    for signal, found in zip(signals.T, log_probabilities(network, signals).T, strict=True):
        hidden = signal[:, None]
        for filters, bias in zip(network.filters, network.biases, strict=True):
            powers = range(filters.shape[1])
            total = sum(np.linalg.matrix_power(network.adjacency, k) @ hidden @ filters[:, k].T for k in powers)
            hidden = np.maximum(total + bias, 0)
        scores = np.einsum("ycn,nc->y", network.readout, hidden) + network.pooled @ hidden.sum(axis=0)
        assert found == pytest.approx(log_softmax(scores + network.intercept))


def test_every_gradient_matches_central_differences(network, rng):
    signals, classes = rng.normal(size=(5, 8)), rng.integers(3, size=8)
    _, gradient = smooth_loss(network, signals, classes, PENALTIES)

    def slope(array, index, step=1e-6):
        before, losses = np.copy(array[index]), []
        for shift in (step, -step):
            array[index] = before + shift
            losses.append(smooth_loss(network, signals, classes, PENALTIES)[0])
        array[index] = before
        return pytest.approx((losses[0] - losses[1]) / (2 * step), rel=1e-5, abs=1e-7)

    for weights, slopes in zip(network.weights(), gradient.weights(), strict=True):
        for index in np.ndindex(weights.shape):
            assert slopes[index] == slope(weights, index)
    for i, j in combinations(range(5), 2):
        assert gradient.adjacency[i, j] == slope(network.adjacency, ([i, j], [j, i]))
