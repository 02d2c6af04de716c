import numpy as np
import pytest
from scipy.spatial.distance import pdist

from polytopic.report.layout import MAP_SIZE, hellinger_distances, topic_map


@pytest.mark.parametrize("n_topics", [1, 2, 5, 200])
def test_the_maps_circles_are_inside_it_and_apart(rng, n_topics):
    circles = topic_map(
        hellinger_distances(rng.dirichlet(np.full(300, 0.05), n_topics)), rng.dirichlet(np.ones(n_topics))
    )
    centres, radii = circles[:, :2], circles[:, 2:]
    assert ((centres >= radii) & (centres <= MAP_SIZE - radii)).all()
    assert (pdist(centres) >= (radii + radii.T)[np.triu_indices(n_topics, 1)] - 1).all()
