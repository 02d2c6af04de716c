"""One method's error against α, on skewed simplices."""

from itertools import product
from typing import Any

from experiments.fit import timed_fit
from polytopic.metrics import minimum_matching_distance
from polytopic.simulate import simulate_simplex


def measure(
    threads: int, *, method: dict[str, Any], simplex: dict[str, Any], alphas: list[float], seeds: list[int]
) -> dict[str, Any]:
    """Every method is told K. One whose settings hold an `alpha` is given the true α in its place."""
    (variant,), rows = method["variants"], []
    for alpha, seed in product(alphas, seeds):
        truth = simulate_simplex(**simplex, alpha=alpha, random_state=seed)
        settings = variant | {"n_topics": len(truth.vertices)} | ({"alpha": alpha} if "alpha" in variant else {})
        topics, _ = timed_fit(method["adapter"], truth.points, threads, seed=seed, **settings)
        rows.append({"alpha": alpha, "seed": seed, "distance": minimum_matching_distance(topics, truth.vertices)})
    return {"rows": rows}
