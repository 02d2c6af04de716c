"""Tables whose interactions are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class SimulatedTable:
    """The variables, the response, and the planted interactions as tuples of column names."""

    frame: pd.DataFrame
    y: np.ndarray
    interactions: list[tuple[str, ...]]


def simulate_interactions(
    n_rows: int,
    n_variables: int = 30,
    orders: Sequence[int] = (2, 3, 4),
    *,
    kind: str = "binary",
    noise: float = 1.0,
    random_state: int | np.random.Generator | None = None,
) -> SimulatedTable:
    """y = linear effects from N(0, 0.5²) + one product of variables for each of `orders` + Gaussian noise.

    Interactions may share variables, and each has a coefficient between 1 and 2 in size. `kind` is "binary" (0 or
    1), "boolean" (the same as False and True), "positive" (uniform from 0 to 2) or "centred" (standard Gaussian).
    """
    rng, shape = np.random.default_rng(random_state), (n_rows, n_variables)
    draws = {
        "binary": lambda: rng.integers(0, 2, shape),
        "boolean": lambda: rng.integers(0, 2, shape).astype(bool),
        "positive": lambda: rng.uniform(0, 2, shape),
        "centred": lambda: rng.standard_normal(shape),
    }
    if kind not in draws:
        raise ValueError(f"kind must be one of {', '.join(draws)}, got {kind!r}.")
    if not all(2 <= order <= n_variables for order in orders):
        raise ValueError(f"Each order must lie between 2 and n_variables={n_variables}, got {list(orders)}.")
    X = draws[kind]()
    sets = [np.sort(rng.choice(n_variables, order, replace=False)) for order in orders]
    y = X @ rng.normal(0, 0.5, n_variables) + rng.normal(0, noise, n_rows)
    for chosen in sets:
        y += rng.choice([-1, 1]) * rng.uniform(1, 2) * X[:, chosen].prod(axis=1)
    frame = pd.DataFrame(X).add_prefix("x")
    return SimulatedTable(frame, y, [tuple(frame.columns[chosen]) for chosen in sets])
