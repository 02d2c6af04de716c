import numpy as np
import pytest
from scipy.optimize import nnls

from polytopic._checks.counts import as_counts
from polytopic._runtime.threads import Workers
from polytopic.geometry.projection import project, project_points


def polytope(kind, rng):
    topics = rng.dirichlet(np.full(40, 0.3), 12)
    return {
        "plain": topics,
        "one vertex": topics[:1],
        "duplicates": np.vstack([topics, topics[:5]]),
        "near duplicates": np.vstack([topics, topics * (1 + 1e-7 * rng.normal(size=topics.shape))]),
        "interior vertices": np.vstack([topics, rng.dirichlet(np.ones(12), 9) @ topics]),
        "more vertices than words": rng.dirichlet(np.full(40, 0.3), 150),
    }[kind]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "kind", ["plain", "one vertex", "duplicates", "near duplicates", "interior vertices", "more vertices than words"]
)
def test_projection_meets_the_optimality_conditions(kind, seed):
    rng = np.random.default_rng(seed)
    vertices = polytope(kind, rng)
    counts = rng.multinomial(rng.integers(1, 300, 200), rng.dirichlet(np.ones(len(vertices)), 200) @ vertices)
    points = counts / counts.sum(axis=1, keepdims=True)
    theta, squared = project(as_counts(counts), vertices)

    residuals = theta @ vertices - points
    gradient = residuals @ vertices.T
    assert theta.min() >= 0
    assert theta.sum(axis=1) == pytest.approx(1, abs=1e-9)
    # No vertex is downhill from the solution, which also makes every vertex in use equally steep.
    gap = np.sum(theta * gradient, axis=1) - gradient.min(axis=1)
    assert gap.max() < (1e-7 if kind == "near duplicates" else 1e-11)
    assert squared == pytest.approx(np.sum(residuals**2, axis=1), abs=1e-12)


def test_projection_is_optimal_and_idempotent_and_ignores_the_vertices_order(each_rng, ragged):
    counts = ragged[ragged.any(axis=1)]
    vertices = each_rng.dirichlet(np.full(counts.shape[1], each_rng.uniform(0.05, 2)), each_rng.integers(1, 40))
    theta, squared = project(as_counts(counts), vertices)
    nearest, shuffled = theta @ vertices, each_rng.permutation(vertices)
    residuals = nearest - counts / counts.sum(axis=1, keepdims=True)
    assert np.max(np.sum(residuals * nearest, axis=1, keepdims=True) - residuals @ vertices.T) < 1e-9
    np.testing.assert_allclose(squared, np.sum(residuals**2, axis=1), atol=1e-12)
    np.testing.assert_allclose(project(as_counts(nearest), vertices)[0] @ vertices, nearest, atol=1e-6)
    np.testing.assert_allclose(project(as_counts(counts), shuffled)[0] @ shuffled, nearest, atol=1e-6)


def test_points_have_the_same_projection_wherever_the_polytope_lies(each_rng):
    n_points, n_dimensions, n_vertices = each_rng.integers(1, [200, 30, 25])
    points, vertices = (each_rng.normal(size=(size, n_dimensions)) for size in (n_points, n_vertices))
    scale, shift = 10 ** each_rng.uniform(-3, 3), each_rng.normal(0, 100, n_dimensions)
    theta = project_points(scale * (points + shift), scale * (vertices + shift), Workers())
    assert theta.min() >= 0
    assert theta.sum(axis=1) == pytest.approx(1)
    gradient = (theta @ vertices - points) @ vertices.T
    assert np.max(np.sum(theta * gradient, axis=1) - gradient.min(axis=1)) < 1e-8


def test_projection_agrees_with_non_negative_least_squares(small, frequencies):
    theta, _ = project(small.counts[:30], small.topics)
    system = np.vstack([small.topics.T, np.full(5, 1e3)])
    expected = [nnls(system, np.append(point, 1e3))[0] for point in frequencies[:30]]
    assert theta == pytest.approx(np.array(expected), abs=1e-6)


def test_a_point_inside_gets_its_own_coordinates(small):
    theta, squared = project(as_counts(small.proportions @ small.topics), small.topics)
    assert theta == pytest.approx(small.proportions, abs=1e-7)
    assert squared.max() < 1e-14
