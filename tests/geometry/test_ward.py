import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

from polytopic.geometry.ward import ward_joins


@pytest.mark.parametrize("n_points", [2, 3, 40, 300])
@pytest.mark.parametrize("copies", [1, 3])
def test_points_join_as_in_scipy(rng, n_points, copies):
    distances = pdist(rng.permutation(rng.normal(size=(n_points, 4)).repeat(copies, axis=0)))
    assert ward_joins(squareform(distances)).tolist() == linkage(distances, "ward")[:, :2].tolist()
