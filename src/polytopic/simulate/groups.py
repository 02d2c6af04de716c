"""Draw groups of points whose distributions fall into clusters."""

from dataclasses import dataclass

import numpy as np

from polytopic.transport.measures import Measure

_SEPARATION, _SHAPE_RADIUS, _SHAPE_CONCENTRATION = 5.0, 2.0, 30.0


@dataclass(frozen=True)
class SimulatedGroups:
    """Points with the group of each; each group's cluster and local measure; and each cluster's global measure."""

    points: np.ndarray
    groups: np.ndarray
    labels: np.ndarray
    local_measures: list[Measure]
    global_measures: list[Measure]


def simulate_groups(
    n_groups: int,
    n_points: int = 50,
    n_dimensions: int = 10,
    n_clusters: int = 5,
    *,
    kind: str = "free",
    n_global_atoms: int = 6,
    n_local_atoms: int = 5,
    n_shared_atoms: int = 50,
    random_state: int | np.random.Generator | None = None,
) -> SimulatedGroups:
    """Each group has `n_points` draws from its local measure, with standard Gaussian noise.

    "free": cluster i has atoms from N(5i, I). A group has `n_local_atoms` noisy draws from its cluster's measure.
    "shared": `n_shared_atoms` such draws are dealt out among the clusters, and a group uses all of its cluster's.
    In both, all weights are Dir(1).
    "shapes": every cluster has equally weighted atoms from N(0, 4I). A group has a noisy copy of each, with nearly
    equal weights. Every measure is then centred on zero, so that no mean says anything about a cluster.
    """
    if kind not in ("free", "shared", "shapes"):
        raise ValueError(f"kind must be 'free', 'shared' or 'shapes', got {kind!r}.")
    if kind == "shared" and n_shared_atoms < n_clusters:
        raise ValueError(f"n_shared_atoms={n_shared_atoms} leaves some of the {n_clusters} clusters without an atom.")
    rng = np.random.default_rng(random_state)
    labels = rng.permutation(n_groups) % n_clusters
    atoms = rng.standard_normal((n_clusters, n_global_atoms, n_dimensions))

    def weighted(atoms: np.ndarray, concentration: float = 1.0) -> Measure:
        return Measure(atoms, rng.dirichlet(np.full(len(atoms), concentration)))

    def noisy_draws(measure: Measure, size: int) -> np.ndarray:
        return rng.normal(rng.choice(measure.atoms, size, p=measure.weights))

    if kind == "shapes":
        even = np.full(n_global_atoms, 1 / n_global_atoms)
        centres = [_centred(Measure(_SHAPE_RADIUS * own, even)) for own in atoms]
        local = [_centred(weighted(rng.normal(centres[label].atoms), _SHAPE_CONCENTRATION)) for label in labels]
    else:
        centres = [weighted(own + _SEPARATION * label) for label, own in enumerate(atoms)]
        if kind == "free":
            local = [weighted(noisy_draws(centres[label], n_local_atoms)) for label in labels]
        else:
            shares = np.bincount(np.arange(n_shared_atoms) % n_clusters)
            shared = [noisy_draws(centre, share) for centre, share in zip(centres, shares, strict=True)]
            local = [weighted(shared[label]) for label in labels]
    points = np.concatenate([noisy_draws(measure, n_points) for measure in local])
    return SimulatedGroups(points, np.repeat(np.arange(n_groups), n_points), labels, local, centres)


def _centred(measure: Measure) -> Measure:
    return Measure(measure.atoms - measure.weights @ measure.atoms, measure.weights)
