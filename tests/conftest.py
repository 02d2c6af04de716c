import os
from pathlib import Path
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest

from polytopic import GDM, CoSAC, RecoverKL, TopicModel
from polytopic.simulate import simulate_lda

ROOT = Path(__file__).parents[1]

ESTIMATORS = {
    "cosac": lambda k, **settings: CoSAC(**settings),
    "gdm": lambda k, **settings: GDM(k, **{"random_state": 0} | settings),
    "recover_kl": lambda k, **settings: RecoverKL(k, **settings),
    "csc_recover_kl": lambda k, **settings: RecoverKL(**settings),
    "topic_model": lambda k, **settings: TopicModel(**{"random_state": 0} | settings),
    "topic_model_told_k": lambda k, **settings: TopicModel(k, **{"random_state": 0} | settings),
}


@pytest.fixture(scope="session", autouse=True)
def _own_state(tmp_path_factory):
    """Where the tests' inputs were is not noted in the user's home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def _fresh_state(_own_state, monkeypatch):
    """Nor does a test find the input of another that fitted the same model."""
    monkeypatch.setenv("XDG_STATE_HOME", os.path.join(os.environ["XDG_STATE_HOME"], uuid4().hex))


@pytest.fixture(params=ESTIMATORS)
def make(request):
    """Each topic estimator in turn, as a function of the K that some of them are told."""
    return ESTIMATORS[request.param]


@pytest.fixture(scope="session")
def small():
    return simulate_lda(1200, n_words=400, n_topics=5, length=200, random_state=7)


@pytest.fixture(scope="session")
def frequencies(small):
    """The normalised documents as a dense array, for the NumPy twins of the kernels."""
    dense = small.counts.toarray()
    return dense / dense.sum(axis=1, keepdims=True)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(params=range(12), ids="seed{}".format)
def each_rng(request):
    """A generator of each seed in turn, from which a property test draws its shapes and its data."""
    return np.random.default_rng(request.param)


@pytest.fixture
def ragged(each_rng):
    """Counts of a random shape and density, with rows from empty to full. The first has every word."""
    n_documents, n_words = np.exp(each_rng.uniform(np.log([3, 2]), np.log([1500, 150]))).astype(int)
    rates = np.outer(each_rng.exponential(1, n_documents), each_rng.uniform(0.1, 1, n_words))
    counts = each_rng.poisson(rates * each_rng.choice([0.2, 1, 20]))
    counts[0] += 1
    return counts


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def mirror():
    folder = Path(os.getenv("POLYTOPIC_DATA_MIRROR") or ROOT.parent / "shared" / "data")
    if not (folder / "docword.kos.txt.gz").exists():
        pytest.skip("needs the real corpora: set POLYTOPIC_DATA_MIRROR to a folder that holds them")
    return folder


SUBJECTS = ("farm", "ship", "bank", "war", "school", "moon")


@pytest.fixture(scope="session")
def write():
    """Documents that are each on one of the `subjects`, whose words are `farma`, `farmb` and so on."""

    def write(n_documents, subjects=SUBJECTS[:3], seed=0, **columns):
        rng, chosen = np.random.default_rng(seed), [subjects[n % len(subjects)] for n in range(n_documents)]
        letters = rng.choice(list("abcdefghijklmnop"), (n_documents, 30))
        texts = ["The " + " ".join(name + letter for letter in row) for name, row in zip(chosen, letters, strict=True)]
        return pd.DataFrame({"id": [f"{seed}-{n}" for n in range(n_documents)], "text": texts, **columns})

    return write
