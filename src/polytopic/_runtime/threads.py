"""Run serial `nogil` kernels on a pool of threads.

Numba's own `parallel=True` aborts after a fork or under Python threads; a plain pool survives both.
Results have the same bits at any thread count, because a kernel computes each row on its own, sums across
rows run in a fixed order, and BLAS is held to one thread.
"""

import sys
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import pairwise
from numbers import Integral
from threading import Lock
from typing import Any, Self, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

_MIN_ROWS_PER_THREAD = 256
_MIN_CELLS = 250_000  # One pass over a table with fewer cells than this ends before a thread can wake.


def _n_cores() -> int:
    from joblib import cpu_count  # It knows of containers' limits, and is slow to import.

    return cpu_count()


@cache
def _blas(has_scipy: bool) -> ThreadpoolController:
    """SciPy has a BLAS of its own, so the search is made again once that is loaded."""
    return ThreadpoolController().select(user_api="blas")


class _OneBlasThread:
    """BLAS's limit is the whole process's, so of fits that overlap, the first sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock, self._holders = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if self._holders == 0:
                self._limit = _blas("scipy.linalg" in sys.modules).limit(limits=1)
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if self._holders == 0:
                self._limit.restore_original_limits()


_ONE_BLAS_THREAD = _OneBlasThread()


class Workers:
    """A pool for the length of a `with` block; outside one, the work runs in the calling thread.

    `n_jobs` is a number of threads: None or -1 for all the cores allowed, -2 for all but one, and so on.
    """

    def __init__(self, n_jobs: int | None = 1) -> None:
        if n_jobs is None:
            n_jobs = -1
        if not isinstance(n_jobs, Integral) or n_jobs == 0:
            raise ValueError(f"n_jobs must be None or a whole number other than 0, got {n_jobs!r}.")
        self.count: int = n_jobs if n_jobs > 0 else max(1, _n_cores() + 1 + n_jobs)
        self._pool: ThreadPoolExecutor | None = None
        self._held: ExitStack = ExitStack()

    def __enter__(self) -> Self:
        self._held.enter_context(_ONE_BLAS_THREAD)
        if self.count > 1:
            self._pool = ThreadPoolExecutor(self.count)
            self._held.callback(self._pool.shutdown, cancel_futures=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._pool = None
        self._held.close()

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Apply `function` to each item; the results keep the items' order.

        Where each item has a thread, the caller takes the first itself: on short work, waking it again would show.
        """
        work = list(items)
        if self._pool is None or len(work) < 2:
            return list(map(function, work))
        if len(work) > self.count:
            return list(self._pool.map(function, work))
        others = [self._pool.submit(function, item) for item in work[1:]]
        return [function(work[0]), *(other.result() for other in others)]

    def submit(self, function: Callable[..., R], *arguments: Any) -> Future[R]:
        """Start a call on the pool, which needs a `with` block and more than one thread."""
        assert self._pool is not None
        return self._pool.submit(function, *arguments)

    def parts(self, n_rows: int) -> int:
        """How many threads `split` gives that many rows."""
        return max(1, min(self.count, n_rows // _MIN_ROWS_PER_THREAD)) if self._pool else 1

    def split(self, kernel: Callable[..., None], n_rows: int, *arguments: Any, cells: int = _MIN_CELLS) -> None:
        """Call `kernel(start, stop, *arguments)` on ranges that together cover `n_rows` rows.

        A kernel that only passes once over a table gives the table's `cells`, and a small one stays on this thread.
        """
        parts = self.parts(n_rows) if cells >= _MIN_CELLS else 1
        edges = [n_rows * part // parts for part in range(parts + 1)]
        self.map(lambda span: kernel(*span, *arguments), pairwise(edges))
