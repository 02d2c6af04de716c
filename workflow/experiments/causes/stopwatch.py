"""What a fit of SDM, DM or SDDM would take on a cluster, from the CPU times of its parts."""

import heapq
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from time import process_time
from typing import Any


class Stopwatch:
    """Stands in for a Dask client. It runs each task in this process, and keeps its result and its CPU time.

    Every later fit must send the same shards in the same order, for it is handed the results that were kept.
    """

    def __init__(self, clock: Callable[[], float] = process_time) -> None:
        self._clock = clock
        self.seconds: list[float] = []
        self._results: list[Future] = []
        self._turn = -1

    def nthreads(self) -> dict[str, int]:
        return {"this process": 1}

    def submit(self, task: Callable[..., Any], *earlier: Future, key: str) -> Future:
        self._turn += 1
        if self._turn == len(self._results):
            start, future = self._clock(), Future[Any]()
            future.set_result(task(*(one.result() for one in earlier)))
            self.seconds.append(self._clock() - start)
            self._results.append(future)
        return self._results[self._turn]

    def serial_seconds(self, fit: Callable[..., Any], *arguments: Any, **keywords: Any) -> float:
        """The CPU time of `fit` outside its tasks: cutting the corpus into shards, and matching."""
        start, earlier, self._turn = self._clock(), sum(self.seconds), -1
        fit(*arguments, **keywords)
        return self._clock() - start - (sum(self.seconds) - earlier)


def makespan(seconds: Iterable[float], n_workers: int) -> float:
    """When the last of some jobs ends, if each in turn goes to the first worker that is free."""
    ends = [0.0] * n_workers
    for job in seconds:
        heapq.heapreplace(ends, ends[0] + job)
    return max(ends)
