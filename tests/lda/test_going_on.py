"""`TopicModel` from given topics, and with more documents."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from polytopic import TopicModel, fit_topics, load
from polytopic.lda import sampling
from polytopic.metrics import minimum_matching_distance


@pytest.fixture
def later(small, rng):
    """300 more documents, of which the first 60 are on a new subject with new words."""
    counts = np.pad(small.counts[900:].toarray(), ((0, 0), (0, 20)))
    counts[:60] = rng.poisson(np.repeat([0, 10], [400, 20]), (60, 420))
    return sparse.csr_array(counts)


@pytest.mark.parametrize("held", [200_000, 300])
def test_given_topics_keep_their_order_and_are_improved(small, rng, monkeypatch, held):
    monkeypatch.setattr(sampling, "_SAMPLE_DOCUMENTS", held)
    truth = small.topics[np.argsort(small.proportions.sum(axis=0))]
    rough = 50 * truth * rng.gamma(1, size=truth.shape)
    topics = TopicModel(init=rough, random_state=0).fit(small.counts).components_
    assert np.linalg.norm(topics - truth, axis=1).max() < 0.01


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"init": np.ones((2, 7))}, "have 7 words, but 400"),
        ({"init": -np.ones((2, 400))}, "not negative"),
        ({"init": np.zeros((2, 400))}, "some word"),
        ({"init": np.full((2, 400), np.nan)}, "NaN"),
        ({"init": np.ones((2, 400)), "n_components": 3}, "leave out n_components"),
    ],
)
def test_wrong_topics_to_start_from_are_refused(small, settings, message):
    with pytest.raises(ValueError, match=message):
        TopicModel(**settings).fit(small.counts)


def test_small_batches_add_up(small):
    model = TopicModel(random_state=0).partial_fit(small.counts[:200])
    first = model.components_
    for start in range(200, 1200, 50):
        model.partial_fit(small.counts[start : start + 50])
    assert model.n_tokens_ == small.counts.sum()
    assert np.array_equal(np.argmax(model.components_ @ first.T, axis=1), range(5))
    errors = [minimum_matching_distance(topics, small.topics) for topics in (first, model.components_)]
    assert errors[1] < 0.6 * errors[0]


@pytest.mark.parametrize("held", [200_000, 1500])
def test_a_new_subject_gets_the_last_row_as_in_an_update(small, later, monkeypatch, tmp_path, held):
    monkeypatch.setattr(sampling, "_SAMPLE_DOCUMENTS", held)
    words = [f"w{n}" for n in range(420)]
    found = fit_topics(small.counts[:900], vocab=words[:400], seed=0)
    TopicModel(random_state=0).fit(small.counts[:900]).save(tmp_path / "model")
    model = load(tmp_path / "model").partial_fit(later)
    found.update(later, vocab=words)
    assert model.components_.shape == (6, 420)
    assert model.components_[5, 400:].sum() > 0.95
    np.testing.assert_allclose(model.components_, found.model.components_, atol=0.003)


def test_edits_hold_through_partial_fit_and_leave_the_analysis_alone(small, later):
    found = fit_topics(small.counts[:900], vocab=[f"w{n}" for n in range(400)])
    found.merge([0, 1])
    before = found.apply(small.counts[:5])
    assert found.model.partial_fit(later).transform(later[:1]).round(1).tolist() == [[0, 0, 0, 0, 1]]
    pd.testing.assert_frame_equal(found.apply(small.counts[:5]), before)


def test_a_failed_or_empty_batch_changes_nothing(small):
    model = TopicModel(random_state=0).fit(small.counts)
    before = model.components_
    with pytest.raises(ValueError, match="X has 399 features"):
        model.partial_fit(small.counts[:, 1:])
    assert np.array_equal(model.partial_fit(0 * small.counts).components_, before)
