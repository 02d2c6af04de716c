import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cosine
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import NMF
from sklearn.metrics import adjusted_rand_score

from polytopic import DM, GDM, SDDM, SDM, load
from polytopic.metrics import minimum_matching_distance
from polytopic.simulate.lda import draw_documents, simulate_lda


def fitted(model, stream, rows=slice(None)):
    return model.fit(stream.X[rows], times=stream.times[rows], groups=stream.groups[rows])


def test_matching_recovers_who_is_who(matcher, stream):
    model, truth = fitted(matcher(), stream), stream.truth
    identity = np.corrcoef(model.components_, truth.topics(4))[: model.n_components_, model.n_components_ :].argmax(1)
    assert sorted(identity) == list(range(len(truth.popularity)))
    assert model.components_.sum(axis=1) == pytest.approx(1)
    if matcher is SDDM:
        held = np.zeros_like(truth.held)
        rows = model.matches_
        held[rows.period - 2015, pd.factorize(rows.group, sort=True)[0], identity[rows.topic]] = True
        assert np.array_equal(held, truth.held)


@pytest.fixture
def one_born_as_another_dies(rng):
    topics = rng.dirichlet(np.full(300, 0.05), 5)
    held = [[0, 1, 2, 3]] * 4 + [[0, 1, 2, 4]] * 2 + [[0, 1, 2, 3]]
    parts = [draw_documents(topics[some], rng.dirichlet(np.full(4, 0.1), 400), 150, rng) for some in held]
    return topics, sparse.vstack(parts, format="csr"), np.repeat(range(7), 400)


def test_a_topic_born_as_another_dies_gets_a_new_number(streamer, one_born_as_another_dies):
    topics, X, times = one_born_as_another_dies
    model = streamer().fit(X, times=times, groups="all")
    assert [len(model.topics_at(time)) for time in range(7)] == [4, 4, 4, 4, 5, 5, 5]
    assert (topics[4] @ model.components_.T).argmax() == 4
    dead = (topics[3] @ model.components_.T).argmax()
    assert np.array_equal(model.topics_at(5)[dead], model.topics_at(3)[dead])
    assert model.matches_.query("topic == @dead").period.tolist() == [0, 1, 2, 3, 6]


@pytest.mark.parametrize(("kept", "n_topics"), [(0.35, 7), (0.6, 6)])
def test_the_line_between_match_and_birth_stays_put_in_a_long_stream(streamer, kept, n_topics):
    class Distinct(BaseEstimator):
        def fit(self, X):
            self.components_ = X.toarray()
            return self

    old = 1000 * np.eye(7)[:6]
    new = np.vstack([old[:5], 1000 * kept * np.eye(7)[5] + 1000 * (1 - kept) * np.eye(7)[6]]).round()
    centre = old.mean(axis=0)
    assert (1 - cosine(old[5] - centre, new[5] - centre) > 0.5) == (n_topics == 6)
    model = streamer(Distinct(), min_documents=1, n_jobs=1)
    assert model.fit(np.vstack([old] * 300 + [new]), times=np.arange(1806) // 6, groups=0).n_components_ == n_topics


def test_with_the_published_settings_it_takes_the_dead_ones_number(one_born_as_another_dies):
    _, X, times = one_born_as_another_dies
    assert SDM(concentrations="published").fit(X, times=times).n_components_ == 4


def test_a_matched_topic_moves_to_the_normalised_sum(one_born_as_another_dies):
    _, X, times = one_born_as_another_dies
    model = SDM(concentrations=(30, 10, 1e-3)).fit(X[times < 2], times=times[times < 2])
    centre = X[times < 2].toarray().mean(axis=0) / 150
    local = SDM().fit(X[times == 1], times=1).components_

    def direction(topics):
        return (topics - centre) / np.linalg.norm(topics - centre, axis=1, keepdims=True)

    labels = model.matches_.query("period == 1").topic
    expected = direction(centre + 30 * direction(model.topics_at(0))[labels] + 10 * direction(local))
    assert direction(model.components_)[labels] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("local", [None, GDM(4, n_init=1)])
def test_period_by_period_gives_the_same_bits_across_save_and_load(streamer, stream, local, tmp_path):
    whole, model = fitted(streamer(local, random_state=1), stream), streamer(local, random_state=1)
    for year in range(2015, 2020):
        rows = stream.times == year
        model.partial_fit(stream.X[rows], time=year, groups=stream.groups[rows]).save(tmp_path / "model")
        model = load(tmp_path / "model")
        # `whole` has seen later years, and they have changed nothing.
        assert np.array_equal(model.components_, whole.topics_at(year))
    np.testing.assert_equal(vars(model) | {"local": None}, vars(whole) | {"local": None})
    assert repr(model) == repr(whole)


def test_the_same_bits_at_any_thread_count(matcher, stream):
    one, three = (fitted(matcher(n_jobs=n_jobs), stream) for n_jobs in (1, 3))
    np.testing.assert_equal(one.history_, three.history_)


def test_a_saved_model_comes_back_whole(matcher, stream, tmp_path):
    model = fitted(matcher(concentrations=(90, 40, 1e-6)), stream)
    model.save(tmp_path / "model")
    np.testing.assert_equal(vars(load(tmp_path / "model")), vars(model))


def test_files_give_the_same_bits_as_a_matrix(matcher, stream, tmp_path):
    rows = pd.DataFrame({"time": stream.times, "group": stream.groups}).groupby(["time", "group"]).indices
    paths = [tmp_path / f"{time}-{group}.npz" for time, group in rows]
    for path, some in zip(paths, rows.values(), strict=True):
        sparse.save_npz(path, stream.X[some])
    times, groups = zip(*rows, strict=True)
    from_matrix = fitted(matcher(), stream, np.concatenate(list(rows.values())))
    assert np.array_equal(matcher().fit(paths, times=times, groups=groups).components_, from_matrix.components_)


def test_shares_are_of_each_documents_own_period(stream):
    model = SDM()
    shares = model.fit_transform(stream.X, times=stream.times)
    first, n_first = stream.times == 2015, len(model.topics_at(2015))
    assert n_first < model.n_components_ == shares.shape[1]
    assert not shares[first, n_first:].any()
    assert np.array_equal(shares[first, :n_first], SDM().fit(stream.X[first], times=2015).transform(stream.X[first]))
    assert np.array_equal(model.transform(stream.X[:9]), model.transform(stream.X[:9], times=2050))


def test_history_holds_only_the_topics_that_moved(stream):
    model = fitted(SDM(), stream)
    assert sum(record["topics"].nbytes for record in model.history_) == len(model.matches_) * 400 * 4


def test_a_second_fit_starts_afresh(matcher, stream):
    model = fitted(fitted(matcher(), stream), stream, slice(3000))
    assert np.array_equal(model.components_, fitted(clone(model), stream, slice(3000)).components_)


def test_any_topic_estimator_can_be_the_local_one(stream):
    model = DM(NMF(len(stream.truth.popularity), max_iter=2000), random_state=0).fit(stream.X, groups=stream.groups)
    labels = model.transform(stream.X).argmax(axis=1)
    assert adjusted_rand_score(labels, fitted(DM(), stream).transform(stream.X).argmax(axis=1)) > 0.6


@pytest.mark.parametrize("n_words", [1000, 4500])
def test_the_topics_of_very_short_documents_are_found(n_words):
    tweets = simulate_lda(30000, n_words=n_words, n_topics=10, length=12, random_state=5)
    model = SDM().partial_fit(tweets.counts)
    assert model.n_components_ == 10
    assert minimum_matching_distance(model.components_, tweets.topics) < 0.03
