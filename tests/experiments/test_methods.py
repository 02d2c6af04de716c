import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from experiments.benchmarks.chains import best_chain
from experiments.fit import timed_fit, warm_up
from polytopic.metrics import perplexity


@pytest.mark.parametrize("name", ["gibbs", "online_lda", "nmf"])
def test_a_baseline_finds_the_topics_in_our_columns(config, small, name):
    method = config["methods"][name]
    settings = method["settings"] | ({"visits": 8000, "batch_size": 128} if name == "online_lda" else {})
    unused = sparse.csr_array((small.counts.shape[0], 1), dtype=np.int32)
    counts = sparse.hstack([unused, small.counts], format="csr")
    topics, _ = timed_fit(f"methods.{method['adapter']}", counts, 1, seed=1, n_topics=5, **settings)
    assert topics[:, 0].max() < 1e-4
    assert np.median(cdist(small.topics, topics[:, 1:]).min(axis=1)) < 0.03  # A local optimum may miss one or two.


def test_the_sampler_with_the_better_prior_is_judged_and_alone_goes_on(small):
    def score(topics):
        return {"perplexity": perplexity(topics, small.counts, small.counts)}

    judged, rows = best_chain(small.counts, score, 5, 1, 1, etas=[1000.0, 0.1], sweeps=[5, 20, 30], judged_at=20)
    assert (judged["eta"], judged["sweeps"]) == (0.1, 20)
    assert [row["sweeps"] for row in rows if row["best"]] == [5, 20, 30]
    assert [row["sweeps"] for row in rows if not row["best"]] == [5, 20]


def test_the_warm_up_takes_more_topics_than_its_toy_corpus_has_documents():
    assert warm_up("methods.geometric:topic_model", 1, seed=1, n_components=1000) > 0
