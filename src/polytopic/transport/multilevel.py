"""Multilevel Wasserstein means."""

import os
import warnings
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from polytopic._checks.numbers import finite_rows
from polytopic._checks.parameters import Interval
from polytopic._runtime.threads import Workers
from polytopic.matching.labels import as_column, group_codes
from polytopic.storage.archive import save
from polytopic.transport.clusters import assign, update_centres
from polytopic.transport.local import move_atoms, on_shared_atoms, own_atoms, route_groups
from polytopic.transport.measures import Measure, Measures, empirical, solver
from polytopic.transport.quantise import quantise
from polytopic.transport.starts import first_centres


class MultilevelWassersteinMeans(BaseEstimator):
    """Cluster groups of points by their distributions, and at the same time the points within each group.

    For m groups with empirical measures P_j, it minimises Σ_j [W₂²(G_j, P_j) + min_i W₂²(G_j, H_i) / m]. The local
    measures G_j summarise the groups, and the global measures H_i summarise the clusters. Each consists of a few
    weighted points, called atoms. See Ho, Nguyen, Yurochkin, Bui, Huynh and Phung, "Multilevel clustering via
    Wasserstein means" (2017). `fit` and `predict` need the `transport` extra.

    Parameters
    ----------
    n_clusters : int
        The number of clusters of groups.
    n_local_atoms : int, default=10
        The maximum number of atoms in a group's measure. More atoms tell finer shapes apart.
    n_global_atoms : int, default=20
        The maximum number of atoms in a cluster's measure.
    n_shared_atoms : int, optional
        If given, all the groups use one set of at most this many atoms, and `n_local_atoms` is ignored.
    n_init : int, default=4
        The number of short trial runs. The fit continues from the best one.
    max_iter : int, default=100
        The maximum number of rounds.
    tol : float, default=0.001
        The fit stops when a round changes each of the objective's two terms by at most this fraction.
    random_state : int or RandomState, optional
        The seed of the trial runs.
    n_jobs : int, optional
        The number of threads, which are used only if the groups average at least 300 points. By default all the
        available cores are used. It does not change the result.

    Attributes
    ----------
    groups_ : ndarray of shape (n_groups,)
        The names of the groups, sorted.
    labels_ : ndarray of shape (n_groups,)
        The cluster of each group.
    local_measures_, global_measures_ : list of (atoms, weights)
        The measure of each group, and of each cluster.
    local_atoms_, local_weights_, global_atoms_, global_weights_ : ndarray
        The same measures as arrays, padded with zero weights. Shared atoms are stored once, as `local_atoms_[0]`.
    objective_ : float
        The final value of the objective.
    objective_history_ : ndarray of shape (n_iter_,)
        The objective after each round.
    n_iter_ : int
        The number of rounds that were run.

    Examples
    --------
    >>> points = [[0.0], [0.2], [0.1], [0.3], [9.0], [9.4]]
    >>> model = MultilevelWassersteinMeans(2, random_state=0).fit(points, groups=["a", "a", "b", "b", "c", "c"])
    >>> a, b, c = model.labels_
    >>> print(a == b, a == c)
    True False
    """

    _parameter_constraints: ClassVar[dict[str, list]] = {
        "n_shared_atoms": [None, Interval(Integral, 1, None, closed="left")],
        "tol": [Interval(Real, 0, None, closed="left")],
        "random_state": ["random_state"],
        **{
            name: [Interval(Integral, 1, None, closed="left")]
            for name in ("n_clusters", "n_local_atoms", "n_global_atoms", "n_init", "max_iter")
        },
    }

    def __init__(
        self,
        n_clusters: int,
        *,
        n_local_atoms: int = 10,
        n_global_atoms: int = 20,
        n_shared_atoms: int | None = None,
        n_init: int = 4,
        max_iter: int = 100,
        tol: float = 1e-3,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_local_atoms = n_local_atoms
        self.n_global_atoms = n_global_atoms
        self.n_shared_atoms = n_shared_atoms
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None, *, groups: Any = None) -> Self:
        """Find the clusters of groups.

        Parameters
        ----------
        X : array-like of shape (n_points, n_features)
            The points of all the groups.
        y : None, optional
            Ignored.
        groups : array-like of shape (n_points,)
            The group of each point. It must be given.

        Returns
        -------
        self
            The fitted model.
        """
        self._validate_params()
        solver()
        measures, names = _split(finite_rows(clone(self), X, reset=True), groups)
        if self.n_clusters > len(names):
            raise ValueError(f"n_clusters={self.n_clusters} is more than the number of groups, {len(names)}.")
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        with Workers(self.n_jobs) as workers:
            local, centres, labels, history = self._alternate(measures, seed, workers)

        validate_data(self, X, skip_check_array=True)
        self.groups_, self.labels_, self.seed_ = np.array(names, dtype=object), labels, seed
        self.local_atoms_, self.local_weights_ = local.atoms, local.weights
        self.global_atoms_, self.global_weights_ = centres.atoms, centres.weights
        self.objective_, self.objective_history_, self.n_iter_ = history[-1], np.array(history), len(history)
        if (found := len(np.unique(labels))) < self.n_clusters:
            message = f"Only {found} of the {self.n_clusters} clusters have groups: too few groups differ."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def _alternate(
        self, groups: list[Measure], seed: int, workers: Workers
    ) -> tuple[Measures, Measures, np.ndarray, list[float]]:
        """Improve the global and local measures in turn. Each round stops at the step that gives the objective."""
        rng, pull, shared = np.random.default_rng(seed), 1 / len(groups), self.n_shared_atoms is not None
        local = self._first_local_measures(groups, seed, workers)
        centres = first_centres(local, self.n_clusters, self.n_global_atoms, self.n_init, rng)
        labels, gaps = assign(local, centres)
        terms, history = np.full(2, np.inf), []
        for _ in range(self.max_iter):
            centres = update_centres(local, centres, labels, gaps, self.n_global_atoms, rng)
            routes = route_groups(groups, local, [centres[label] for label in labels], pull, workers)
            fitted = Measures(local.atoms, routes.weights)
            labels, gaps = assign(fitted, centres)
            # The local term is about m times the global one, and would hide its progress in their sum.
            before, terms = terms, np.array([routes.error.sum(), pull * gaps.sum()])
            history.append(float(terms.sum()))
            if (np.abs(before - terms) <= self.tol * terms + _rounding(fitted, terms)).all():
                break
            local = move_atoms(fitted, routes, shared)
        else:
            message = f"The fit had not settled after max_iter={self.max_iter} rounds."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return fitted, Measures.stack(centres), labels, history

    def _first_local_measures(self, groups: list[Measure], seed: int, workers: Workers) -> Measures:
        if self.n_shared_atoms is None:
            return own_atoms(groups, self.n_local_atoms, seed, workers)
        points, weights = map(np.concatenate, zip(*groups, strict=True))
        pooled = quantise(Measure(points, weights / len(groups)), self.n_shared_atoms, np.random.default_rng(seed))
        return on_shared_atoms(groups, pooled.atoms, workers)

    def predict(self, X: Any, *, groups: Any = None) -> np.ndarray:
        """Assign new groups to the fitted clusters.

        Parameters
        ----------
        X : array-like of shape (n_points, n_features)
            The points of all the groups.
        groups : array-like of shape (n_points,)
            The group of each point. It must be given.

        Returns
        -------
        ndarray of shape (n_groups,)
            The cluster of each group, in the sorted order of the groups' names.
        """
        check_is_fitted(self)
        measures, _ = _split(finite_rows(self, X, reset=False), groups)
        with Workers(self.n_jobs) as workers:
            if self.n_shared_atoms is None:
                local = own_atoms(measures, self.n_local_atoms, self.seed_, workers)
            else:
                local = on_shared_atoms(measures, self.local_atoms_[0], workers)
            return assign(local, self.global_measures_)[0]

    def fit_predict(self, X: Any, y: None = None, *, groups: Any = None) -> np.ndarray:
        """Find the clusters of groups, and return `labels_`.

        Parameters
        ----------
        X : array-like of shape (n_points, n_features)
            The points of all the groups.
        y : None, optional
            Ignored.
        groups : array-like of shape (n_points,)
            The group of each point. It must be given.

        Returns
        -------
        ndarray of shape (n_groups,)
            The cluster of each group, in the sorted order of the groups' names.
        """
        return self.fit(X, groups=groups).labels_

    @property
    def local_measures_(self) -> list[Measure]:
        return list(Measures(self.local_atoms_, self.local_weights_))

    @property
    def global_measures_(self) -> list[Measure]:
        return list(Measures(self.global_atoms_, self.global_weights_))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to a file that `polytopic.load` can read.

        Parameters
        ----------
        path : str or path-like
            The file to write. If saving fails, any earlier file there is left unchanged.
        """
        check_is_fitted(self)
        save(self, path)


def _rounding(local: Measures, terms: np.ndarray) -> float:
    """The change that rounding alone can make, which is all that is left when a term is zero."""
    return 1e-12 * terms.sum() + len(local) * (1e-14 * np.abs(local.atoms).max()) ** 2


def _split(points: np.ndarray, groups: Any) -> tuple[list[Measure], list[Any]]:
    """Each group's empirical measure, and the groups' names, in sorted order."""
    if groups is None:
        raise ValueError("Give the group of each row of X, as groups=….")
    codes, names = group_codes(as_column(groups, "groups", len(points), "rows"))
    parts = np.split(points[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
    return [empirical(part) for part in parts], names
