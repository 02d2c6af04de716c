"""The time of one fit against the number of groups."""

from typing import Any

from experiments.multilevel.methods import timed_clustering
from polytopic.simulate import simulate_groups


def measure(
    threads: int, *, data: dict[str, Any], model: dict[str, Any], sizes: list[int], methods: list[str], seed: int
) -> dict[str, Any]:
    """One fit of each method at each size."""
    rows = []
    for size in sizes:
        sized: dict[str, Any] = data | {"n_groups": size}
        truth = simulate_groups(**sized, random_state=seed)
        for method in methods:
            _, seconds = timed_clustering(method, truth.points, truth.groups, model, seed, threads)
            rows.append({"n_groups": size, "method": method, "seconds": seconds})
    return {"rows": rows}
