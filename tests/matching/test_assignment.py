from collections import Counter
from itertools import product
from math import factorial, log

import numpy as np
import pytest
from numpy.linalg import norm
from sklearn.metrics import adjusted_rand_score

from polytopic.geometry.cloud import unit
from polytopic.matching import assignment
from polytopic.matching.assignment import MAX_SWEEPS, NEW, Matching, squares
from polytopic.matching.dm import match_groups
from polytopic.matching.prior import Prior, log_gamma0_for
from polytopic.simulate import simulate_stream


def assign(local, pulls, *terms):
    return assignment.assign(local @ pulls.T, squares(local), squares(pulls), *terms)


@pytest.mark.parametrize("seed", range(30))
def test_the_assignment_against_brute_force(seed):
    rng = np.random.default_rng(seed)
    n_local, n_old = rng.integers(1, 5), rng.integers(0, 5)
    local, pulls = unit(rng.normal(size=(n_local, 3))), 2 * rng.normal(size=(n_old, 3))
    odds, rate, tau1 = rng.normal(size=n_old), rng.normal(-1), rng.uniform(0.5, 5)

    def gain(labels):
        matched = [(v, i) for v, i in zip(local, labels, strict=True) if i != NEW]
        births = n_local - len(matched)
        old = sum(norm(tau1 * v + pulls[i]) - norm(pulls[i]) + odds[i] for v, i in matched)
        return old + births * (tau1 + rate) - log(factorial(births))

    valid = [
        labels
        for labels in product(range(NEW, n_old), repeat=n_local)
        if all(labels.count(i) <= 1 for i in range(n_old))
    ]
    assert tuple(assign(local, pulls, odds, rate, Prior(1, tau1, 0))) == max(valid, key=gain)


@pytest.mark.parametrize("similarity", [0.3, 0.5, 0.8])
def test_the_line_between_match_and_birth_lies_at_the_similarity(similarity):
    prior = Prior(100, 50, log_gamma0_for(similarity, 100, 50))
    for cosine, expected in [(similarity + 0.01, 0), (similarity - 0.01, NEW)]:
        local = np.array([[cosine, np.sqrt(1 - cosine**2)]])
        assert assign(local, np.array([[100.0, 0]]), np.zeros(1), prior.log_gamma0, prior) == [expected]


def test_the_caps():
    prior, axes = Prior(100, 50, -17.5, max_popularity=10, crowded_at=3), np.eye(9)
    assert prior.log_odds(np.array([5, 30]), 40) == pytest.approx(np.log([5 / 35, 10 / 30]))
    births = [np.sum(assign(axes[5:8], 100 * axes[:n], np.zeros(n), -17.5, prior) == NEW) for n in (2, 3, 4)]
    assert births == [3, 1, 1]
    assert np.sum(assign(axes[3:], 100 * axes[:3], np.zeros(3), -17.5, prior) == NEW) == 3


def test_a_matching_keeps_its_books_and_ignores_the_order_within_groups(each_rng):
    n_groups, n_old, n_dimensions = each_rng.integers([1, 0, 2], [7, 6, 12])
    local = [unit(each_rng.normal(size=(size, n_dimensions))) for size in each_rng.integers(1, 7, n_groups)]
    past, prior = unit(each_rng.normal(size=(n_old, n_dimensions))), Prior(*each_rng.uniform(1, 6, 2), -1)

    def matched(groups):
        matching = Matching(groups, past, prior)
        matching.ascend(lambda _, topics: prior.log_odds(matching.holders[topics], n_groups, 1), prior.log_gamma0)
        return matching

    matching = matched(local)
    labels = np.concatenate(matching.labels)
    pulls = np.zeros_like(matching.pulls)
    pulls[:n_old] = prior.tau0 * past
    np.add.at(pulls, labels, prior.tau1 * np.concatenate(local))
    assert matching.pulls == pytest.approx(pulls)
    assert matching.strengths == pytest.approx(norm(pulls, axis=1) ** 2)
    assert matching.holders.tolist() == np.bincount(labels, minlength=len(pulls)).tolist()
    assert matching.holders[n_old:].all()
    assert all(len(set(own)) == len(own) for own in matching.labels)

    backwards = np.concatenate([own[::-1] for own in matched([own[::-1] for own in local]).labels])
    assert np.array_equal(backwards == backwards[:, np.newaxis], labels == labels[:, np.newaxis])
    assert np.array_equal(np.minimum(backwards, n_old), np.minimum(labels, n_old))


def log_posterior(matching):
    """Griffiths and Ghahramani's probability of the class of a binary matrix, written out."""
    n_groups, prior = len(matching.local), matching.prior
    total, histories = 0.0, Counter()
    for topic in range(len(matching.pulls)):
        holders = tuple(group for group, labels in enumerate(matching.labels) if topic in labels)
        total += prior.tau1 * norm(sum(matching.local[j][matching.labels[j] == topic][0] for j in holders))
        m = len(holders)
        total += prior.log_gamma0 + log(factorial(n_groups - m) * factorial(m - 1) / factorial(n_groups))
        histories[holders] += 1
    return total - sum(log(factorial(count)) for count in histories.values())


@pytest.mark.parametrize("prior", [Prior(1, 2, 0), Prior(1, 50, -13.4)])
def test_rematching_never_lowers_the_objective_of_dm(prior):
    rises = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        local = [unit(rng.normal(size=(rng.integers(1, 6), 4))) for _ in range(5)]
        matching = Matching(local, np.empty((0, 4)), prior)
        trace = match_groups(matching)
        assert np.diff(trace).min() > -1e-9
        assert trace[-1] == pytest.approx(log_posterior(matching))
        rises += trace[-1] > trace[0] + 1e-6
    assert rises > 10


@pytest.mark.parametrize("seed", range(3))
def test_dm_recovers_who_is_who_on_the_sphere(seed, rng):
    stream = simulate_stream(1, 12, random_state=seed)
    local, truth = zip(*(stream.measure(0, group, 400, rng) for group in range(12)), strict=True)
    matching = Matching(list(local), np.empty((0, 100)), Prior(1, 50, log_gamma0_for(0.5, 50, 50)))
    match_groups(matching)
    assert adjusted_rand_score(np.concatenate(truth), np.concatenate(matching.labels)) > 0.99


def test_groups_that_trade_topics_in_a_cycle_stop_early_and_end_where_all_the_sweeps_would():
    longest = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        local, odds = list(unit(rng.normal(size=(3, 3, 3)))), rng.normal(size=(3, 30))
        calls = []

        def log_odds(group, topics, odds=odds, calls=calls):
            calls.append(group)
            return odds[group, topics]

        stopped, plain = (Matching(local, np.empty((0, 3)), Prior(4, 2, 0)) for _ in range(2))
        stopped.ascend(log_odds, -0.5)
        assert len(calls) < 3 * MAX_SWEEPS / 2
        for sweep in range(MAX_SWEEPS + 1):
            if not [group for group in range(3) if plain._rematch(group, log_odds, -0.5)] and sweep:
                break
        longest = max(longest, sweep)
        assert adjusted_rand_score(np.concatenate(stopped.labels), np.concatenate(plain.labels)) == 1
    assert longest == MAX_SWEEPS
