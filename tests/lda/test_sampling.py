import numpy as np
import pytest
from scipy import sparse

from polytopic import TopicModel, batches
from polytopic.lda import sampling
from polytopic.metrics import minimum_matching_distance


def in_parts(counts, size=200):
    return [lambda first=first: counts[first : first + size] for first in range(0, counts.shape[0], size)]


def test_parts_that_fit_in_memory_give_the_bits_of_their_matrix(small):
    parts = [*in_parts(small.counts), lambda: sparse.csr_array((0, 3))]
    whole, joined = (TopicModel(random_state=0).fit(X) for X in (small.counts, parts))
    assert np.array_equal(whole.components_, joined.components_)
    with pytest.raises(ValueError, match="Shares need a matrix"):
        joined.transform(parts)


def test_parts_sorted_by_subject_are_fitted_as_well_and_a_late_word_is_learnt(small, monkeypatch):
    counts = small.counts[np.argsort(small.proportions.argmax(axis=1))]
    held = minimum_matching_distance(TopicModel(random_state=0).fit(counts).components_, small.topics)
    monkeypatch.setattr(sampling, "_SAMPLE_DOCUMENTS", 200)
    monkeypatch.setattr(batches, "_MOST_TASKS", 3)
    parts = [*in_parts(counts), lambda: sparse.hstack([counts[-1:], sparse.csr_array([[4]])])]
    assert not sampling.draw_sample(sampling.corpus_of(parts, 1)).counts[:, [400]].nnz
    topics = TopicModel(random_state=0).fit(parts).components_
    assert minimum_matching_distance(topics[:, :400], small.topics) < 1.15 * held
    assert topics[:, 400].argmax() == np.argmax(topics[:, :400] @ small.topics[-1])
