"""The loops over a cloud's sparse rows, where CoSAC and GDM spend their time.

Rows are CSR with unsigned indices and float32 values. Vectors to multiply by come in *panels*: V × 16
slices, so that one word's entries fill one cache line and a row's 16 sums stay in registers. Numba keeps an
array of sums in memory, so the `_Lanes` type hands LLVM a true vector instead. Numba's cache does not see
edits to callees in other files: keep them here.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import models, register_model

from polytopic._runtime.jit import kernel

PANEL_WIDTH = 16
_ROWS_PER_BLOCK = 1024  # A block's entries stay in cache while each panel in turn passes over them.
_VECTOR = ir.VectorType(ir.FloatType(), PANEL_WIDTH)

intrinsic: Any = extending.intrinsic  # Callers omit the first argument, which mypy cannot know.
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # indptr, columns, values


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _vector_at(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [index])


@intrinsic
def _zero_lanes(_typing: Any) -> Any:
    return _Lanes()(), lambda *_: ir.Constant(_VECTOR, None)


@intrinsic
def _add_scaled(_typing: Any, total: Any, scale: Any, panel: Any, word: Any) -> Any:
    """`total + scale * panel[word]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, scale, panel, word = arguments
        row = builder.load(_vector_at(context, builder, signature.args[2], panel, word), align=4)
        first = builder.insert_element(ir.Constant(_VECTOR, None), scale, cgutils.int32_t(0))
        spread = ir.Constant(ir.VectorType(cgutils.int32_t, PANEL_WIDTH), None)
        product = builder.fmul(builder.shuffle_vector(first, first, spread), row, flags=["contract"])
        return builder.fadd(total, product, flags=["contract"])

    return _Lanes()(total, types.float32, panel, types.uintp), generate


@intrinsic
def _store_sum(_typing: Any, out: Any, slot: Any, parts: Any) -> Any:
    """Write the sum of a tuple of lanes to the `slot`-th run of 16 floats in `out`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        total, *others = cgutils.unpack_tuple(builder, arguments[2])
        for other in others:
            total = builder.fadd(total, other)
        builder.store(total, _vector_at(context, builder, signature.args[0], *arguments[:2]), align=4)

    return types.void(out, types.uintp, parts), generate


def as_panels(vectors: np.ndarray) -> np.ndarray:
    """K × V vectors as ⌈K/16⌉ × V × 16 float32, padded with zeros and aligned to a cache line."""
    n_vectors, n_words = vectors.shape
    size = -(-n_vectors // PANEL_WIDTH) * n_words * PANEL_WIDTH
    space = np.zeros(size + PANEL_WIDTH, dtype=np.float32)
    skip = -space.ctypes.data % 64 // space.itemsize
    panels = space[skip : skip + size].reshape(-1, n_words, PANEL_WIDTH)
    for panel, first in zip(panels, range(0, n_vectors, PANEL_WIDTH), strict=True):
        part = vectors[first : first + PANEL_WIDTH]
        panel[:, : len(part)] = part.T
    return panels


@njit(nogil=True, cache=True)
def normalise(
    start: int, stop: int, indptr: np.ndarray, counts: np.ndarray, values: np.ndarray, lengths: np.ndarray
) -> None:
    """Divide each row by its length."""
    for row in range(start, stop):
        source, target = counts[indptr[row] : indptr[row + 1]], values[indptr[row] : indptr[row + 1]]
        lengths[row] = _sum(source)
        scale = 1.0 / lengths[row]
        for entry in range(len(source)):
            target[entry] = source[entry] * scale


@njit(nogil=True, cache=True, fastmath=True, forceinline=True)
def _sum(counts: np.ndarray) -> float:
    total = 0.0
    for entry in range(len(counts)):
        total += counts[entry]
    return total


@njit(nogil=True, cache=True, fastmath=True)
def squared_distances(start: int, stop: int, rows: Rows, point: np.ndarray, out: np.ndarray) -> None:
    """‖row − point‖² − ‖point‖², in double precision because its terms cancel."""
    indptr, columns, values = rows
    for row in range(start, stop):
        total = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            total += values[entry] * (values[entry] - 2.0 * point[columns[entry]])
        out[row] = total


@njit(nogil=True, cache=True)
def add_rows(rows: Rows, chosen: np.ndarray, weights: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> None:
    """`sums[labels[i]] += weights[i] * rows[chosen[i]]`, in order."""
    indptr, columns, values = rows
    for i, row in enumerate(chosen):
        target, weight = sums[labels[i]], weights[i]
        for entry in range(indptr[row], indptr[row + 1]):
            target[columns[entry]] += weight * values[entry]


@njit(nogil=True, cache=True, inline="always")
def _dot_panel(rows: Rows, row: int, panel: np.ndarray, out: np.ndarray, slot: int) -> None:
    """A row's product with each of a panel's vectors, into the `slot`-th run of 16 floats in `out`."""
    indptr, columns, values = rows
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    entry, end = indptr[row], indptr[row + 1]
    a = b = c = d = _zero_lanes()
    while entry + four <= end:
        a = _add_scaled(a, values[entry], panel, columns[entry])
        b = _add_scaled(b, values[entry + one], panel, columns[entry + one])
        c = _add_scaled(c, values[entry + two], panel, columns[entry + two])
        d = _add_scaled(d, values[entry + three], panel, columns[entry + three])
        entry += four
    for rest in range(entry, end):
        a = _add_scaled(a, values[rest], panel, columns[rest])
    _store_sum(out, slot, (a, b, c, d))


@kernel()
def multiply(start: int, stop: int, rows: Rows, panels: np.ndarray, out: np.ndarray) -> None:
    """`out[row] = rows[row] · each vector of the panels`."""
    for number in range(len(panels)):
        panel = panels[number]
        for row in range(start, stop):
            _dot_panel(rows, row, panel, out, row * len(panels) + number)


@njit(nogil=True, cache=True)
def reassign(
    start: int,
    stop: int,
    rows: Rows,
    panels: np.ndarray,
    bias: np.ndarray,
    labels: np.ndarray,
    floors: np.ndarray,
    ceilings: np.ndarray,
) -> None:
    """Label each row with the vector k of the greatest score, `row · vector + bias[k]`.

    `floors[row]` bounds the score of its label from below, and `ceilings[row, panel]` the scores of a panel's
    other vectors from above. Only panels that these leave in doubt are multiplied, and their bounds renewed.
    """
    scores = np.empty(PANEL_WIDTH, dtype=np.float32)
    for first in range(start, stop, _ROWS_PER_BLOCK):
        last = min(first + _ROWS_PER_BLOCK, stop)
        doubtful = [row for row in range(first, last) if ceilings[row].max() >= floors[row]]
        # First each row's own panel, which makes its floor exact; then the panels that still reach it.
        owners = labels[first:last] // PANEL_WIDTH
        for own in (True, False):
            for number in range(len(panels)):
                panel, offset = panels[number], number * PANEL_WIDTH
                for row in doubtful:
                    if (owners[row - first] == number) != own or not (own or ceilings[row, number] >= floors[row]):
                        continue
                    _dot_panel(rows, row, panel, scores, 0)
                    label, best, second = offset, -np.inf, -np.inf
                    for k in range(offset, min(offset + PANEL_WIDTH, len(bias))):
                        score = scores[k - offset] + bias[k]
                        second = max(second, min(score, best))
                        label, best = (k, score) if score > best else (label, best)
                    if own or best > floors[row]:
                        if not own:
                            beaten = labels[row] // PANEL_WIDTH
                            ceilings[row, beaten] = floors[row]
                        labels[row], floors[row], ceilings[row, number] = label, best, second
                    else:
                        ceilings[row, number] = best
