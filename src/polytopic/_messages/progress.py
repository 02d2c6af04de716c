"""Tell whoever is watching how long work is going. Unless the command line watches, nobody does."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Watcher = Callable[[str, float | None], AbstractContextManager[Advance]]

notes = logging.getLogger("polytopic")  # At INFO: what was chosen on the user's behalf.

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def stage(label: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A block of work. It yields a function, which any thread may call with the amount that it has just done."""
    watcher = _watcher.get()
    return watcher(label, total) if watcher else nullcontext(lambda _: None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
