import numpy as np
import pytest

from polytopic._runtime.threads import Workers
from polytopic.lda.em import refine, smoothed
from polytopic.lda.pruning import merging
from polytopic.lda.tokens import as_rows
from polytopic.metrics import minimum_matching_distance


def refined(counts, start, **settings):
    return refine(as_rows(counts), np.arange(counts.shape[0]), start, Workers(), **settings).counts


def test_blurred_topics_are_sharpened_and_every_token_is_accounted_for(small):
    start = (small.topics + small.topics.mean(axis=0)) / 2
    counts = refined(small.counts, start)
    assert np.linalg.norm(smoothed(counts) - small.topics, axis=1).max() < 0.01
    assert minimum_matching_distance(start, small.topics) > 0.05
    assert counts.sum() == pytest.approx(small.counts.sum(), rel=1e-4)
    assert counts.sum(axis=0) == pytest.approx(small.counts.sum(axis=0), rel=0.05, abs=10)


def test_a_strong_memory_decides_which_topic_is_which(small):
    start = np.tile(small.topics.mean(axis=0), (5, 1))
    counts = refined(small.counts, start, memory=1e6 * small.topics[::-1])
    assert np.linalg.norm(smoothed(counts) - small.topics[::-1], axis=1).max() < 0.01


def test_near_duplicates_are_added_together_and_distinct_topics_stay(small, rng):
    counts = rng.poisson(20_000 * small.topics[[0, 1, 2, 3, 4, 1, 1]]).astype(float)
    counts = np.vstack([counts, np.zeros(400)])
    merged = merging(counts) @ counts
    expected = [counts[0], counts[[1, 5, 6]].sum(axis=0), *counts[2:5]]
    assert sorted(merged.tolist()) == sorted(row.tolist() for row in expected)


def test_topics_that_only_share_a_stop_word_stay_apart(small):
    assert len(merging(1000 * np.column_stack([small.topics, np.ones(5)]))) == 5
