import numpy as np
import pytest
from scipy.spatial.distance import cdist

from polytopic.geometry.bounds import Simplex

RIGHT_TRIANGLE = np.array([[0.0, 0, 1], [4, 0, 1], [0, 3, 1]])


def test_the_incircle_of_a_right_triangle():
    simplex = Simplex(RIGHT_TRIANGLE)
    assert simplex.inradius == pytest.approx(1)
    assert simplex.incentre == pytest.approx([1, 1, 1])


def test_the_bounds_of_an_equilateral_triangle():
    simplex = Simplex(np.eye(3))
    assert simplex.covering_width() == pytest.approx(0.5)
    assert [simplex.separating_width(), simplex.separating_width_on_slide()] == pytest.approx([1.5, 1.5])
    assert simplex.width_with_sphere(simplex.edge_distance()) == pytest.approx(0.5, abs=1e-6)
    assert simplex.width_with_sphere(simplex.radii.min()) == pytest.approx(0, abs=1e-9)
    # The cap θ₁ > ½ holds a quarter of the uniform triangle, and its corners are the edges' midpoints.
    assert simplex.width_for_share(np.ones(3), 0.25) == pytest.approx(0.5)


def test_the_slides_upper_bound_lets_a_second_vertex_into_a_cone():
    simplex = Simplex(RIGHT_TRIANGLE)
    distances = cdist(simplex.spokes, simplex.spokes, "cosine")
    assert np.sum(distances < simplex.separating_width() - 1e-9) == 3
    assert np.sum(distances < simplex.separating_width_on_slide() - 1e-9) > 3


def test_the_width_with_a_sphere_is_just_enough(rng):
    simplex = Simplex(RIGHT_TRIANGLE)
    points = rng.dirichlet(np.full(3, 0.3), 100_000) @ simplex.spokes
    outside = points[np.linalg.norm(points, axis=1) > 1.2]
    needed = cdist(outside, simplex.spokes, "cosine").min(axis=1).max()
    assert simplex.width_with_sphere(1.2) - 0.005 < needed <= simplex.width_with_sphere(1.2)
    with pytest.raises(ValueError, match="cuts every edge"):
        simplex.width_with_sphere(0.5)
