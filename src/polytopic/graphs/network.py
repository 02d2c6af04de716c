"""A network of polynomial graph filters: its scores, its loss and their gradients.

Signals are channels × nodes × samples, so that a hop along the graph, the mixing of channels and the read-out are
each a matrix product with nothing to transpose.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import log_softmax


@dataclass
class Network:
    """Layers H ← relu(Σ_k A^k H W_k + b), then class scores that are linear in the last H."""

    adjacency: np.ndarray  # A: nodes × nodes
    filters: list[np.ndarray]  # For each layer, its W_k: channels out × powers × channels in
    biases: list[np.ndarray]
    pooled: np.ndarray  # The read-out that all nodes share: classes × channels
    readout: np.ndarray  # Each node's departure from it: classes × channels × nodes
    intercept: np.ndarray

    def weights(self) -> list[np.ndarray]:
        """Every array but the adjacency."""
        return [*self.filters, *self.biases, self.pooled, self.readout, self.intercept]


def random_network(
    adjacency: np.ndarray, channels: Sequence[int], order: int, n_classes: int, rng: np.random.Generator
) -> Network:
    """He's start for the filters and a zero read-out, in the adjacency's precision."""
    dtype = adjacency.dtype
    filters = [
        rng.normal(0, np.sqrt(2 / (before * (order + 1))), (after, order + 1, before)).astype(dtype)
        for before, after in pairwise([1, *channels])
    ]
    biases = [np.zeros(width, dtype) for width in channels]
    readout = np.zeros((n_classes, channels[-1], len(adjacency)), dtype)
    return Network(adjacency, filters, biases, readout[:, :, 0].copy(), readout, np.zeros(n_classes, dtype))


def log_probabilities(network: Network, signals: np.ndarray) -> np.ndarray:
    """Classes × samples, for signals that are nodes × samples."""
    return _forward(network, signals)[0]


def cross_entropy(network: Network, signals: np.ndarray, classes: np.ndarray) -> tuple[float, Network]:
    """The mean loss, and its gradient in the shape of a network, with each entry of A taken on its own."""
    logs, hops, outputs = _forward(network, signals)
    n_nodes, size = signals.shape
    truth = classes, np.arange(size)
    errors = np.exp(logs)
    errors[truth] -= 1
    errors /= size

    readout = (errors @ outputs[-1].reshape(-1, size).T).reshape(network.readout.shape)
    gradient = Network(np.zeros_like(network.adjacency), [], [], readout.sum(axis=2), readout, errors.sum(axis=1))
    above = _class_weights(network).T @ errors
    for filters, powers, output in zip(network.filters[::-1], hops[::-1], outputs[::-1], strict=True):
        width = len(filters)
        above = above.reshape(width, -1) * (output.reshape(width, -1) > 0)
        gradient.biases.insert(0, above.sum(axis=1))
        gradient.filters.insert(0, (above @ powers.reshape(-1, n_nodes * size).T).reshape(filters.shape))
        by_power = (filters.reshape(width, -1).T @ above).reshape(powers.shape)
        above = by_power[-1]
        for power in reversed(range(len(powers) - 1)):  # Horner's rule, back through each hop.
            gradient.adjacency += (above @ powers[power].transpose(0, 2, 1)).sum(axis=0)
            above = by_power[power] + network.adjacency.T @ above
    return float(-logs[truth].mean()), gradient


def neighbour_error(adjacency: np.ndarray, signals: np.ndarray) -> tuple[float, np.ndarray]:
    """Half the mean of ‖x − Ax‖², which is low if each node's neighbours predict it, and its gradient in A."""
    residuals, size = adjacency @ signals - signals, signals.shape[1]
    return float(np.square(residuals).sum() / (2 * size)), residuals @ signals.T / size


def _forward(network: Network, signals: np.ndarray) -> tuple[np.ndarray, list[np.ndarray], list[np.ndarray]]:
    """The log-probabilities, and each layer's A^k H and output."""
    hidden, hops, outputs = signals[None], [], []
    for filters, bias in zip(network.filters, network.biases, strict=True):
        width, n_powers, _ = filters.shape
        powers = np.empty((n_powers, *hidden.shape), hidden.dtype)
        powers[0] = hidden
        for power in range(1, n_powers):
            np.matmul(network.adjacency, powers[power - 1], out=powers[power])
        hidden = filters.reshape(width, -1) @ powers.reshape(-1, signals.size)
        hidden += bias[:, None]
        hidden = np.maximum(hidden, 0, out=hidden).reshape(width, *signals.shape)
        hops.append(powers)
        outputs.append(hidden)
    scores = _class_weights(network) @ hidden.reshape(-1, signals.shape[1]) + network.intercept[:, None]
    return log_softmax(scores, axis=0), hops, outputs


def _class_weights(network: Network) -> np.ndarray:
    return (network.readout + network.pooled[:, :, None]).reshape(len(network.readout), -1)
