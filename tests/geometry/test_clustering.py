import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from polytopic._checks.counts import as_counts
from polytopic.geometry.cloud import CentredCloud, unit
from polytopic.geometry.clustering import k_means, spherical_k_means


@pytest.mark.parametrize("steps", [0, 1, 30])
@pytest.mark.parametrize("k", [3, 40])
def test_spherical_k_means_with_bounds_matches_the_plain_loop(small, frequencies, k, steps):
    points = frequencies - frequencies.mean(axis=0)
    directions = points[:k]
    for _ in range(steps):
        labels = np.argmax(points @ unit(directions).T, axis=1)
        directions = np.array([points[labels == j].mean(axis=0) for j in range(k)])
    scores = points @ unit(directions).T

    found = spherical_k_means(CentredCloud(small.counts), points[:k], steps)
    assert np.array_equal(found.labels, scores.argmax(axis=1))
    assert found.centroids == pytest.approx(directions, abs=1e-7)
    assert found.scores == pytest.approx(scores.max(axis=1), abs=1e-6)


@pytest.mark.parametrize("k", [5, 35])
def test_weighted_k_means_is_a_fixed_point_as_good_as_scikit_learns(small, rng, k):
    counts = rng.binomial(small.counts.toarray(), rng.uniform(0.2, 1, (1200, 1)))
    lengths = counts.sum(axis=1)
    points, cloud = counts / lengths[:, None], CentredCloud(as_counts(counts), weighted=True)
    found = k_means(cloud, k, np.random.RandomState(0), restarts=5, max_steps=200)

    centroids = found.centroids + cloud.centre
    distances = cdist(points, centroids, "sqeuclidean")
    means = [np.average(points[found.labels == j], axis=0, weights=lengths[found.labels == j]) for j in range(k)]
    assert np.array_equal(found.labels, distances.argmin(axis=1))
    assert centroids == pytest.approx(np.array(means), abs=1e-7)
    reference = KMeans(k, n_init=5, random_state=0).fit(points, sample_weight=lengths)
    assert lengths @ distances.min(axis=1) <= 1.01 * reference.inertia_
