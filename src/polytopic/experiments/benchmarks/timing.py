"""Time one method on one corpus."""

from typing import Any

import numpy as np
from scipy import sparse

from polytopic.experiments.fit import timed_fit, warm_up

_MAX_REPEATS = 9
_ENOUGH_SECONDS = 5.0


def median_fit(
    method: dict[str, Any], counts: sparse.csr_array, threads: int, seed: int, n_topics: int | None
) -> tuple[np.ndarray, float]:
    """The topics, and the median time of fits repeated for five seconds or nine times, after a warm-up."""
    (variant,) = method["variants"]
    settings = variant | {"seed": seed} | ({"n_topics": n_topics} if method["told_k"] else {})
    warm_up(method["adapter"], threads, **settings)
    times: list[float] = []
    while len(times) < _MAX_REPEATS and sum(times) < _ENOUGH_SECONDS:
        topics, timing = timed_fit(method["adapter"], counts, threads, **settings)
        times.append(timing["seconds"])
    return topics, float(np.median(times))
