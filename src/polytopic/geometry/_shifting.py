"""The kernels of mean shift. `dot_rows` is here because Numba's cache does not see edits to other files."""

from typing import NamedTuple

import numpy as np
from numba import njit

from polytopic.geometry._kernels import Rows

DONE = -1
_ANGLE_ROUNDING = 2e-3  # Radians: what single-precision products can do to an angle near 0.


class Shift(NamedTuple):
    """A cone on its way over the points `active`. It has the axis `direction`, and is trying the axis `turned`.

    The first entries of `doubtful` are the places in `active` of the points to measure against that; `chosen` has
    their rows, and `products` gets their products with `probe`, which is `turned` in single precision.
    """

    active: np.ndarray
    inside: np.ndarray
    clearance: np.ndarray
    doubtful: np.ndarray
    chosen: np.ndarray
    products: np.ndarray
    total: np.ndarray
    direction: np.ndarray
    turned: np.ndarray
    probe: np.ndarray


@njit(nogil=True, cache=True)
def dot_rows(start: int, stop: int, rows: Rows, chosen: np.ndarray, vector: np.ndarray, out: np.ndarray) -> None:
    """`out[i] = rows[chosen[i]] · vector`, on four chains so that the additions overlap."""
    indptr, columns, values = rows
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    for i in range(start, stop):
        entry, end = indptr[chosen[i]], indptr[chosen[i] + 1]
        a = b = c = d = np.float32(0)
        while entry + four <= end:
            a += values[entry] * vector[columns[entry]]
            b += values[entry + one] * vector[columns[entry + one]]
            c += values[entry + two] * vector[columns[entry + two]]
            d += values[entry + three] * vector[columns[entry + three]]
            entry += four
        for rest in range(entry, end):
            a += values[rest] * vector[columns[rest]]
        out[i] = (a + b) + (c + d)


@njit(nogil=True, cache=True)
def begin(rows: Rows, centre: np.ndarray, active: np.ndarray, tip: int) -> Shift:
    """An empty cone that is trying the axis through `tip`, with every point in doubt."""
    size, n_words = len(active), len(centre)
    points = np.zeros(size, np.bool_), np.empty(size), np.arange(size), active.copy(), np.empty(size)
    shift = Shift(active, *points, np.zeros(n_words), np.zeros(n_words), -centre, np.empty(n_words, np.float32))
    _add_row(rows, tip, 1.0, shift.turned)
    _aim(shift, shift.turned)
    return shift


@njit(nogil=True, cache=True)
def step(shift: Shift, count: int, number: int, rows: Rows, centre: np.ndarray, radii: np.ndarray, rule: tuple) -> int:
    """Take the tried axis, given `count` products, and try the mean of the cone's points next.

    Returns how many points that leaves in doubt, or `DONE`. `rule` is (tip, cone width, most shifts).
    """
    tip, width, max_shifts = rule
    offset, crossed, change = shift.turned @ centre, 0, 0
    for i in range(count):
        place, row = shift.doubtful[i], shift.chosen[i]
        cosine = (shift.products[i] - offset) / radii[row] if radii[row] > 0 else 0.0
        shift.clearance[place] = abs(cosine - (1 - width))  # No more than the angle between the two.
        if (cosine > 1 - width or (number == 0 and row == tip)) != shift.inside[place]:
            shift.doubtful[crossed] = place
            crossed, change = crossed + 1, change + (-1 if shift.inside[place] else 1)
    if shift.inside.sum() + change == 0:  # Only by rounding, or if the points cancel out.
        return DONE
    for word in range(len(centre)):
        shift.direction[word] = shift.turned[word]
        shift.total[word] -= change * centre[word]
    for place in shift.doubtful[:crossed]:
        shift.inside[place] = not shift.inside[place]
        _add_row(rows, shift.active[place], 1.0 if shift.inside[place] else -1.0, shift.total)
    if crossed == 0 or number == max_shifts:
        return DONE

    _aim(shift, shift.total)
    turn, count = np.arccos(min(1.0, max(-1.0, shift.turned @ shift.direction))), 0
    for place in range(len(shift.active)):
        shift.clearance[place] -= turn
        shift.doubtful[count], shift.chosen[count] = place, shift.active[place]
        count += shift.clearance[place] < _ANGLE_ROUNDING
    return count


@njit(nogil=True, cache=True)
def run(
    rows: Rows, centre: np.ndarray, radii: np.ndarray, active: np.ndarray, rule: tuple
) -> tuple[np.ndarray, np.ndarray]:
    """A whole mean shift on one thread, which leaves Python free for other fits: the axis, and who is inside."""
    shift, count, number = begin(rows, centre, active, rule[0]), len(active), 0
    while count != DONE:
        dot_rows(0, count, rows, shift.chosen, shift.probe, shift.products)
        count, number = step(shift, count, number, rows, centre, radii, rule), number + 1
    return shift.direction, shift.inside


@njit(nogil=True, cache=True)
def _add_row(rows: Rows, row: int, sign: float, total: np.ndarray) -> None:
    indptr, columns, values = rows
    for entry in range(indptr[row], indptr[row + 1]):
        total[columns[entry]] += sign * values[entry]


@njit(nogil=True, cache=True)
def _aim(shift: Shift, toward: np.ndarray) -> None:
    norm = np.sqrt(toward @ toward)
    scale, turned, probe = 1 / norm if norm > 0 else 0.0, shift.turned, shift.probe
    for word in range(len(toward)):
        turned[word] = scale * toward[word]
    for word in range(len(toward)):
        probe[word] = turned[word]
