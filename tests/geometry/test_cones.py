import numpy as np
import pytest

from polytopic._checks.counts import as_counts
from polytopic.geometry.cloud import CentredCloud, unit
from polytopic.geometry.cones import scan, scan_and_cover


def plain_scan(points, width, radius, max_shifts):
    """The slides' pseudo-code, on dense centred points."""
    norms, active = np.linalg.norm(points, axis=1), np.ones(len(points), dtype=bool)
    directions = unit(points)
    while np.any(norms[active] > radius):
        axis = directions[np.argmax(norms * active)]
        cone = active & (1 - directions @ axis < width)
        for _ in range(max_shifts):
            previous, axis = cone, unit(points[cone].mean(axis=0))
            cone = active & (1 - directions @ axis < width)
            if np.array_equal(cone, previous):
                break
        active &= ~cone
        yield axis, np.flatnonzero(cone)


@pytest.mark.parametrize(
    ("width", "quantile", "max_shifts"), [(0.6, 0.5, 50), (0.25, 0.5, 50), (0.6, 0, 0), (0.9, 0.2, 2)]
)
def test_the_pruned_scan_finds_the_cones_of_the_plain_one(small, frequencies, width, quantile, max_shifts):
    points = frequencies - frequencies.mean(axis=0)
    radius = np.quantile(np.linalg.norm(points, axis=1), quantile) if quantile else 0
    expected = list(plain_scan(points, width, radius, max_shifts))
    cones = list(scan(CentredCloud(small.counts), width, radius, max_shifts))
    assert [cone.rows.tolist() for cone in cones] == [rows.tolist() for _, rows in expected]
    assert np.array([cone.direction for cone in cones]) == pytest.approx(np.array([a for a, _ in expected]), abs=1e-5)


def test_the_same_holds_for_random_polytopes_and_widths(each_rng):
    n_documents, n_words, n_topics = each_rng.integers([20, 10, 2], [700, 120, 9])
    topics = each_rng.dirichlet(np.full(n_words, 0.2), n_topics)
    counts = each_rng.multinomial(
        each_rng.integers(50, 400, n_documents), each_rng.dirichlet(np.full(n_topics, 0.2), n_documents) @ topics
    )
    points = counts / counts.sum(axis=1, keepdims=True)
    points -= points.mean(axis=0)
    radius = np.mean(np.sort(np.linalg.norm(points, axis=1))[n_documents // 2 :][:2])  # No point lies on the sphere.
    rule = each_rng.uniform(0.2, 0.9), radius, int(each_rng.choice([0, 2, 50]))
    cones = scan(CentredCloud(as_counts(counts)), *rule)
    assert [cone.rows.tolist() for cone in cones] == [rows.tolist() for _, rows in plain_scan(points, *rule)]


def test_small_cones_are_discarded_and_enough_discards_end_the_scan():
    topics = np.kron(np.eye(2), np.ones(3))
    counts = np.zeros((103, 9))
    counts[:100, :6], counts[100:, 6:] = np.repeat(topics, 50, axis=0), np.eye(3)
    cloud = CentredCloud(as_counts(counts))

    def sizes(**rule):
        return [len(cone.rows) for cone in scan_and_cover(cloud, 0.6, 0, max_shifts=50, **rule)]

    assert sizes(min_size=1, max_discards=100) == [1, 1, 1, 50, 50]
    assert sizes(min_size=2, max_discards=100) == [50, 50]
    assert sizes(min_size=2, max_discards=3) == []


@pytest.mark.parametrize("width", [1e-12, 1.0, 1.999])
def test_the_scan_covers_each_point_once_at_any_width(rng, width):
    cloud = CentredCloud(as_counts(rng.poisson(2, (60, 4)) + 1))
    covered = np.concatenate([cone.rows for cone in scan(cloud, width, max_shifts=50)])
    assert sorted(covered) == list(range(60))
