import numpy as np
import pytest
from scipy import sparse

from experiments.causes.cones import diagnose
from experiments.causes.scoring import talks_perplexity
from experiments.causes.stopwatch import Stopwatch, makespan
from experiments.corpora import Corpus
from experiments.datasets.simulated import lda
from polytopic import SDDM


@pytest.fixture(scope="module")
def corpus():
    return lda(n_documents=1200, n_test=10, n_words=200, n_topics=4, length=100, seed=0)


def test_each_job_goes_to_the_first_free_worker():
    assert [makespan([3, 1, 1, 2], n_workers) for n_workers in (1, 2, 20)] == [7, 4, 3]


def test_the_stopwatch_fits_each_shard_once_and_changes_no_result(corpus):
    stopwatch, tasks = Stopwatch(), []
    labels = {"times": np.arange(1200) % 2, "groups": np.arange(1200) // 600}
    for concentrations in ("published", None):
        timed, plain = (SDDM(client=client, concentrations=concentrations) for client in (stopwatch, None))
        stopwatch.serial_seconds(timed.fit, corpus.train, **labels)
        assert timed.components_ == pytest.approx(plain.fit(corpus.train, **labels).components_)
        tasks.append(len(stopwatch.seconds))
    assert tasks[0] == tasks[1] >= 4


def test_topics_halfway_out_are_diagnosed_as_such(corpus):
    halfway = (corpus.topics + corpus.train.sum(axis=0) / corpus.train.sum()) / 2
    found = diagnose(halfway, corpus, width=2.0)
    assert found == pytest.approx({"in_cones": 1, "reach": 0.5, "placed_distance": 0}, abs=1e-5)


def test_the_talks_scoring_fits_the_words_that_it_scores():
    topics, document = np.array([[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]]), sparse.csr_array([[3, 3, 1, 1]])
    own_words = np.array([3, 3, 1, 1]) / 8
    for is_sampled, predicted in ((True, own_words), (False, (own_words + 1 / 8) / 1.5)):
        expected = np.exp(-own_words @ np.log(predicted))
        assert talks_perplexity(topics, document, is_sampled=is_sampled) == pytest.approx(expected)


def test_thinning_keeps_each_documents_labels():
    counts = sparse.csr_array([[1], [4], [2], [3]])
    whole = Corpus(counts, counts, train_times=np.arange(4))
    thinned = whole.thinned("train", 2)
    assert (thinned.train_times.tolist(), thinned.train.data.tolist(), thinned.test.shape[0]) == ([0, 2], [1, 2], 4)
