"""The sampling and the statistics behind `validate`, against exact answers."""

import numpy as np
import pytest
from scipy import stats

from polytopic.analysis.inference.prevalence import Corrected, agreement, proportion
from polytopic.analysis.inference.sampling import in_random_order, recognised

DOCUMENTS = np.arange(2000)


def evidence(codes, predicted, n_documents, mean_prediction):
    return Corrected.of(codes, predicted).evidence(np.arange(len(codes)), n_documents, mean_prediction)


def without_a_model(size, n_documents):
    """A topic for each count that the sample could have."""
    codes = 1.0 * (np.arange(size)[:, np.newaxis] < np.arange(size + 1))
    return evidence(codes, 0 * codes, n_documents, np.zeros(size + 1))


def test_without_a_model_the_interval_is_clopper_and_pearsons():
    found = without_a_model(300, 10**9).prevalence()
    exact = np.array([stats.binomtest(count, 300).proportion_ci() for count in range(301)]).T
    np.testing.assert_allclose([found.low, found.high], exact, atol=2e-4)
    np.testing.assert_allclose(proportion(np.arange(301), np.full(301, 300))[1:], exact, atol=1e-9)


@pytest.mark.parametrize(("size", "n_documents"), [(3, 500), (20, 500), (300, 1000), (300, 20_000), (90, 100)])
def test_it_covers_every_prevalence_however_rare(size, n_documents):
    found, counts = without_a_model(size, n_documents).prevalence(), np.unique(np.geomspace(1, n_documents, 80).round())
    truth = counts[:, np.newaxis] / n_documents
    chances = stats.hypergeom.pmf(np.arange(size + 1), n_documents, counts[:, np.newaxis], size)
    assert np.sum(chances * ((found.low <= truth + 1e-12) & (truth <= found.high + 1e-12)), axis=1).min() >= 0.95


def test_it_covers_with_any_model_and_a_good_one_narrows_it(rng):
    # Each topic's prevalence, the part of its documents that the model finds, and the part of the others that it takes.
    kinds = [
        (0.2, 0.95, 0.01),
        (0.2, 0.2, 0.2),
        (0.2, 0, 1),
        (0.003, 1, 0),
        (0.003, 0, 0.01),
        (0.03, 0.7, 0),
        (0.01, 1, 0.01),
    ]
    rates, found, mistaken = np.transpose(kinds)
    codes = 1.0 * (rng.random((10_000, len(kinds))) < rates)
    predicted = 1.0 * (rng.random(codes.shape) < np.where(codes, found, mistaken))
    samples = [rng.choice(10_000, 300, replace=False) for _ in range(600)]
    runs = [evidence(codes[rows], predicted[rows], 10_000, predicted.mean(axis=0)).prevalence() for rows in samples]
    (values, lows, highs), truth = np.transpose(runs, (1, 0, 2)), codes.mean(axis=0)
    assert np.mean((lows <= truth) & (truth <= highs), axis=0).min() >= 0.94
    np.testing.assert_allclose(values.mean(axis=0), truth, atol=0.003)
    widths = (highs - lows).mean(axis=0) / (2 * 1.96 * np.sqrt(0.2 * 0.8 / 300))
    assert widths[0] < 0.5 < widths[1] < 1.06


def test_the_codes_that_it_asks_for_do_halve_the_interval(rng):
    codes = 1.0 * (rng.random((6000, 2)) < 0.3)
    predicted = np.where(rng.random(codes.shape) < [0.8, 0], codes, rng.random(codes.shape) < 0.3)

    def width(size):
        return np.diff(evidence(codes[:size], predicted[:size], 6000, predicted.mean(axis=0)).prevalence()[1:], axis=0)[
            0
        ]

    for topic, more in enumerate(evidence(codes[:400], predicted[:400], 6000, predicted.mean(axis=0)).codes_to_halve()):
        assert width(400 + int(more))[topic] == pytest.approx(width(400)[topic] / 2, rel=0.12)


def test_agreement_is_krippendorffs_alpha():
    # Two coders differ on 4 of 10 documents, and give 6 of their 20 codes. The last document has one coder.
    given = np.add([0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 1], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0])[:, np.newaxis]
    by_topic, pooled = agreement(given, np.array([2] * 10 + [1])[:, np.newaxis])
    assert by_topic[0] == pooled == pytest.approx(1 - 19 * 4 / (14 * 6))


def test_the_order_never_changes_since_coded_samples_depend_on_it():
    assert in_random_order(DOCUMENTS, 0)[:5].tolist() == [410, 821, 1264, 1870, 1720]


def test_each_document_and_each_pair_is_as_likely_as_another():
    drawn = np.array([in_random_order(np.arange(12), seed)[:2] for seed in range(3000)])
    pairs = np.unique(drawn, axis=0, return_counts=True)[1]
    assert len(pairs) == 12 * 11
    assert stats.chisquare(pairs).pvalue > 0.01


@pytest.mark.parametrize(("size", "seed"), [(1, 0), (8, 5), (300, 20240101), (1700, 3), (1995, 4), (2000, 9)])
def test_a_sample_is_known_again_from_its_documents(size, seed):
    drawn = np.sort(in_random_order(DOCUMENTS, seed)[:size])
    found = set(recognised(drawn, DOCUMENTS, [2000]).drawn)
    assert found == set(drawn) or (size > 1900 and found > set(drawn))


@pytest.mark.parametrize("size", [6, 50, 300, 1000, 1400])
def test_other_documents_are_not_taken_for_a_sample(size, rng):
    assert recognised(DOCUMENTS[:size], DOCUMENTS, [2000]) is None
    assert recognised(np.sort(rng.choice(2000, size, replace=False)), DOCUMENTS, [1500, 2000]) is None


def test_samples_of_two_seeds_are_one_and_chosen_documents_stay_out():
    drawn = np.union1d(in_random_order(DOCUMENTS, 7)[:150], in_random_order(DOCUMENTS, 8)[:60])
    found = recognised(np.union1d(drawn, DOCUMENTS[:80]), DOCUMENTS, [2000])
    assert set(drawn) <= set(found.drawn)
    assert len(found.drawn) <= len(drawn) + 2
