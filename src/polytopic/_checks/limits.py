"""How much one run takes. Past a limit it is refused at once, before it can run out of memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LIMITS = {
    "bytes": 4_000_000_000,
    "documents": 20_000_000,
    "words": 2_000_000,
    "topics": 2_000,
    "shares": 2_000_000_000,
    "rows": 2_000_000,
    "columns": 1_000,
}
STREAMED_LIMITS = {"bytes": 1_000_000_000_000, "documents": 200_000_000}  # Of what is read a piece at a time.

_is_streaming = ContextVar("is_streaming", default=False)


def check_size(count: int, unit: str, what: object, streamed: bool = False) -> None:
    """What may be `streamed` has a higher limit, but only while it is."""
    limit = (STREAMED_LIMITS if streamed and _is_streaming.get() else LIMITS)[unit]
    if count > limit:
        raise ValueError(f"{what} has more than {limit:,} {unit}, which is the limit for one run.")


@contextmanager
def streaming() -> Iterator[None]:
    token = _is_streaming.set(True)
    try:
        yield
    finally:
        _is_streaming.reset(token)
