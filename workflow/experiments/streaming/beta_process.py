"""One draw of the talk's model on an ordinary sphere, where it can be seen."""

from typing import Any

import numpy as np

from polytopic.simulate.stream import simulate_stream


def measure(*, n_periods: int, gamma0: float, tau0: float, tau1: float, seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    stream = simulate_stream(
        n_periods, gamma0=gamma0, tau0=tau0, group_concentration=1e6, dimension=3, random_state=rng
    )
    measured = [stream.measure(period, 0, tau1, rng) for period in range(n_periods)]
    return {
        "popularity": stream.popularity.round(4),
        "held": stream.held[:, 0],
        "directions": stream.directions.round(4),
        "local": [{"directions": local.round(4), "topics": numbers} for local, numbers in measured],
    }
