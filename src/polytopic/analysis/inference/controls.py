"""What is held constant unless the user says otherwise: time when groups are compared, and their mix over time."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from polytopic.analysis.inference.cells import Cells, combinations
from polytopic.batches import Corpus
from polytopic.io.dates import UNDATED

MOST_HELD = 300  # Groups. Any smaller ones are held constant as one.

_STEPS, _MOST_KNOTS = 100, 24
_STRETCHES, _FOR_A_KNOT = 12, 5


class Control(NamedTuple):
    """Each document's code, and a row of the design for each code. The columns add up to a constant."""

    codes: np.ndarray
    rows: np.ndarray

    def design(self, cells: Cells) -> np.ndarray:
        return self.rows[self.codes[cells.documents]]


def no_control(size: int) -> Control:
    return Control(np.zeros(size, np.int8), np.ones((1, 1)))


def time_control(periods: np.ndarray, rows: np.ndarray, units: np.ndarray | None) -> Control:
    """A linear spline for the documents in some `rows`. Few periods get a level each, as the undated documents do.

    Units that follow each other in time, as presidents do, allow fewer knots than those that go on side by side.
    """
    if not len(dated := rows[periods[rows] != UNDATED]):
        return no_control(len(periods))
    steps = _steps(periods[dated])
    n_steps = int(steps.max()) + 1
    room = len(dated) if units is None else len(combinations(units[dated], steps * _STRETCHES // n_steps)[0])
    knots = np.linspace(0, n_steps - 1, min(n_steps, np.clip(room // _FOR_A_KNOT, 2, _MOST_KNOTS)))
    design, codes = np.zeros((n_steps + 1, len(knots) + 1)), np.full(len(periods), n_steps, np.int16)
    design[:-1, :-1] = np.transpose([np.interp(np.arange(n_steps), knots, peak) for peak in np.eye(len(knots))])
    design[-1, -1], codes[dated] = 1, steps
    return Control(codes, design)


def mix_control(groups: np.ndarray) -> Control:
    """A level for each group. They are numbered from the largest."""
    codes = np.minimum(groups, MOST_HELD)
    return Control(codes, np.eye(codes.max() + 1))


def group_levels(corpus: Corpus, mix: Control, periods: np.ndarray) -> np.ndarray:
    """How far each group's shares lie above the average at the same time (groups × K), by least squares."""
    rows, steps = np.flatnonzero(periods != UNDATED), np.zeros(len(periods), int)
    steps[rows] = _steps(periods[rows])
    by_step, by_group = (Cells.of(corpus, rows, None, codes) for codes in (steps, mix.codes))
    table = sparse.coo_array((np.ones(len(rows)), (steps[rows], combinations(mix.codes[rows])[1]))).toarray()
    means, spread = by_group.sums / by_group.sizes[:, np.newaxis], table / by_group.sizes
    inverse = np.linalg.pinv(np.diag(by_step.sizes) - spread @ table.T, 1e-9, hermitian=True)
    own = means - spread.T @ inverse @ (by_step.sums - table @ means)
    levels = np.zeros((len(mix.rows), own.shape[1]))
    levels[mix.codes[by_group.documents]] = own - by_group.sizes @ own / len(rows)
    return levels


def _steps(periods: np.ndarray) -> np.ndarray:
    """The rank of each period; or if they are many, of its stretch among some with equal numbers of documents."""
    _, places, sizes = np.unique(periods, return_inverse=True, return_counts=True)
    if len(sizes) <= _STEPS:
        return places
    return combinations((np.cumsum(sizes) - sizes) * _STEPS // len(periods))[1][places]
