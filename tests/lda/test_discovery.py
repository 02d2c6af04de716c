"""The search for subjects that some given topics miss."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.lda.discovery import new_subjects, small_subjects
from polytopic.lda.em import smoothed
from polytopic.lda.sampling import corpus_of, draw_sample
from polytopic.lda.topics import Topics

OWN_WORDS = slice(400, 420)


@pytest.fixture
def planted(small, rng):
    """The true topics of `small`; and its documents, of which the first few also use twenty words of their own."""

    def planted(n_documents, n_words=20):
        counts = np.pad(small.counts.toarray(), ((0, 0), (0, 20)))
        counts[:n_documents, 400 : 400 + n_words] = rng.poisson(100 / n_words, (n_documents, n_words))
        sizes = small.proportions.mean(axis=0) * counts.sum()
        topics = smoothed(np.pad(small.topics * sizes[:, None], ((0, 0), (0, 20))) + (counts.any(axis=0) * 0.01))
        return Topics(topics, np.full(5, 0.1), counts.sum()), draw_sample(corpus_of(sparse.csr_array(counts), 1))

    return planted


@pytest.mark.parametrize(("search", "size"), [(small_subjects, 8), (new_subjects, 15), (new_subjects, 600)])
def test_a_planted_subject_is_found_with_its_documents_and_its_words(planted, search, size):
    topics, sample = planted(size)
    (subject,) = search(topics, sample, Workers())
    assert set(sample.owners[subject.rows]) <= set(range(size))
    assert len(subject.rows) >= 0.8 * size
    assert subject.word_counts[OWN_WORDS].sum() > 0.8 * subject.word_counts.sum()


@pytest.mark.parametrize("search", [small_subjects, new_subjects])
@pytest.mark.parametrize(("size", "n_words"), [(0, 20), (3, 20), (40, 1)], ids=["nothing", "too few", "one word"])
def test_there_is_no_subject_in(planted, search, size, n_words):
    assert search(*planted(size, n_words), Workers()) == []


@pytest.mark.parametrize("search", [small_subjects, new_subjects])
def test_the_passages_of_one_document_are_no_subject(planted, search):
    topics, sample = planted(15)
    assert search(topics, replace(sample, owners=sample.owners // 15), Workers()) == []


def test_a_subject_that_keywords_have_claimed_is_left_to_their_topic(planted):
    topics, sample = planted(15)
    assert small_subjects(topics, sample, Workers())
    assert not small_subjects(replace(topics, keywords={"Mine": [400, 401]}), sample, Workers())
