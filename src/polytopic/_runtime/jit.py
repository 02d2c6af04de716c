"""How kernels are compiled. The first run after installing waits for that, so it is kept light."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba import njit
from numba.core import caching, event
from numba.core.runtime import rtsys
from numba.cpython.unsafe import numbers

trailing_zeros: Any = numbers.trailing_zeros  # For kernels: the place of the lowest bit that is set.

# A kernel is given its arrays and makes none, so it needs no reference counts, which take a third of the compile time.
# One that must allocate asks for `_nrt=True`. None is called through a C pointer, or raises on a division by zero.
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator like `njit`, with a cache."""

    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher = njit(**_OPTIONS | options)(function)
        dispatcher._cache = _Cache(function)
        return dispatcher

    return compiled


class _Cache(caching.FunctionCache):
    """Numba sets up its whole compiler before it looks in the cache, which takes a fifth of a small run."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


@contextmanager
def on_first_compiling(call: Callable[[], object]) -> Iterator[None]:
    """Within the block, `call` once when a kernel turns out not to be in the cache."""
    calls = [call]

    class Listener(event.Listener):
        def on_start(self, _: event.Event) -> None:
            if calls:
                calls.pop()()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
