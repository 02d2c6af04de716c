"""Polars's threads do not survive a fork: a child that uses it after its parent has done so waits for ever."""

import os

_first_user: int | None = None


def refuse_after_fork() -> None:
    """Call this before using Polars. It raises an error in a process that would otherwise hang."""
    global _first_user
    _first_user = _first_user or os.getpid()
    if _first_user != os.getpid():
        raise RuntimeError(
            "This process was forked from one that had already read documents, and would hang. Start processes with "
            "the spawn method instead: multiprocessing.get_context('spawn')."
        )
