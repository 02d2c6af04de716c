"""The time and memory of one method on one corpus."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from experiments.fit import timed_fit, warm_up
from experiments.meters import peak_bytes, timed

T = TypeVar("T")

_MAX_REPEATS = 9
_ENOUGH_SECONDS = 5.0


def median_fit(
    method: dict[str, Any], counts: sparse.csr_array, threads: int, seed: int, n_topics: int | None
) -> tuple[np.ndarray, float]:
    """The topics, and the median time of `repeated` fits after a warm-up."""
    settings = _settings(method, seed, n_topics)
    warm_up(method["adapter"], threads, **settings)
    return repeated(lambda: timed_fit(method["adapter"], counts, threads, **settings))


def memory_of_fit(
    method: dict[str, Any], counts: sparse.csr_array, threads: int, seed: int, n_topics: int | None
) -> float:
    """The peak memory of one more fit, as a multiple of that of its counts."""
    peak = peak_bytes(lambda: timed_fit(method["adapter"], counts, threads, **_settings(method, seed, n_topics)))
    return peak / (counts.data.nbytes + counts.indices.nbytes + counts.indptr.nbytes)


def _settings(method: dict[str, Any], seed: int, n_topics: int | None) -> dict[str, Any]:
    (variant,) = method["variants"]
    return variant | {"seed": seed} | ({"n_topics": n_topics} if method["told_k"] else {})


def median_time(function: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """As `repeated`, for a call that does not time itself."""

    def call() -> tuple[T, dict[str, float]]:
        result, seconds = timed(function, *arguments)
        return result, {"seconds": seconds}

    return repeated(call)


def repeated(fit: Callable[[], tuple[T, dict[str, float]]]) -> tuple[T, float]:
    """A timed fit's result, and its median time when repeated for five seconds or nine times."""
    times: list[float] = []
    while len(times) < _MAX_REPEATS and sum(times) < _ENOUGH_SECONDS:
        result, timing = fit()
        times.append(timing["seconds"])
    return result, float(np.median(times))
