"""The ways to cluster groups that the experiments compare."""

from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from polytopic.transport.measures import Measure, solver
from polytopic.transport.multilevel import MultilevelWassersteinMeans


class Clustering(NamedTuple):
    """Each group's cluster, in sorted order, and the measures if the method has them."""

    labels: np.ndarray
    local_measures: list[Measure] | None = None
    global_measures: list[Measure] | None = None


def timed_clustering(
    method: str, points: np.ndarray, groups: np.ndarray, model: dict[str, Any], seed: int, threads: int
) -> tuple[Clustering, float]:
    """One of "free", "shared", "three_stage" and "means", and its seconds. All get the sizes in `model`."""
    estimator = MultilevelWassersteinMeans(**model, random_state=seed, n_jobs=threads)
    if method != "shared":
        estimator.set_params(n_shared_atoms=None)
    solver()  # Its import stays out of the time.
    start = perf_counter()
    if method in ("free", "shared"):
        estimator.fit(points, groups=groups)
        found = Clustering(estimator.labels_, estimator.local_measures_, estimator.global_measures_)
    else:
        codes = np.unique(groups, return_inverse=True)[1]
        parts = np.split(points[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
        with threadpool_limits(1):  # KMeans is faster without threads on so few points.
            found = {"three_stage": _three_stage, "means": _of_means}[method](parts, estimator)
    return found, perf_counter() - start


def _three_stage(groups: list[np.ndarray], like: MultilevelWassersteinMeans) -> Clustering:
    """k-means within groups, across their atoms, and within each cluster. A group goes where most of its mass does."""
    local = [_k_means(points, None, like.n_local_atoms, like.random_state) for points in groups]
    atoms, weights = map(np.concatenate, zip(*local, strict=True))
    across = KMeans(like.n_clusters, n_init=like.n_init, random_state=like.random_state)
    clusters = across.fit_predict(atoms, sample_weight=weights)
    centres = [
        _k_means(atoms[clusters == cluster], weights[clusters == cluster], like.n_global_atoms, like.random_state)
        for cluster in np.unique(clusters)
    ]
    by_group = np.split(clusters, np.cumsum([len(measure.weights) for measure in local])[:-1])
    labels = [np.bincount(own, measure.weights).argmax() for own, measure in zip(by_group, local, strict=True)]
    return Clustering(np.array(labels), local, centres)


def _of_means(groups: list[np.ndarray], like: MultilevelWassersteinMeans) -> Clustering:
    means = np.array([points.mean(axis=0) for points in groups])
    return Clustering(KMeans(like.n_clusters, n_init=like.n_init, random_state=like.random_state).fit_predict(means))


def _k_means(points: np.ndarray, weights: np.ndarray | None, n_atoms: int, seed: int) -> Measure:
    model = KMeans(min(n_atoms, len(points)), random_state=seed).fit(points, sample_weight=weights)
    masses = np.bincount(model.labels_, weights, model.n_clusters)
    return Measure(model.cluster_centers_[masses > 0], masses[masses > 0] / masses.sum())
