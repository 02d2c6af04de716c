"""Carry warnings and notes back from a worker, where nobody would hear them."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from polytopic._messages.options import as_flags
from polytopic._messages.progress import notes

R = TypeVar("R")

_REMARKS = 10
_LISTENING = Lock()  # Python has one set of warning filters for all threads.


class Remark(NamedTuple):
    message: str
    is_warning: bool


def heard(function: Callable[..., R], flags: bool, *arguments: Any) -> tuple[R, list[Remark]]:
    """The result, with the call's warnings and notes. With `flags`, they name options as the command line does."""
    said: list[Remark] = []

    def keep(record: logging.LogRecord) -> bool:
        said.append(Remark(record.getMessage(), False))
        return False

    with _LISTENING, warnings.catch_warnings(record=True) as caught, as_flags() if flags else nullcontext():
        warnings.simplefilter("always", UserWarning)
        level = notes.level
        notes.setLevel(logging.INFO)
        notes.addFilter(keep)
        try:
            result = function(*arguments)
        finally:
            notes.removeFilter(keep)
            notes.setLevel(level)
    return result, [Remark(str(one.message), True) for one in caught if one.category is UserWarning] + said


@contextmanager
def unheard() -> Iterator[None]:
    """For work that is done again, and whose warnings and notes the user has had."""

    def drop(_: logging.LogRecord) -> bool:
        return False

    notes.addFilter(drop)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        notes.removeFilter(drop)


def repeat(remarks: Iterable[Remark]) -> None:
    """Say what was `heard`, once each, and not for every one of a thousand files."""
    distinct = sorted(dict.fromkeys(remarks), key=lambda remark: not remark.is_warning)
    for message, is_warning in distinct[:_REMARKS]:
        if is_warning:
            warnings.warn(message, stacklevel=2)
        else:
            notes.info(message)
    if len(distinct) > _REMARKS:
        notes.info(f"{len(distinct) - _REMARKS:,} more remarks on the input are not shown.")
