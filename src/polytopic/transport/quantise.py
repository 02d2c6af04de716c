"""The nearest measure with few atoms, which is weighted k-means.

scikit-learn's `KMeans` spends longer setting up than a small group takes, and its sums depend on the thread count.
"""

from collections.abc import Callable

import numpy as np

from polytopic.transport.measures import Measure, squared_distances

_MAX_ROUNDS, _TOLERANCE = 100, 1e-4


def spread_seeds(
    weights: np.ndarray, count: int, nearer: Callable[[int, np.ndarray], np.ndarray], rng: np.random.Generator
) -> list[int]:
    """Greedy k-means++ over any items; fewer than `count` if no more are distinct.

    `nearer(seed, gaps)` gives each item's squared distance to the item `seed`, or its gap where that is less.
    """

    def draw(odds: np.ndarray, size: int) -> list[int]:
        totals = np.cumsum(odds)
        return np.searchsorted(totals, rng.random(size) * totals[-1]).tolist()

    seeds = draw(weights, 1)
    gaps = nearer(seeds[0], np.full(len(weights), np.inf))
    while len(seeds) < count and gaps.any():
        trials = {seed: nearer(seed, gaps) for seed in draw(weights * gaps, 2 + int(np.log(count)))}
        seed, gaps = min(trials.items(), key=lambda trial: weights @ trial[1])
        seeds.append(seed)
    return seeds


def quantise(measure: Measure, n_atoms: int, rng: np.random.Generator) -> Measure:
    """A measure of at most `n_atoms` atoms that is locally nearest in W₂, by Lloyd's algorithm."""
    points, weights = measure
    if len(points) <= n_atoms:
        return measure

    def nearer(seed: int, gaps: np.ndarray) -> np.ndarray:
        return np.minimum(gaps, squared_distances(points[seed, None], points)[0])

    atoms, error = points[spread_seeds(weights, n_atoms, nearer, rng)], np.inf
    for _ in range(_MAX_ROUNDS):
        costs = squared_distances(points, atoms)
        plan = np.zeros_like(costs)
        plan[np.arange(len(points)), costs.argmin(axis=1)] = weights
        masses = plan.sum(axis=0)
        atoms = (plan.T @ points)[masses > 0] / masses[masses > 0, None]
        before, error = error, np.vdot(plan, costs)
        if before - error <= _TOLERANCE * error:
            break
    return Measure(atoms, masses[masses > 0])
