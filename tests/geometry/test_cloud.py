import numpy as np
import pytest
from scipy import sparse

from polytopic._checks.counts import as_counts
from polytopic.geometry._kernels import PANEL_WIDTH
from polytopic.geometry.cloud import CentredCloud, unit


@pytest.mark.parametrize("weighted", [False, True])
def test_every_product_matches_the_dense_centred_matrix(each_rng, ragged, weighted):
    counts, n_vectors = np.pad(ragged, ((1, 1), (0, 0))), each_rng.choice([1, 15, 16, 17, 37])
    cloud = CentredCloud(as_counts(counts), weighted=weighted)

    assert np.array_equal(cloud.documents, np.flatnonzero(counts.any(axis=1)))
    lengths = counts[cloud.documents].sum(axis=1)
    points = counts[cloud.documents] / lengths[:, None]
    centre = np.average(points, axis=0, weights=lengths if weighted else None)
    points -= centre
    vectors, rows = unit(each_rng.normal(size=(n_vectors, counts.shape[1]))), each_rng.integers(cloud.size, size=3)
    weights = np.array([1.0, -2.0, 0.5])

    assert cloud.centre == pytest.approx(centre, abs=1e-7)
    assert cloud.radii == pytest.approx(np.linalg.norm(points, axis=1), rel=1e-6)
    assert cloud.products(vectors) == pytest.approx(points @ vectors.T, abs=1e-6)
    assert cloud.cosines(vectors[0], rows) == pytest.approx(unit(points[rows]) @ vectors[0], abs=1e-5)
    assert cloud.total(rows, weights) == pytest.approx(weights @ points[rows], abs=1e-6)


def test_reassigning_with_any_valid_bounds_gives_the_best_label(each_rng, ragged):
    cloud, n_vectors = CentredCloud(as_counts(ragged)), each_rng.integers(1, 60)
    vectors, bias = unit(each_rng.normal(size=(n_vectors, cloud.n_words))), each_rng.normal(0, 0.05, n_vectors)
    counts, rows = ragged[cloud.documents], np.arange(cloud.size)
    scores = (counts / counts.sum(axis=1, keepdims=True) - cloud.centre) @ vectors.T + bias
    labels = np.where(rows % 2, scores.argmax(axis=1), each_rng.integers(n_vectors, size=cloud.size))

    def best_others():
        others = np.pad(scores, ((0, 0), (0, -n_vectors % PANEL_WIDTH)), constant_values=-np.inf)
        others[rows, labels] = -np.inf
        return others.reshape(cloud.size, -1, PANEL_WIDTH).max(axis=2)

    floors = scores[rows, labels] - each_rng.exponential(0.01, cloud.size)
    ceilings = best_others() + each_rng.exponential(0.01, (cloud.size, 1))
    cloud.reassign(vectors, bias, labels, floors, ceilings)
    assert scores[rows, labels] == pytest.approx(scores.max(axis=1), abs=1e-6)
    assert np.all(floors <= scores[rows, labels] + 1e-6)
    assert np.all(ceilings >= best_others() - 1e-6)


def test_columns_past_sixteen_bits_stay_apart():
    counts = sparse.csr_array(([1, 1], [1, 65537], [0, 1, 2]), shape=(2, 70000))
    assert np.flatnonzero(CentredCloud(counts).centre).tolist() == [1, 65537]


def test_copies_of_one_document_lie_exactly_at_the_centre(rng):
    assert not CentredCloud(as_counts(np.tile(rng.poisson(3, 200), (500, 1)))).radii.any()
