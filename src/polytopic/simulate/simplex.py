"""Draw noisy points of a skewed simplex."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class SimulatedSimplex:
    """Points (M × V; sparse if they are counts) with the vertices (K × V) and proportions (M × K) behind them."""

    points: Any
    vertices: np.ndarray
    proportions: np.ndarray


def simulate_simplex(
    n_points: int,
    n_dimensions: int = 500,
    n_vertices: int = 10,
    *,
    alpha: float = 1.0,
    noise: str = "multinomial",
    length: int = 1000,
    least_reach: float = 0.5,
    random_state: int | np.random.Generator | None = None,
) -> SimulatedSimplex:
    """Draw vertices, shrink each toward their centre by U(`least_reach`, 1), and mix them by Dir(`alpha`).

    "multinomial": vertices from Dir(0.1), and `length` words for each point. "poisson": the same vertices times
    `length` as rates. "gaussian": standard Gaussian vertices and noise.
    """
    if noise not in ("multinomial", "poisson", "gaussian"):
        raise ValueError(f"noise must be 'multinomial', 'poisson' or 'gaussian', got {noise!r}.")
    rng = np.random.default_rng(random_state)
    if noise == "gaussian":
        vertices = rng.standard_normal((n_vertices, n_dimensions))
    else:
        vertices = rng.dirichlet(np.full(n_dimensions, 0.1), n_vertices) * (length if noise == "poisson" else 1)
    centre = vertices.mean(axis=0)
    vertices = centre + rng.uniform(least_reach, 1, (n_vertices, 1)) * (vertices - centre)
    proportions = rng.dirichlet(np.full(n_vertices, alpha), n_points)
    means = proportions @ vertices
    if noise == "gaussian":
        return SimulatedSimplex(rng.normal(means), vertices, proportions)
    counts = rng.poisson(means) if noise == "poisson" else rng.multinomial(length, means)
    return SimulatedSimplex(sparse.csr_array(counts), vertices, proportions)
