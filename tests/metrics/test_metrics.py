import numpy as np
import pytest

from polytopic._checks.counts import as_counts
from polytopic.metrics import diversity, geometric_loss, minimum_matching_distance, npmi, perplexity, umass
from polytopic.metrics.likelihood import perplexity_over_time, split_tokens


def test_distance_is_the_larger_of_the_two_directions():
    truth = np.eye(3)
    assert minimum_matching_distance(truth[[2, 0, 1, 1]], truth) == 0
    assert minimum_matching_distance(truth[:2], truth) == pytest.approx(np.sqrt(2))
    assert minimum_matching_distance(truth, truth[:2]) == pytest.approx(np.sqrt(2))


def test_geometric_loss_weights_squared_distances_by_length():
    topics = [[0.75, 0.25], [0.25, 0.75]]
    assert geometric_loss(topics, [[8, 0], [5, 5], [0, 0], [0, 2]]) == pytest.approx(10 * 2 * 0.25**2)


def test_halves_are_exact_seeded_and_complete():
    counts = as_counts([[3, 0, 4], [0, 0, 0], [1, 0, 0], [20, 30, 10]])
    first, second = split_tokens(counts, seed=1)
    assert first.sum(axis=1).tolist() == [3, 0, 0, 30]
    assert np.array_equal((first + second).toarray(), counts.toarray())
    assert np.array_equal(split_tokens(counts, seed=1)[0].data, first.data)


def test_perplexity_matches_the_plain_formula(each_rng, ragged):
    test, n_topics = as_counts(ragged), each_rng.integers(1, 20)
    train = each_rng.poisson(0.5, (4, test.shape[1])) + (np.arange(test.shape[1]) == 0)
    given, known = each_rng.dirichlet(np.full(test.shape[1], 0.2), n_topics), train.sum(axis=0) > 0
    seen, scored = (half.toarray() for half in split_tokens(test[:, known], seed=3))
    topics = (0.999 * given + 0.001 * train.sum(axis=0) / train.sum())[:, known]
    theta = np.full((len(seen), n_topics), 1 / n_topics)
    for _ in range(50):
        theta = theta * ((seen / (theta @ topics)) @ topics.T) + 0.1
        theta /= theta.sum(axis=1, keepdims=True)
    expected = np.exp(-np.sum(scored * np.log(theta @ topics)) / scored.sum())
    assert perplexity(given, test, train, seed=3) == pytest.approx(expected, rel=1e-10)


def test_perplexity_of_a_uniform_topic_is_the_vocabulary_size():
    assert perplexity(np.ones((1, 7)), np.full((3, 7), 2), np.ones((1, 7))) == pytest.approx(7)


def test_perplexity_is_finite_for_zeros_and_for_words_unseen_in_training():
    assert perplexity([[1, 0, 0]], [[0, 4, 4]], [[1, 1, 0]]) == pytest.approx(1 / 0.0005)


@pytest.mark.parametrize(
    ("topics", "test", "cause"),
    [
        ([[1, 1]], [[0.5, 1]], "whole counts"),
        ([[1, 1, 1]], [[1, 1]], "3 words"),
        ([[2, -1]], [[1, 1]], "negative"),
        ([[1, 1]], [[0, 0]], "no word"),
    ],
)
def test_perplexity_names_bad_input(topics, test, cause):
    with pytest.raises(ValueError, match=cause):
        perplexity(topics, test, [[1, 1]])


REFERENCE = [[2, 1, 0, 0], [1, 0, 0, 0], [1, 3, 1, 0], [0, 0, 1, 0]]


def test_umass_sums_over_pairs_and_divides_by_the_higher_ranked_word():
    expected = np.log(3 / 3) + np.log(2 / 3) + np.log(2 / 2)
    assert umass([[0.5, 0.3, 0.2, 0]], REFERENCE, n_words=3) == pytest.approx(expected)


def test_npmi_of_one_pair():
    assert npmi([[0.6, 0.4, 0, 0]], REFERENCE, n_words=2) == pytest.approx(np.log(0.5 / 0.375) / np.log(2))
    assert npmi([[0.6, 0.4]], [[1, 1], [2, 5]]) == 1


def test_a_top_word_that_the_reference_lacks_leaves_coherence_finite():
    topics = [[0.3, 0.2, 0, 0.5]]
    assert umass(topics, REFERENCE, n_words=3) == pytest.approx(np.log(3 / 3))
    assert npmi(topics, REFERENCE, n_words=2) == -1


def test_diversity_counts_distinct_top_words():
    assert diversity([[4, 3, 2, 1], [4, 1, 3, 2]], n_words=2) == 0.75


def test_over_time_each_document_is_scored_by_its_own_periods_topics():
    """Each period uses two words of four evenly, and its topic says so."""
    topics = {2001: [[1, 1, 0, 0]], 2002: [[0, 0, 1, 1]]}
    test = np.array([[0, 0, 9, 9], [9, 9, 0, 0], [0, 0, 9, 9]])
    over_time = perplexity_over_time(topics.get, test, [2002, 2001, 2002], np.ones((1, 4)))
    assert over_time == pytest.approx(1 / (0.999 / 2 + 0.001 / 4))
