"""Each step against the problem that it claims to solve, posed to a general solver."""

import numpy as np
import ot
import pytest
from scipy.optimize import linprog

from polytopic.transport.clusters import assign, improve_barycentre, lower_bounds, update_centres
from polytopic.transport.local import route
from polytopic.transport.measures import Measure, Measures, empirical, squared_wasserstein
from polytopic.transport.quantise import quantise


def draw(rng, size):
    return Measure(rng.normal(size=(size, 3)), rng.dirichlet(np.ones(size)))


@pytest.fixture(params=["own", "shared"])
def local(request, rng):
    if request.param == "own":
        return Measures.stack([draw(rng, size) for size in rng.integers(1, 6, 30)])
    return Measures(rng.normal(size=(1, 8, 3)), rng.multinomial(6, np.full(8, 1 / 8), 30) / 6)


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_the_distance_is_pots_in_any_unit(rng, unit):
    one, other = draw(rng, 7), draw(rng, 4)
    expected = ot.emd2(one.weights, other.weights, ot.dist(one.atoms, other.atoms))
    scaled = (Measure(unit * atoms, weights) for atoms, weights in (one, other))
    assert squared_wasserstein(*scaled) / unit**2 == pytest.approx(expected)


def test_repeated_points_become_one_heavier_atom():
    atoms, weights = empirical(np.array([[1.0, 2], [0, 2], [1, 2], [1, 2]]))
    assert (atoms.tolist(), weights.tolist()) == ([[0, 2], [1, 2]], [0.25, 0.75])


def test_quantising_finds_separate_clumps_with_their_weights(rng):
    points = rng.normal(np.repeat([0, 50, 100], [10, 30, 60]))[:, None]
    atoms, weights = quantise(empirical(points), 3, rng)
    assert np.sort(atoms[:, 0]) == pytest.approx([0, 50, 100], abs=1.5)
    assert np.sort(weights) == pytest.approx([0.1, 0.3, 0.6])


@pytest.mark.parametrize("pull", [0.001, 0.1, 1])
def test_routing_solves_the_linear_programme_for_the_weights(rng, pull):
    group, atoms, target = draw(rng, 25), rng.normal(size=(4, 3)), draw(rng, 3)
    # Two plans, from the points and from the target, that give each atom the same mass.
    costs = np.vstack([ot.dist(group.atoms, atoms), pull * ot.dist(target.atoms, atoms)])
    constraints = np.vstack([np.kron(np.eye(28), np.ones(4)), np.kron(np.repeat([1, -1], [25, 3]), np.eye(4))])
    best = linprog(costs.ravel(), A_eq=constraints, b_eq=np.r_[group.weights, target.weights, np.zeros(4)])

    routes = route(group, atoms, target, pull)
    found = Measures(atoms[None], routes.weights[None])[0]
    assert routes.error == pytest.approx(squared_wasserstein(found, group))
    assert routes.error + pull * squared_wasserstein(found, target) == pytest.approx(best.fun)


def test_the_bounds_hold_and_change_no_assignment(local, rng):
    centres = [draw(rng, size) for size in (1, 3, 6, 6)]
    exact = np.array([[squared_wasserstein(measure, centre) for measure in local] for centre in centres])
    assert (np.array([lower_bounds(local, centre) for centre in centres]) <= exact + 1e-12).all()
    labels, gaps = assign(local, centres)
    assert np.array_equal(labels, exact.argmin(axis=0))
    assert gaps == pytest.approx(exact.min(axis=0))


def test_a_barycentres_cost_never_rises(local, rng):
    centre, costs = draw(rng, 4), []
    for _ in range(10):
        costs.append(sum(squared_wasserstein(measure, centre) for measure in local))
        centre = improve_barycentre(local, centre)
    assert np.diff(costs).max() <= 1e-12
    assert costs[-1] < 0.9 * costs[0]


def test_the_barycentre_of_shifted_copies_is_the_middle_one():
    atoms, weights = np.array([[0.0], [10.0]]), np.array([0.3, 0.7])
    members = Measures.stack([Measure(atoms + shift, weights) for shift in (-1, 0, 1)])
    centre = Measure(atoms + 2, np.array([0.5, 0.5]))
    for _ in range(30):
        centre = improve_barycentre(members, centre)
    assert centre.atoms == pytest.approx(atoms, abs=0.3)
    assert centre.weights == pytest.approx(weights, abs=0.02)


def test_an_empty_cluster_takes_the_worst_served_measure(local, rng):
    centres = [draw(rng, 3), Measure(np.full((1, 3), 1e3), np.ones(1))]
    labels, gaps = assign(local, centres)
    moved = update_centres(local, centres, labels, gaps, 8, rng)[1]
    assert squared_wasserstein(moved, local[gaps.argmax()]) == pytest.approx(0)
