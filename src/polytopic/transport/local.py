"""The local step: each group's measure G, between its points P and its cluster's measure H.

Given G's atoms, the weights that minimise W₂²(G, P) + λ W₂²(G, H) come from one transport of P to H, in which mass
goes from a point x to an atom h by way of the atom a of G with the least ‖x − a‖² + λ‖a − h‖².
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.transport.measures import Measure, Measures, squared_distances, transport
from polytopic.transport.quantise import quantise

T = TypeVar("T")

_THREADED_SIZE = 300


class Routes(NamedTuple):
    """What the cheapest routes give each group's atoms."""

    weights: np.ndarray
    sums: np.ndarray  # For each atom, the sum of the endpoints of the routes through it, weighted by mass.
    error: np.ndarray  # W₂²(G, P)


def each_group(function: Callable[[int], T], groups: list[Measure], workers: Workers) -> list[T]:
    """`function` of each group's number. On small groups, threads would only queue for the interpreter's lock."""
    mean_size = sum(len(group.weights) for group in groups) / len(groups)
    numbers = range(len(groups))
    return workers.map(function, numbers) if mean_size >= _THREADED_SIZE else list(map(function, numbers))


def own_atoms(groups: list[Measure], n_atoms: int, seed: int, workers: Workers) -> Measures:
    """k-means within each group. All get one seed, so that a group's result does not depend on the others."""
    return Measures.stack(
        each_group(lambda index: quantise(groups[index], n_atoms, np.random.default_rng(seed)), groups, workers)
    )


def on_shared_atoms(groups: list[Measure], atoms: np.ndarray, workers: Workers) -> Measures:
    """Each point's weight goes to the nearest of `atoms`."""

    def weigh(index: int) -> np.ndarray:
        points, weights = groups[index]
        return np.bincount(squared_distances(points, atoms).argmin(axis=1), weights, len(atoms))

    return Measures(atoms[None], np.array(each_group(weigh, groups, workers)))


def route_groups(
    groups: list[Measure], local: Measures, targets: list[Measure], pull: float, workers: Workers
) -> Routes:
    """`route` for each group and its own target, stacked."""
    routes = each_group(lambda j: route(groups[j], local.atoms_of(j), targets[j], pull), groups, workers)
    return Routes(*map(np.array, zip(*routes, strict=True)))


def route(group: Measure, atoms: np.ndarray, target: Measure, pull: float) -> Routes:
    """The best weights on `atoms`, with λ = `pull`."""
    inward, onward = squared_distances(group.atoms, atoms), pull * squared_distances(target.atoms, atoms)
    (n_points, n_atoms), ends = inward.shape, np.arange(len(onward))
    via = np.array([(inward + costs).argmin(axis=1) for costs in onward]).T

    # λ is small, so most points go through the same atom whatever their destination. The costs of such points differ
    # only by a constant, so the points of each atom can be merged into one source.
    points = np.arange(n_points)
    parties = np.where((via == via[:, :1]).all(axis=1), via[:, 0], n_atoms + points)
    _, leaders, party_of = np.unique(parties, return_index=True, return_inverse=True)
    masses = np.bincount(party_of, group.weights)
    costs = inward[leaders[:, None], via[leaders]] + onward[ends, via[leaders]]
    plan, _ = transport(masses, target.weights, costs - costs.min(axis=1, keepdims=True))
    flows = (plan[party_of] * (group.weights / masses[party_of])[:, None]).ravel()

    arriving = np.bincount((points[:, None] * n_atoms + via).ravel(), flows, inward.size).reshape(inward.shape)
    leaving = np.bincount((ends * n_atoms + via).ravel(), flows, onward.size).reshape(onward.shape)
    sums = (arriving.T @ group.atoms + pull * leaving.T @ target.atoms) / (1 + pull)
    return Routes(arriving.sum(axis=0), sums, np.vdot(arriving, inward))


def move_atoms(local: Measures, routes: Routes, shared: bool) -> Measures:
    """Put each atom at the mean of the routes through it, in all groups if it is shared. An unused atom stays."""
    sums, masses = routes.sums, routes.weights[:, :, None]
    if shared:
        sums, masses = sums.sum(axis=0, keepdims=True), masses.sum(axis=0, keepdims=True)
    return Measures(np.divide(sums, masses, out=local.atoms.copy(), where=masses > 0), routes.weights)
