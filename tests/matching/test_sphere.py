import numpy as np
import pytest

from polytopic.matching.sphere import to_simplex, to_sphere


def test_a_topic_on_the_boundary_comes_back(each_rng):
    n_topics, n_words = each_rng.integers([1, 2], [10, 200])
    centre, topics = each_rng.dirichlet(np.ones(n_words)), each_rng.dirichlet(np.ones(n_words - 1), n_topics)
    topics = np.insert(topics, each_rng.integers(n_words), 0, axis=1)
    directions = to_sphere(topics, centre)
    assert np.linalg.norm(directions, axis=1) == pytest.approx(1)
    assert to_simplex(7 * directions, centre) == pytest.approx(topics)


def test_an_inner_topic_goes_on_to_the_boundary_and_an_unseen_word_stays_out():
    centre = np.array([0.5, 0.3, 0.2, 0])
    assert to_simplex(to_sphere(np.array([[0.6, 0.3, 0.1, 0]]), centre), centre)[0] == pytest.approx([0.7, 0.3, 0, 0])


def test_the_centre_has_no_direction():
    centre = np.array([0.5, 0.3, 0.2])
    direction = to_sphere(centre[np.newaxis].astype(np.float32), centre)
    assert not direction.any()
    assert to_simplex(direction, centre)[0] == pytest.approx(centre)
