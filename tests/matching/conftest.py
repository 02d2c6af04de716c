from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from polytopic import DM, SDDM, SDM
from polytopic.simulate import simulate_stream


@pytest.fixture(scope="session")
def stream():
    """Five years of three groups, in shuffled rows."""
    truth, rng = simulate_stream(5, 3, gamma0=5, n_words=400, random_state=1), np.random.default_rng(0)
    shards = [(period, group) for period in range(5) for group in range(3)]
    counts = sparse.vstack([truth.documents(*shard, 300, 150, rng) for shard in shards], format="csr")
    periods, groups = np.repeat(shards, 300, axis=0).T
    order = rng.permutation(len(periods))
    names = np.array(["east", "north", "west"])
    return SimpleNamespace(truth=truth, X=counts[order], times=2015 + periods[order], groups=names[groups[order]])


@pytest.fixture(params=[SDM, DM, SDDM])
def matcher(request):
    return request.param


@pytest.fixture(params=[SDM, SDDM])
def streamer(request):
    return request.param
