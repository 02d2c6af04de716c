import numpy as np
import pytest
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry.cloud import unit
from polytopic.geometry.pairs import PairSpectrum, WordPairs, cluster_directions
from polytopic.lda.tokens import as_rows


def pairs_of(counts, workers):
    return WordPairs(as_rows(sparse.csr_array(counts)), np.arange(len(counts)), counts.shape[1], workers)


def test_the_product_against_the_dense_matrix_without_its_diagonal(rng):
    counts = rng.poisson(0.4, (200, 30))
    present = (counts > 0).astype(float)
    lengths, spread = present.sum(axis=1), present.sum(axis=0)
    scaled = present / np.sqrt(np.outer(lengths + lengths.mean(), spread + spread.mean()))
    gram = scaled.T @ scaled
    with Workers(1) as workers:
        found = pairs_of(counts, workers).gram_times(np.eye(30, dtype=np.float32))
    assert found == pytest.approx(gram - np.diag(np.diag(gram)), abs=1e-6)


def test_words_that_meet_by_chance_show_no_topics(rng):
    with Workers(1) as workers:
        assert (
            PairSpectrum(pairs_of(rng.poisson(0.6 / np.arange(3, 303), (3000, 300)), workers), rng).count_topics() == 1
        )


def test_there_are_no_more_clusters_than_distinct_directions(rng):
    members, fit = cluster_directions(unit(np.repeat(rng.normal(size=(3, 4)), 10, axis=0).astype(np.float32)), 5, rng)
    assert members.sum(axis=1).tolist() == [10, 10, 10]
    assert fit == pytest.approx(30)
