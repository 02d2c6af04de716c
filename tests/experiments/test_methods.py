import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from polytopic.experiments.fit import timed_fit
from polytopic.experiments.plan import PACKAGE


@pytest.mark.parametrize("name", ["gibbs", "online_lda", "nmf"])
def test_a_baseline_finds_the_topics_in_our_columns(config, small, name):
    method = config["methods"][name]
    settings = method["settings"] | ({"visits": 8000, "batch_size": 128} if name == "online_lda" else {})
    unused = sparse.csr_array((small.counts.shape[0], 1), dtype=np.int32)
    counts = sparse.hstack([unused, small.counts], format="csr")
    topics, _ = timed_fit(f"{PACKAGE}.methods.{method['adapter']}", counts, 1, seed=1, n_topics=5, **settings)
    assert topics[:, 0].max() < 1e-4
    assert np.median(cdist(small.topics, topics[:, 1:]).min(axis=1)) < 0.03  # A local optimum may miss one or two.
