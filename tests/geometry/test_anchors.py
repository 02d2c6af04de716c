import numpy as np
import pytest
from scipy.linalg import qr
from scipy.optimize import minimize

from polytopic._checks.counts import as_counts
from polytopic._runtime.threads import Workers
from polytopic.geometry.anchors import conic_anchors, greedy_anchors, kl_mixtures
from polytopic.geometry.cooccurrence import Cooccurrence


def test_cooccurrence_matches_its_definition(ragged):
    n_words = ragged.shape[1]
    counts = np.vstack([np.zeros_like(ragged[0]), np.arange(n_words) == 1, ragged])
    expected = sum((np.outer(w, w) - np.diag(w)) / (w.sum() * (w.sum() - 1)) for w in counts if w.sum() > 1)
    found = Cooccurrence(as_counts(counts))
    assert found.word_masses == pytest.approx(expected.sum(axis=1))
    assert found.rows(np.arange(n_words)) == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-7)


def test_greedy_anchors_are_the_pivots_of_a_qr_factorisation(rng):
    rows = rng.dirichlet(np.ones(30), 60)
    assert greedy_anchors(rows, 10).tolist() == qr(rows.T, pivoting=True)[2][:10].tolist()


def test_both_searches_find_planted_anchors(rng):
    anchors = rng.dirichlet(np.full(80, 0.2), 4)
    rows = np.vstack([anchors, (0.025 + 0.9 * rng.dirichlet(np.full(4, 0.2), 300)) @ anchors]).astype(np.float32)
    assert sorted(greedy_anchors(rows, 4)) == sorted(conic_anchors(rows, 0.6, 4, Workers())) == [0, 1, 2, 3]


def test_kl_mixtures_match_a_general_solver(rng):
    anchors, rows = rng.dirichlet(np.ones(25), 5), rng.dirichlet(np.ones(25), 8)
    found = kl_mixtures(rows.astype(np.float32), anchors.astype(np.float32), 1e-5, 2000)
    simplex = {"bounds": [(0, 1)] * 5, "constraints": {"type": "eq", "fun": lambda c: c.sum() - 1}}
    for row, mixture in zip(rows, found, strict=True):
        best = minimize(lambda c, q=row: -q @ np.log(c @ anchors), np.full(5, 0.2), tol=1e-12, **simplex)
        assert mixture == pytest.approx(best.x, abs=1e-3)
