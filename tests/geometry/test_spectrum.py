import numpy as np
import pytest
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry.balancing import BalancedCounts
from polytopic.geometry.spectrum import Spectrum
from polytopic.geometry.vertices import find_vertices, skewed_axes
from polytopic.lda.tokens import as_rows
from polytopic.metrics import minimum_matching_distance


def balanced(counts, documents=None):
    documents = np.arange(counts.shape[0]) if documents is None else documents
    return BalancedCounts(as_rows(sparse.csr_array(counts)), documents, counts.shape[1], Workers())


def plain_balanced(counts):
    matrix = counts / np.sqrt(counts.sum(axis=1, keepdims=True))
    matrix /= np.linalg.norm(matrix, axis=0)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.linalg.norm(matrix, axis=0)


def test_the_balanced_matrix_against_numpy(small, rng):
    counts = np.pad(small.counts.toarray(), ((1, 0), (0, 1)))
    counts[0, -1] = 7  # The word is too rare to keep, and so its document goes too.
    documents = np.r_[0, 1 + rng.permutation(1200)[:700]]
    matrix, chosen = balanced(counts, documents), counts[documents]
    spread = np.count_nonzero(chosen, axis=0)
    assert 1 < spread[matrix.words].min() > np.delete(spread, matrix.words).max()
    assert matrix.frequencies == pytest.approx(chosen.sum(axis=0) / chosen.sum())

    twin = plain_balanced(chosen[1:, matrix.words])
    vectors = rng.standard_normal((19, twin.shape[1]), dtype=np.float32)
    assert matrix.shape == twin.shape
    assert matrix.times(vectors, 50) == pytest.approx(twin[:50] @ vectors.T, abs=1e-4)
    assert matrix.gram_times(vectors) == pytest.approx(vectors @ twin.T @ twin, abs=1e-3)


def test_the_balanced_products_at_random_shapes(each_rng, ragged):
    matrix = balanced(ragged)
    kept = ragged[:, matrix.words]
    twin = plain_balanced(kept[kept.any(axis=1)])
    vectors = each_rng.standard_normal((each_rng.integers(1, 40), twin.shape[1]), dtype=np.float32)
    np.testing.assert_allclose(matrix.times(vectors, len(twin)), twin @ vectors.T, atol=1e-4)
    np.testing.assert_allclose(matrix.gram_times(vectors), vectors @ twin.T @ twin, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("n_words", [40, 400])
def test_the_spectrum_against_a_full_decomposition(small, rng, n_words):
    counts = small.counts.toarray()[:, np.argsort(-small.counts.sum(axis=0))[:n_words]]
    matrix = balanced(counts)
    _, values, directions = np.linalg.svd(plain_balanced(counts[:, matrix.words]), full_matrices=False)
    spectrum = Spectrum(matrix, rng)
    assert spectrum.count_topics() == 5
    found, vectors = spectrum.leading(5)
    assert found == pytest.approx(values[:5], rel=1e-3)
    assert np.linalg.svd(vectors @ directions[:5].T, compute_uv=False) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("burst", [1, 4])
def test_the_spectrum_of_noise_ends_at_the_edge(rng, burst):
    rates = np.outer(rng.uniform(0.5, 2, 2000), rng.uniform(0.01, 0.1, 300))
    matrix = balanced(rng.poisson(rates) * rng.geometric(1 / burst, rates.shape))
    assert 0.9 < Spectrum(matrix, rng).leading(30)[0][1] / matrix.edge < 1.05
    assert Spectrum(matrix, rng).count_topics() == 1


def test_no_more_directions_than_the_rank(small, rng):
    assert len(Spectrum(balanced(small.counts[np.arange(300) % 3]), rng).leading(10)[0]) == 3


def test_the_axes_of_a_turned_simplex_are_found(rng):
    truth = np.linalg.qr(rng.standard_normal((6, 6)))[0]
    axes = skewed_axes(rng.dirichlet(np.full(6, 0.1), 2000) @ truth, Workers(1))
    assert minimum_matching_distance(axes.T, truth) < 0.05


def test_the_vertices_lie_near_the_topics(small, rng):
    matrix = balanced(small.counts)
    vertices = find_vertices(matrix, Spectrum(matrix, rng), 5, Workers(1))
    assert vertices.sum(axis=1) == pytest.approx(1)
    assert minimum_matching_distance(vertices, small.topics) < 0.02
