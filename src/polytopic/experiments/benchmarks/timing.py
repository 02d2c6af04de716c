"""Time one method on one corpus."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from polytopic.experiments.fit import timed_fit, warm_up

T = TypeVar("T")

_MAX_REPEATS = 9
_ENOUGH_SECONDS = 5.0


def median_fit(
    method: dict[str, Any], counts: sparse.csr_array, threads: int, seed: int, n_topics: int | None
) -> tuple[np.ndarray, float]:
    """The topics, and the median time of `repeated` fits after a warm-up."""
    (variant,) = method["variants"]
    settings = variant | {"seed": seed} | ({"n_topics": n_topics} if method["told_k"] else {})
    warm_up(method["adapter"], threads, **settings)
    return repeated(lambda: timed_fit(method["adapter"], counts, threads, **settings))


def repeated(fit: Callable[[], tuple[T, dict[str, float]]]) -> tuple[T, float]:
    """A timed fit's result, and its median time when repeated for five seconds or nine times."""
    times: list[float] = []
    while len(times) < _MAX_REPEATS and sum(times) < _ENOUGH_SECONDS:
        result, timing = fit()
        times.append(timing["seconds"])
    return result, float(np.median(times))
