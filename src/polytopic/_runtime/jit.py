"""How kernels are compiled. The first run after installing waits for that, so it is kept light."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from numba import njit
from numba.core import event

# A kernel is given its arrays and makes none, so it needs no reference counts, which take a third of the compile time.
# One that must allocate asks for `_nrt=True`. None is called through a C pointer, or raises on a division by zero.
kernel = partial(njit, cache=True, nogil=True, _nrt=False, no_cfunc_wrapper=True, error_model="numpy")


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
