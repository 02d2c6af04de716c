"""Generalized Geometric Dirichlet Means."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from polytopic._checks.counts import as_counts, is_whole
from polytopic._checks.parameters import Interval, StrOptions
from polytopic._messages.warnings import FRACTIONS, warn
from polytopic._runtime.threads import Workers
from polytopic.geometry.dirichlet import ALPHA_RANGE, extension, matching_alpha
from polytopic.geometry.moments import principal_subspace
from polytopic.geometry.projection import project_points
from polytopic.topics._base import TopicPolytope


class GeneralizedGDM(TopicPolytope):
    """Generalized GDM, which finds the vertices of a simplex of any shape from noisy points inside it.

    It whitens the points, which makes the simplex equilateral. It then runs k-means, and extends all the centroids by
    a factor that depends on α. The method was later published as VLAD (Yurochkin, Guha, Sun and Nguyen, 2019).

    Parameters
    ----------
    n_components : int
        The number of vertices, or topics.
    alpha : float, optional
        The parameter α of the symmetric Dirichlet distribution of the shares. By default it is estimated, between 0.05
        and 6.
    noise : {"multinomial", "poisson", "gaussian"}, default="multinomial"
        Use "multinomial" for word counts, "poisson" for counts whose scale matters, and "gaussian" for real numbers.
    n_init : int, default=10
        The number of k-means++ restarts. The one with the lowest error is kept.
    max_steps : int, default=300
        The maximum number of k-means steps in each restart.
    random_state : int or RandomState, optional
        The seed of the restarts.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The vertices. Depending on `noise`, they are word probabilities, rates or means.
    n_components_ : int
        The number of vertices.
    alpha_ : float or None
        The given or estimated α. It cannot be estimated for a single vertex, and is then None.
    centroids_ : ndarray of shape (n_components, n_features)
        The k-means centroids, before they were extended.

    Examples
    --------
    >>> from polytopic.simulate import simulate_simplex
    >>> points = simulate_simplex(500, n_dimensions=50, n_vertices=3, noise="gaussian", random_state=0).points
    >>> GeneralizedGDM(3, alpha=1.0, noise="gaussian", random_state=0).fit(points).components_.shape
    (3, 50)
    """

    centroids_: np.ndarray
    _parameter_constraints: ClassVar[dict[str, list]] = TopicPolytope._parameter_constraints | {
        "alpha": [None, Interval(Real, 0, None, closed="neither")],
        "noise": [StrOptions({"multinomial", "poisson", "gaussian"})],
        **{name: [Interval(Integral, 1, None, closed="left")] for name in ("n_components", "n_init", "max_steps")},
    }

    def __init__(
        self,
        n_components: int,
        alpha: float | None = None,
        noise: str = "multinomial",
        *,
        n_init: int = 10,
        max_steps: int = 300,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.noise = noise
        self.n_init = n_init
        self.max_steps = max_steps
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None) -> Self:
        """Find the vertices.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The points. With multinomial noise they are word counts, and empty rows are skipped.
        y : None, optional
            Ignored.

        Returns
        -------
        self
            The fitted model.
        """
        self._validate_params()
        if self.noise == "multinomial":
            return super().fit(X)
        points = self._as_points(X)
        if fractions := self.noise == "poisson" and not is_whole(points):
            warn(FRACTIONS)
        origin = 0 if sparse.issparse(points) else points[0]  # Dense points may lie far from 0, and can be moved.
        with Workers(self.n_jobs) as workers:
            moved = points if sparse.issparse(points) else points - origin
            vertices = self._vertices(moved, np.ones(points.shape[0]), None if fractions else self.noise, workers)
        vertices, self.centroids_ = vertices + origin, self.centroids_ + origin
        if len(vertices) == 1:
            warn(self._explain_one_topic(points.shape[0]))
        validate_data(self, X, skip_check_array=True)
        self.components_ = np.maximum(vertices, 0) if self.noise == "poisson" else vertices
        self.n_components_ = len(vertices)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Express each point as a mixture of the vertices.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The points.

        Returns
        -------
        ndarray of shape (n_samples, n_components)
            The barycentric coordinates of the nearest point in the simplex. Each row sums to 1.
        """
        if self.noise == "multinomial":
            return super().transform(X)
        check_is_fitted(self, "components_")
        points = self._as_points(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        with Workers(self.n_jobs) as workers:
            return project_points(points, self.components_, workers)

    def _find_topics(self, counts: sparse.csr_array, workers: Workers) -> np.ndarray:
        documents = counts[np.diff(counts.indptr) > 0].astype(np.float64, copy=False)
        lengths = documents.sum(axis=1)
        noise = "multinomial" if is_whole(counts) and lengths.mean() > 1 else None
        vertices = self._vertices(normalize(documents, "l1", copy=False), lengths, noise, workers)
        return normalize(np.maximum(vertices, 0), "l1")

    def _vertices(self, points: Any, weights: np.ndarray, noise: str | None, workers: Workers) -> np.ndarray:
        if self.n_components == 1:
            self.alpha_, self.centroids_ = self.alpha, np.atleast_2d(weights @ points / weights.sum())
            return self.centroids_
        space = principal_subspace(points, weights, self.n_components - 1, noise)
        if len(space.axes) < self.n_components - 1:
            raise ValueError(
                f"{self.n_components} vertices need distinct documents that span {self.n_components - 1} dimensions, "
                f"but those of X (n_samples={points.shape[0]}, n_features={points.shape[1]}) span {len(space.axes)}."
            )
        centroids = self._k_means(space.whitened, weights, workers) * space.spreads
        self.alpha_ = self.alpha or matching_alpha(centroids, space.signal, space.purity)
        if self.alpha is None and np.isclose(self.alpha_, ALPHA_RANGE, rtol=0.01).any():
            warn(f"The estimate of α stopped at its limit, {self.alpha_:.2g}. Give alpha, or check n_components.")
        self.centroids_ = space.centre + centroids @ space.axes
        return space.centre + extension(self.alpha_, self.n_components, space.purity) * centroids @ space.axes

    def _k_means(self, points: np.ndarray, weights: np.ndarray, workers: Workers) -> np.ndarray:
        def restart(seed: int) -> KMeans:
            with threadpool_limits(1, "openmp"):  # Its sums depend on its number of threads.
                model = KMeans(self.n_components, n_init=1, max_iter=self.max_steps, tol=0, random_state=seed)
                return model.fit(points, sample_weight=weights)

        seeds = check_random_state(self.random_state).randint(2**31, size=self.n_init)
        return min(workers.map(restart, seeds), key=lambda model: model.inertia_).cluster_centers_

    def _as_points(self, X: Any) -> Any:
        if self.noise == "poisson":
            return as_counts(X).astype(np.float64, copy=False)
        points = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
        points = sparse.csr_array(points) if sparse.issparse(points) else points
        if len(bad := np.flatnonzero(~np.isfinite(points.sum(axis=1)))):
            raise ValueError(f"X holds NaN or infinity in row {bad[0]} (counting from 0).")
        return points

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = self.noise != "gaussian"
        return tags
