"""Stochastic descent on a network: Adam for the weights, and a proximal step for the graph."""

from dataclasses import dataclass

import numpy as np

from polytopic.graphs.network import Network, cross_entropy, neighbour_error

_MOMENTUM, _MEMORY = 0.9, 0.99
_RAMP = 1 / 3  # The L1 penalty grows over this share of the steps, so that the filters can find a use for an edge.
_SETTLED = 3 / 4  # From here on a dropped edge stays dropped, or the batches' noise would leave few exact zeros.


@dataclass(frozen=True)
class Penalties:
    """The weights of the objective's terms beside the cross-entropy; `UPSClassifier` describes them."""

    sparsity: float
    smoothness: float
    weight_decay: float
    node_decay: float


class _Moments:
    """Adam's running means of a gradient and of its square."""

    def __init__(self) -> None:
        self._mean, self._square, self._count = np.float32(0), np.float32(0), 0

    def update(self, gradient: np.ndarray, square: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean gradient, and the root mean square by which to divide it."""
        self._count += 1
        self._mean = mean = _MOMENTUM * self._mean + (1 - _MOMENTUM) * gradient
        self._square = square = _MEMORY * self._square + (1 - _MEMORY) * square
        return mean / (1 - _MOMENTUM**self._count), np.sqrt(square / (1 - _MEMORY**self._count)) + 1e-8


def smooth_loss(
    network: Network, signals: np.ndarray, classes: np.ndarray, penalties: Penalties
) -> tuple[float, Network]:
    """The objective without its L1 term, and the gradient. An edge's is the sum over its two entries of A."""
    loss, gradient = cross_entropy(network, signals, classes)
    error, slope = neighbour_error(network.adjacency, signals)
    loss += penalties.smoothness * error
    directed = gradient.adjacency + penalties.smoothness * slope
    gradient.adjacency = directed + directed.T
    np.fill_diagonal(gradient.adjacency, 0)
    for weights, slope, decay in zip(
        [*network.filters, network.pooled, network.readout],
        [*gradient.filters, gradient.pooled, gradient.readout],
        [*[penalties.weight_decay] * (len(network.filters) + 1), penalties.node_decay],
        strict=True,
    ):
        loss += decay * float(np.square(weights).sum()) / 2
        slope += decay * weights
    return loss, gradient


def descend(
    network: Network,
    samples: np.ndarray,
    classes: np.ndarray,
    penalties: Penalties,
    *,
    n_steps: int,
    batch_size: int,
    learning_rate: float,
    learn_graph: bool,
    rng: np.random.Generator,
) -> np.ndarray:
    """Train `network` in place on samples × nodes, and give the objective on each step's batch."""
    weights, adjacency, losses = network.weights(), network.adjacency, np.empty(n_steps)
    moments, edge_moments = [_Moments() for _ in weights], _Moments()
    for step in range(n_steps):
        batch = rng.integers(len(samples), size=batch_size) if len(samples) > batch_size else slice(None)
        loss, gradient = smooth_loss(network, np.ascontiguousarray(samples[batch].T), classes[batch], penalties)
        losses[step] = loss + penalties.sparsity * adjacency.sum() / 2
        progress = step / n_steps
        rate = learning_rate * float(1 + np.cos(np.pi * progress)) / 2
        for array, slope, moment in zip(weights, gradient.weights(), moments, strict=True):
            mean, size = moment.update(slope, np.square(slope))
            array -= rate * mean / size
        if learn_graph:
            # One step size for all edges: with one each, an edge that only noise moves would move as fast as any.
            mean, size = edge_moments.update(gradient.adjacency, np.square(gradient.adjacency).mean())
            moved = adjacency - rate / size * (mean + penalties.sparsity * min(1, progress / _RAMP))
            adjacency[:] = np.maximum(moved, 0) * (adjacency > 0 if progress >= _SETTLED else 1)
    return losses
