"""The time and the memory that a call takes."""

import tracemalloc
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")


def timed(function: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """The call's result, and its seconds."""
    start = perf_counter()
    return function(*arguments), perf_counter() - start


def peak_bytes(function: Callable[..., Any], *arguments: Any) -> int:
    """The most that Python, NumPy and Numba hold at once during the call. Tracing is slow, so never time this."""
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
