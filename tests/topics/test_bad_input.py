import warnings

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from polytopic import GDM, CoSAC, RecoverKL, TopicModel
from polytopic.metrics import minimum_matching_distance
from polytopic.simulate import simulate_lda


def assert_valid(model):
    assert model.components_.shape[0] == model.n_components_
    assert model.components_.min() >= 0
    assert model.components_.sum(axis=1) == pytest.approx(1, abs=1e-9)


def test_empty_documents_get_the_average_shares_and_one_warning(make):
    counts = np.array([[5, 1, 0, 0], [0, 1, 4, 2], [0, 0, 0, 0], [0, 0, 0, 0], [4, 2, 1, 0]])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        shares = (model := make(2)).fit_transform(counts)
    assert ["2 of 5" in str(warning.message) for warning in caught if "empty" in str(warning.message)] == [True]
    assert len(shares) == 5
    if isinstance(model, TopicModel) and model.n_components:
        # It averages over tokens: 13 of the 20 are in the two alike documents.
        assert shares[2] == pytest.approx([13 / 20, 7 / 20], abs=0.005)
    else:
        assert shares[2] == pytest.approx(shares[[0, 1, 4]].mean(axis=0))
    assert np.array_equal(shares[2], shares[3])


def test_empty_documents_change_no_topic(make, small):
    padded = sparse.vstack([sparse.csr_array((700, 400), dtype=np.int32), small.counts])
    assert np.array_equal(make(5).fit(padded).components_, make(5).fit(small.counts).components_)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csc_matrix, sparse.lil_array])
@pytest.mark.parametrize(
    ("value", "cause"), [(np.nan, "NaN"), (np.inf, "infinity"), (-np.inf, "infinity"), (-1, "negative")]
)
@pytest.mark.parametrize("estimator", [CoSAC, TopicModel])
def test_a_bad_value_is_named_with_its_first_row(estimator, small, form, value, cause):
    counts = small.counts.toarray().astype(float)
    counts[3] = 0
    counts[[7, 20], [9, 2]] = value
    for call in (estimator().fit, estimator().fit(small.counts).transform):
        with pytest.raises(ValueError, match=f"{cause}.* in row 7, column 9"):
            call(form(counts))


def test_a_column_index_out_of_range_is_refused(make):
    with pytest.raises(ValueError, match="malformed"):
        make(2).fit(sparse.csr_array(([1, 1], [0, 9], [0, 1, 2]), shape=(2, 3)))


def test_tf_idf_fits_with_a_warning(make, small):
    with pytest.warns(UserWarning, match="counts are expected"):
        model = make(5).fit(TfidfTransformer().fit_transform(small.counts))
    assert_valid(model)
    assert minimum_matching_distance(model.components_, small.topics) < 0.1


@pytest.mark.parametrize("model", [GDM(1), RecoverKL(1)])
def test_one_topic_is_the_word_frequencies(small, frequencies, model):
    with pytest.warns(UserWarning, match="one topic"):
        model.fit(small.counts)
    assert model.components_[0] == pytest.approx(frequencies.mean(axis=0), abs=1e-7)
    assert model.transform(small.counts) == pytest.approx(1)


@pytest.mark.parametrize("model", [GDM(11), RecoverKL(11), TopicModel(11)])
def test_more_topics_than_documents(small, model):
    with pytest.raises(ValueError, match=r"More topics than documents.*11.*10"):
        model.fit(small.counts[:10])


@pytest.mark.parametrize("copies", [1, 500])
@pytest.mark.parametrize("model", [CoSAC(), RecoverKL()])
def test_one_text_gives_one_topic(small, frequencies, model, copies):
    with pytest.warns(UserWarning, match="Only one topic"):
        model.fit(small.counts[[0] * copies])
    assert model.components_ == pytest.approx(frequencies[:1], abs=1e-7)


@pytest.mark.parametrize("model", [GDM(3), RecoverKL(3)])
@pytest.mark.parametrize("distinct", [1, 2])
def test_copies_of_fewer_texts_cannot_give_three_topics(small, model, distinct):
    with pytest.raises(ValueError, match=f"distinct documents.*only {distinct}"):
        model.fit(small.counts[np.arange(500) % distinct])


def test_the_average_shares_of_documents_that_take_turns(rng):
    counts = rng.poisson(np.tile([[20, 20, 1, 1], [1, 1, 20, 20]], (1000, 1)))
    assert GDM(2, random_state=0).fit(counts).mean_proportions_ == pytest.approx([0.5, 0.5], abs=0.05)


def test_no_words_at_all(make):
    with pytest.raises(ValueError, match="empty"):
        make(2).fit(np.zeros((4, 3)))


def test_anchors_need_pairs_of_words():
    with pytest.raises(ValueError, match="pairs of words"):
        RecoverKL(2).fit(np.eye(5))


@pytest.mark.parametrize(
    "model", [GDM(500, n_init=1, random_state=0), RecoverKL(500, max_steps=30), TopicModel(500, random_state=0)]
)
@pytest.mark.filterwarnings("ignore:Only .* are distinct")
def test_float32_counts_with_500_topics(model):
    counts = simulate_lda(700, n_words=700, n_topics=40, length=100, random_state=0).counts.astype(np.float32)
    shares = model.fit_transform(counts)
    assert_valid(model)
    assert model.n_components_ == 500
    assert shares.sum(axis=1) == pytest.approx(1)


def test_counts_that_sum_past_32_bits(make, small):
    counts = small.counts * np.int32(2**24 - 1)
    assert counts.dtype == np.int32
    assert counts[[0]].data.astype(float).sum() > 2**31
    model = make(5).fit(counts)
    assert_valid(model)
    assert minimum_matching_distance(model.components_, small.topics) < 0.05
    if isinstance(model, TopicModel):  # Its shares rest on a document's length too, which weighs against the prior.
        expected = make(5).fit_transform(small.counts)
        order = np.argmax(expected.T @ model.transform(counts), axis=1)
        assert np.abs(model.transform(counts)[:, order] - expected).mean() < 0.02
    else:
        assert model.transform(counts) == pytest.approx(model.transform(small.counts))
