"""Name an option in a message as the user would type it: a keyword in Python, and a flag on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_flags = ContextVar("flags", default=False)


def option(name: str, value: object = None) -> str:
    """`date_order=` or `date_order='dmy'`; within `as_flags`, `--date-order` or `--date-order dmy`."""
    if not _flags.get():
        return f"{name}=" if value is None else f"{name}={value!r}"
    flag = name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{flag}" if value is False else f"--{flag}"
    return f"--{flag} {value}"


def uses_flags() -> bool:
    return _flags.get()


@contextmanager
def as_flags() -> Iterator[None]:
    token = _flags.set(True)
    try:
        yield
    finally:
        _flags.reset(token)
