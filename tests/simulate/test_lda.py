import numpy as np
import pytest

from polytopic.simulate import simulate_lda


def test_counts_are_multinomial_about_their_probabilities():
    corpus = simulate_lda(20_000, n_words=8, n_topics=3, length=40, alpha=0.5, eta=2, random_state=0)
    counts, probabilities = corpus.counts.toarray(), corpus.proportions @ corpus.topics
    assert np.all(counts.sum(axis=1) == 40)
    scores = (counts - 40 * probabilities) / np.sqrt(40 * probabilities * (1 - probabilities))
    assert scores.mean(axis=0) == pytest.approx(0, abs=0.03)
    assert scores.var(axis=0) == pytest.approx(1, abs=0.05)
    assert corpus.proportions.var() == pytest.approx((1 / 3) * (2 / 3) / (3 * 0.5 + 1), rel=0.03)


def test_a_seed_fixes_the_corpus_and_keeps_the_topics_across_sizes():
    first, again, larger = (simulate_lda(size, random_state=4) for size in (30, 30, 60))
    assert np.array_equal(first.counts.toarray(), again.counts.toarray())
    assert np.array_equal(first.topics, larger.topics)


def test_a_bad_setting_is_named():
    with pytest.raises(ValueError, match="alpha"):
        simulate_lda(10, alpha=0)
