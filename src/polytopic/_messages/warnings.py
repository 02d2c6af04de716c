"""Warnings that a caller can hold back on its own thread, which `warnings.catch_warnings` cannot do."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

FRACTIONS = "X holds fractions, such as TF-IDF weights, but word counts are expected."

_quiet = ContextVar("quiet", default=False)


def warn(message: str) -> None:
    """Warn the caller of the function that calls this."""
    if not _quiet.get():
        warnings.warn(message, stacklevel=3)


@contextmanager
def quiet() -> Iterator[None]:
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)
