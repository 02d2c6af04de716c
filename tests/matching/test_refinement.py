import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from polytopic import SDM, TopicModel, load
from polytopic.metrics import minimum_matching_distance, perplexity
from polytopic.simulate.lda import draw_documents


def ours(matcher=SDM, **settings):
    return matcher(TopicModel(), random_state=1, **settings)


@pytest.fixture
def draw(small, rng):
    """Documents from the first few of five topics that never change."""
    return lambda size, k=5: draw_documents(small.topics[:k], rng.dirichlet(np.full(k, 0.1), size), 60, rng)


def test_period_by_period_gives_the_same_bits_across_save_and_load(streamer, stream, tmp_path):
    whole, model = (
        ours(streamer, n_jobs=3).fit(stream.X, times=stream.times, groups=stream.groups),
        ours(streamer, n_jobs=1),
    )
    for year in range(2015, 2020):
        rows = stream.times == year
        model.partial_fit(stream.X[rows], time=year, groups=stream.groups[rows]).save(tmp_path / "model")
        model = load(tmp_path / "model")
        # `whole` has seen later years, and they have changed nothing.
        assert np.array_equal(model.components_, whole.topics_at(year))
    np.testing.assert_equal(model.history_, whole.history_)
    assert np.array_equal(model.evidence_, whole.evidence_)


def test_new_words_leave_the_past_alone(streamer, small, draw, tmp_path):
    periods = [draw(400)[:, :n_words] for n_words in (340, 370, 400)]
    model, paths = ours(streamer), [tmp_path / f"{time}.npz" for time in range(3)]
    for counts, path in zip(periods, paths, strict=True):
        sparse.save_npz(path, counts)
        model.partial_fit(counts, groups="all").save(tmp_path / "model")
        model = load(tmp_path / "model")
    np.testing.assert_equal(model.history_, ours(streamer).fit(paths, times=range(3), groups="all").history_)
    first = ours(streamer).partial_fit(periods[0], groups="all").components_
    assert np.array_equal(model.topics_at(0), np.pad(first, ((0, 0), (0, 60))))
    assert model.evidence_.shape == (5, 400)
    assert np.corrcoef(model.components_[:, 370:].sum(axis=0), small.topics[:, 370:].sum(axis=0))[0, 1] > 0.9


def test_a_frames_words_are_matched_by_name(draw):
    first, second = (pd.DataFrame(draw(300).toarray()).add_prefix("w") for _ in range(2))
    straight, turned = (ours().partial_fit(first).partial_fit(later) for later in (second, second.iloc[:, ::-1]))
    assert np.array_equal(straight.components_, turned.components_)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_empty_and_tiny_periods_carry_the_topics_forward(streamer, draw):
    periods = [draw(400), sparse.csr_array((30, 400), dtype=np.int32), draw(3), draw(400)]
    counts, times = sparse.vstack(periods, format="csr"), np.repeat([0, 2, 3, 4], [400, 30, 3, 400])
    whole, model = ours(streamer).fit(counts, times=times, groups="all"), ours(streamer)
    for time in range(5):
        model.partial_fit(counts[times == time], time=time, groups="all")
    assert np.array_equal(model.components_, whole.components_)
    assert [np.array_equal(whole.topics_at(time), whole.topics_at(0)) for time in (1, 2, 3, 4)] == [1, 1, 1, 0]
    assert whole.transform(counts, times=times).sum(axis=1) == pytest.approx(1)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("size", [0, 1, 25])
def test_a_stream_recovers_from_a_tiny_start(small, draw, size):
    counts = sparse.vstack([sparse.csr_array((1, 400), dtype=np.int32), draw(25)[:size], draw(1000)])
    model = ours().fit(counts, times=np.repeat([0, 1], [1 + size, 1000]))
    assert cdist(small.topics, model.components_).min(axis=1).max() < 0.03


def test_a_topic_out_of_use_stays_as_it_was(small, draw):
    model = ours().partial_fit(draw(600)).partial_fit(draw(600, 4))
    unmoved = (model.topics_at(0) == model.topics_at(1)).all(axis=1)
    assert np.flatnonzero(unmoved).tolist() == [np.argmax(model.components_ @ small.topics[4])]


def test_refinement_lowers_the_perplexity_of_small_shards(matcher, draw):
    counts, test = draw(1200), draw(1000)
    labels = {"times": np.arange(1200) // 200, "groups": np.arange(1200) // 100}
    refined, plain = (ours(matcher, refine=refine).fit(counts, **labels) for refine in (None, False))
    assert perplexity(refined.components_, test, counts) < perplexity(plain.components_, test, counts)


def test_memory_pools_the_periods(small, draw):
    counts, times = draw(1200), np.arange(1200) // 150
    none, full = (ours(memory=memory).fit(counts, times=times) for memory in (0, 1))
    assert [none.evidence_.sum(), full.evidence_.sum()] == pytest.approx([150 * 60, 1200 * 60], rel=0.01)
    assert (
        minimum_matching_distance(full.components_, small.topics)
        < minimum_matching_distance(none.components_, small.topics) / 1.5
    )


def test_only_a_topic_model_is_refined_unasked_and_a_second_fit_starts_afresh(draw):
    counts = draw(400)
    assert not hasattr(SDM().fit(counts, times=0), "evidence_")
    model = SDM(refine=True).fit(draw(400), times=0).fit(counts, times=0)
    assert np.array_equal(model.evidence_, SDM(refine=True).fit(counts, times=0).evidence_)


def test_a_topic_whose_subject_has_gone_is_not_taken_over(small, rng):
    """From the second period on, topic 4 is gone, and a new subject is too rare for the four local topics."""
    model = ours().partial_fit(draw_documents(small.topics, rng.dirichlet(np.full(5, 0.1), 600), 60, rng))
    before, later = model.components_, np.vstack([small.topics[:4], rng.dirichlet(np.full(400, 0.3))])
    model.set_params(local=TopicModel(4), memory=0.2)
    for _ in range(12):
        shares = rng.dirichlet([0.1, 0.1, 0.1, 0.1, 0.04], 600)
        model.partial_fit(draw_documents(later, shares, 60, rng))
    assert np.diag(cdist(before, model.components_, "cosine")).max() < 0.31


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_evidence_grows_with_a_tiny_periods_words(draw):
    model = ours().partial_fit(draw(400)[:, :300]).partial_fit(draw(3))
    assert model.evidence_.shape == model.components_.shape
