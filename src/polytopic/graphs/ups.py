"""A classifier of signals on a graph that it is not given."""

import os
from copy import copy
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from polytopic._checks.numbers import finite_rows
from polytopic._checks.parameters import Interval
from polytopic._runtime.threads import Workers
from polytopic.graphs.descent import Penalties, descend
from polytopic.graphs.network import Network, log_probabilities, random_network
from polytopic.storage.archive import save

_FIRST_DEGREE = 0.5  # The sum of a node's weights in the complete graph from which the fit starts.
_LEAST_SCALE = 0.1  # A column is divided by at least this fraction of its range.
_JUDGED_STEPS, _ROWS_PER_BLOCK = 100, 512


class UPSClassifier(ClassifierMixin, BaseEstimator):
    """Classify signals on a graph, and learn the graph at the same time.

    Each column of the data is a node. The model is a network of graph filters, H ← relu(Σ_k A^k H W_k + b), where the
    adjacency matrix A is symmetric and non-negative, with a zero diagonal. The fit minimises the mean of
    cross-entropy + smoothness · ½‖x − Ax‖², plus sparsity · Σ_{i<j} A_ij and an L2 penalty on the weights. The talk
    gives this idea in one sentence, and every detail is ours.

    Parameters
    ----------
    channels : tuple or list of int, default=(16,)
        The width of each layer.
    order : int, default=2
        The highest power of A in a filter.
    sparsity : float, default=0.015
        The L1 penalty on the edges. A higher value keeps fewer edges.
    smoothness : float, default=0.3
        How strongly the graph should also predict each node from its neighbours. At 0, only the classes shape it.
    adjacency : array-like or sparse matrix of shape (n_nodes, n_nodes), optional
        A symmetric, non-negative graph to use instead of learning one.
    weight_decay : float, default=0.001
        The L2 penalty on the filters, and on the output weights that all nodes share.
    node_decay : float, default=0.02
        The L2 penalty on each node's correction to the shared output weights.
    n_steps : int, default=1500
        The number of gradient steps. Raise it if there are many more than 10,000 rows.
    batch_size : int, default=128
        The number of rows in each step.
    learning_rate : float, default=0.01
        The initial step size, which falls to zero along a cosine.
    n_init : int, default=4
        The number of training runs, of which the best is kept. Several are needed because a run can settle on the
        complement of the true graph. With a given `adjacency`, there is only one run.
    random_state : int or RandomState, optional
        The seed of the initial weights and of the batches.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Attributes
    ----------
    adjacency_ : ndarray of shape (n_nodes, n_nodes)
        The learnt graph, in which dropped edges are exactly zero. A given graph is scaled to a spectral norm of 1.
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    loss_curve_ : ndarray of shape (n_steps,)
        The objective on each step's batch.

    Examples
    --------
    >>> from polytopic.simulate import simulate_signals
    >>> data = simulate_signals(200, n_nodes=6, n_edges=5, random_state=0)
    >>> UPSClassifier(n_steps=50, random_state=0).fit(data.signals, data.y).adjacency_.shape
    (6, 6)
    """

    _parameter_constraints: ClassVar[dict[str, list]] = {
        "channels": [list, tuple],
        "adjacency": [None, "array-like", "sparse matrix"],
        "learning_rate": [Interval(Real, 0, None, closed="neither")],
        "random_state": ["random_state"],
        **{name: [Interval(Integral, 1, None, closed="left")] for name in ("order", "n_init", "n_steps", "batch_size")},
        **{
            name: [Interval(Real, 0, None, closed="left")]
            for name in ("sparsity", "smoothness", "weight_decay", "node_decay")
        },
    }

    def __init__(
        self,
        *,
        channels: tuple[int, ...] | list[int] = (16,),
        order: int = 2,
        sparsity: float = 0.015,
        smoothness: float = 0.3,
        adjacency: Any = None,
        weight_decay: float = 1e-3,
        node_decay: float = 0.02,
        n_steps: int = 1500,
        batch_size: int = 128,
        learning_rate: float = 0.01,
        n_init: int = 4,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.channels = channels
        self.order = order
        self.sparsity = sparsity
        self.smoothness = smoothness
        self.adjacency = adjacency
        self.weight_decay = weight_decay
        self.node_decay = node_decay
        self.n_steps = n_steps
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.n_init = n_init
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the graph and the network's weights.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_nodes)
            The signals.
        y : array-like of shape (n_samples,)
            The class of each signal.

        Returns
        -------
        self
            The fitted model.
        """
        self._validate_params()
        if not self.channels or not all(isinstance(width, Integral) and width > 0 for width in self.channels):
            raise ValueError(f"channels must hold a positive whole number for each layer, got {self.channels!r}.")
        samples = finite_rows(clone(self), X, reset=True)
        classes, codes = _classes(y, len(samples))
        mean, scale, graph = samples.mean(axis=0), _scales(samples), self._first_graph(samples.shape[1])
        standard = ((samples - mean) / scale).astype(np.float32)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        with Workers(self.n_jobs) as workers:
            starts = range(self.n_init if self.adjacency is None else 1)
            runs = workers.map(lambda start: self._train(graph, standard, codes, seed, start), starts)
        # All runs see the same batches, so their last losses compare.
        network, losses = min(runs, key=lambda run: np.nan_to_num(run[1][-_JUDGED_STEPS:].mean(), nan=np.inf))
        if not np.isfinite(losses).all():
            raise ValueError(f"The descent diverged. Lower learning_rate={self.learning_rate} or order={self.order}.")

        validate_data(self, X, skip_check_array=True)
        self.classes_, self.mean_, self.scale_, self.loss_curve_ = classes, mean, scale, losses
        self.adjacency_ = network.adjacency.astype(np.float64)
        self.weights_ = {name: value for name, value in vars(network).items() if name != "adjacency"}
        return self

    def _train(
        self, graph: np.ndarray, samples: np.ndarray, classes: np.ndarray, seed: int, start: int
    ) -> tuple[Network, np.ndarray]:
        rng = np.random.default_rng([seed, 1 + start])
        network = random_network(graph.copy(), self.channels, self.order, classes.max() + 1, rng)
        with np.errstate(over="ignore", invalid="ignore"):  # `fit` reports a divergence.
            return network, descend(
                network,
                samples,
                classes,
                Penalties(self.sparsity, self.smoothness, self.weight_decay, self.node_decay),
                n_steps=self.n_steps,
                batch_size=self.batch_size,
                learning_rate=self.learning_rate,
                learn_graph=self.adjacency is None,
                rng=np.random.default_rng(seed),
            )

    def _first_graph(self, n_nodes: int) -> np.ndarray:
        if self.adjacency is None:
            return ((1 - np.eye(n_nodes)) * _FIRST_DEGREE / n_nodes).astype(np.float32)
        given = _dense(self.adjacency)
        if given.shape != (n_nodes, n_nodes):
            raise ValueError(f"X has {n_nodes} columns, but adjacency has the shape {given.shape}.")
        if not (np.isfinite(given).all() and (given >= 0).all() and np.allclose(given, given.T, atol=0)):
            raise ValueError("adjacency must be finite, non-negative and symmetric.")
        given = given + given.T
        return (given / (np.linalg.eigvalsh(given)[-1] or 1)).astype(np.float32)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Predict the log-probability of each class.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_nodes)
            The signals.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The log-probabilities, in the order of `classes_`.
        """
        check_is_fitted(self)
        samples = (finite_rows(self, X, reset=False) - self.mean_) / self.scale_
        network = Network(self.adjacency_, **self.weights_)
        blocks = np.split(samples, range(_ROWS_PER_BLOCK, len(samples), _ROWS_PER_BLOCK))
        with Workers():
            return np.concatenate([log_probabilities(network, block.T).T for block in blocks])

    def predict_proba(self, X: Any) -> np.ndarray:
        """Predict the probability of each class.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_nodes)
            The signals.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The probabilities, in the order of `classes_`.
        """
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        """Predict the class of each signal.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_nodes)
            The signals.

        Returns
        -------
        ndarray of shape (n_samples,)
            The most probable classes.
        """
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to a file that `polytopic.load` can read.

        Parameters
        ----------
        path : str or path-like
            The file to write. If saving fails, any earlier file there is left unchanged.
        """
        check_is_fitted(self)
        # A model file holds plain arrays, not sparse matrices or frames.
        save(self if self.adjacency is None else copy(self).set_params(adjacency=_dense(self.adjacency)), path)


def _dense(graph: Any) -> np.ndarray:
    return np.asarray(graph.toarray() if sparse.issparse(graph) else graph, dtype=np.float64)


def _classes(y: Any, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's place among them."""
    if y is None:
        raise ValueError("UPSClassifier requires y to be passed, but the target y is None.")
    y = column_or_1d(y, warn=True)
    if len(y) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(y)}.")
    if (missing := pd.isna(y)).any():
        raise ValueError(f"y is NaN or missing in row {missing.argmax()} (counting from 0).")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes[0]}; at least two are needed.")
    return classes, codes


def _scales(samples: np.ndarray) -> np.ndarray:
    """Each column's deviation, with a floor so that a node that rarely moves, like a corner pixel, makes no spikes."""
    scales = np.maximum(samples.std(axis=0), _LEAST_SCALE * (ranges := np.ptp(samples, axis=0)))
    return np.where((ranges > 0) & (scales > 0), scales, 1)
