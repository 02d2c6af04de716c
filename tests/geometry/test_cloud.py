import numpy as np
import pytest
from scipy import sparse

from polytopic._counts import as_counts
from polytopic.geometry.cloud import CentredCloud, unit


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("n_vectors", [1, 16, 37])
def test_every_product_matches_the_dense_centred_matrix(rng, weighted, n_vectors):
    counts = rng.poisson(rng.uniform(0.01, 2, (300, 1)), (300, 53))
    counts[[0, 17, 299]] = 0
    cloud = CentredCloud(as_counts(counts), weighted=weighted)

    assert np.array_equal(cloud.documents, np.flatnonzero(counts.any(axis=1)))
    lengths = counts[cloud.documents].sum(axis=1)
    points = counts[cloud.documents] / lengths[:, None]
    centre = np.average(points, axis=0, weights=lengths if weighted else None)
    points -= centre
    vectors, rows = unit(rng.normal(size=(n_vectors, 53))), np.array([5, 3, 200])
    weights = np.array([1.0, -2.0, 0.5])

    assert cloud.centre == pytest.approx(centre, abs=1e-7)
    assert cloud.radii == pytest.approx(np.linalg.norm(points, axis=1), rel=1e-6)
    assert cloud.products(vectors) == pytest.approx(points @ vectors.T, abs=1e-6)
    assert cloud.cosines(vectors[0], rows) == pytest.approx(unit(points[rows]) @ vectors[0], abs=1e-5)
    assert cloud.total(rows, weights) == pytest.approx(weights @ points[rows], abs=1e-6)


def test_columns_past_sixteen_bits_stay_apart():
    counts = sparse.csr_array(([1, 1], [1, 65537], [0, 1, 2]), shape=(2, 70000))
    assert np.flatnonzero(CentredCloud(counts).centre).tolist() == [1, 65537]


def test_copies_of_one_document_lie_exactly_at_the_centre(rng):
    assert not CentredCloud(as_counts(np.tile(rng.poisson(3, 200), (500, 1)))).radii.any()
