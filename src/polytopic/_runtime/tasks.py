"""Run a function on many items, on threads or on a Dask cluster, and take the results in the items' order."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

from polytopic._runtime.threads import Workers

R = TypeVar("R")

_AHEAD = 2  # Items for each thread: enough to keep it busy while the caller works on a result.
_AHEAD_ON_DASK = 6  # A result takes longer to reach the caller than a short task takes to run.


def in_order(function: Callable[[Any], R], items: Iterable[Any], workers: Workers, client: Any = None) -> Iterator[R]:
    """The results one by one, with only a few items in flight. With a `client`, its workers do the work.

    The function, with whatever is bound to it, is sent once. It and the items travel inside tasks and are not
    scattered, so that Dask can run those again if a worker dies.
    """
    if client is not None:
        sent = _submit(client, _Call(partial, function))
        futures: Iterable[Any] = (_submit(client, _Call(_apply, item), sent) for item in items)
        ahead = _AHEAD_ON_DASK * max(1, sum(client.nthreads().values()))
    elif workers.count > 1:
        futures, ahead = (workers.submit(function, item) for item in items), _AHEAD * workers.count
    else:
        yield from map(function, items)
        return
    pending: deque[Any] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


class _Call:
    """A function with its first argument. Dask would search that for keys of tasks, were it not hidden here."""

    def __init__(self, function: Callable[..., Any], first: Any) -> None:
        self._function, self._first = function, first

    def __call__(self, *others: Any) -> Any:
        with Workers(1):  # BLAS on one thread, as it is without Dask.
            return self._function(self._first, *others)


def _apply(item: Any, function: Callable[[Any], R]) -> R:
    return function(item)


def _submit(client: Any, call: _Call, *futures: Any) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # Its advice is to scatter.
        return client.submit(call, *futures, key=f"polytopic-{uuid4().hex}")
