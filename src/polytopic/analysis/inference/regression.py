"""The one test: least squares for all the topics' shares at once, with errors that hold for few and unequal units.

The errors are CR2, with Satterthwaite's degrees of freedom (Bell and McCaffrey 2002). Most documents have almost none
of a topic, so a small group often lacks it entirely and appears to have no variance, which CR2 believes. Between equal
groups that does no harm. The more unequal they are, the less a variance may fall below that of units that vary alike.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import scipy

from polytopic.analysis.inference.cells import Cells, totals

FALSE_DISCOVERIES = 0.05

_TINY = 1e-9
_SEEN = 0.9  # The residuals must show this part of a contrast's variance. The rest lies in units that it fits exactly.


class Estimates(NamedTuple):
    """Each array has a row for each contrast and a column for each topic, and NaN where nothing can be told."""

    values: np.ndarray
    errors: np.ndarray
    freedom: np.ndarray

    @property
    def margins(self) -> np.ndarray:
        """Half the width of the 95% intervals."""
        return scipy.special.stdtrit(self.freedom, 0.975) * self.errors

    @property
    def p(self) -> np.ndarray:
        return 2 * scipy.special.stdtr(self.freedom, -np.abs(self.values) / np.maximum(self.errors, 1e-7))

    def only(self, tested: np.ndarray) -> Self:
        """With no more than their values for the other contrasts."""
        return self._replace(errors=np.where(tested[:, np.newaxis], self.errors, np.nan))


class Spread(NamedTuple):
    """A contrast's variance for each topic by CR2, the least that it may be, and its degrees of freedom."""

    robust: np.ndarray
    least: np.ndarray
    freedom: np.ndarray


def regress(cells: Cells, design: np.ndarray, contrasts: np.ndarray) -> Estimates:
    """The `design` has a row for each cell, and may be collinear. A contrast is a row of weights for its columns."""
    values, (robust, least, freedom) = fitted(cells, design, contrasts)
    return Estimates(values, np.sqrt(np.maximum(robust, least)), freedom)


def q_values(p: np.ndarray) -> np.ndarray:
    """The p-values, adjusted for the false-discovery rate over them all (Benjamini and Hochberg 1995)."""
    q, order = np.full(p.size, np.nan), np.argsort(p, axis=None)[: np.count_nonzero(~np.isnan(p))]
    scaled = p.ravel()[order] * len(order) / np.arange(1, len(order) + 1)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q.reshape(p.shape)


def fitted(cells: Cells, design: np.ndarray, contrasts: np.ndarray) -> tuple[np.ndarray, Spread]:
    """The contrasts' values and spreads. A cell's row, times the root of its size, stands for all its documents."""
    roots = np.sqrt(cells.sizes)[:, np.newaxis]
    lengths = np.maximum(np.linalg.norm(roots * design, axis=0), 1e-300) + ~design.any(axis=0)
    basis, scales, axes = np.linalg.svd(roots * design / lengths, full_matrices=False)
    rank, contrasts = np.count_nonzero(scales > _TINY * scales[0]), contrasts / lengths
    basis, along = basis[:, :rank], contrasts @ axes[:rank].T
    is_told = np.linalg.norm(contrasts - along @ axes[:rank], axis=1) < 1e-6 * np.linalg.norm(contrasts, axis=1)
    weights, residuals = along / scales[:rank] @ basis.T, cells.sums / roots
    values, scatter = weights @ residuals, np.maximum(cells.squares - residuals**2, 0)
    residuals -= basis @ (basis.T @ residuals)
    scatter += residuals**2
    if cells.units is None:
        spreads = _by_documents(cells.sizes, basis, weights, scatter)
    else:
        spreads = _by_units(cells.units, roots[:, 0], basis, weights, residuals, scatter.sum(axis=0))
    found = np.full((3, *values.shape), np.nan)
    for place, spread in enumerate(spreads):
        if spread and is_told[place]:
            found[:, place] = spread
    return np.where(is_told[:, np.newaxis], values, np.nan), Spread(*found)


def _by_documents(
    sizes: np.ndarray, basis: np.ndarray, weights: np.ndarray, scatter: np.ndarray
) -> Iterator[Spread | None]:
    """Here CR2 is HC2. The `scatter` is each cell's sum of squared residuals."""
    leverages = np.sum(basis**2, axis=1) / sizes
    gains = (leverages < 1 - _TINY) / np.maximum(1 - leverages, _TINY)
    usual = scatter.sum(axis=0) / max(sizes.sum() - basis.shape[1], 1)
    for own, signed in zip(weights**2, weights / np.sqrt(sizes), strict=True):
        if (seen := own @ (gains > 0)) <= _SEEN * own.sum():
            yield None
            continue
        adjusted = own / sizes * gains
        noise = sizes * adjusted**2 @ (1 - 2 * leverages) + np.sum((basis.T * adjusted @ basis) ** 2)
        least = usual * own.sum() * _imbalance(sizes * signed**3)
        yield Spread(adjusted @ scatter, least, np.full(len(usual), seen**2 / noise))


def _by_units(
    units: np.ndarray,
    roots: np.ndarray,
    basis: np.ndarray,
    weights: np.ndarray,
    residuals: np.ndarray,
    scatter: np.ndarray,
) -> Iterator[Spread | None]:
    within, between = _components(units, roots, basis, residuals, scatter)
    for own, adjusted in zip(weights, _adjusted(units, basis, weights), strict=True):
        whole, fits = np.bincount(units, adjusted**2), totals(units, basis, weights=adjusted)
        lost = np.sum(fits**2, axis=1)
        if (seen := np.sum(whole - lost)) <= _SEEN * own @ own:
            yield None
            continue
        freedom = seen**2 / (whole @ (whole - 2 * lost) + np.sum((fits.T @ fits) ** 2))
        # Those are for documents that are independent after all. If they are alike, large units count for more.
        loads = np.array([np.bincount(units, own**2), np.bincount(units, own * roots) ** 2])
        parts = np.array([np.maximum(within, 1e-30), np.maximum(between, 0)])
        n_effective = (loads.sum(axis=1) @ parts) ** 2 / np.sum(parts * (loads @ loads.T @ parts), axis=0)
        yield Spread(
            np.sum(totals(units, residuals, weights=adjusted) ** 2, axis=0),
            loads.sum(axis=1) @ [within, between] * _imbalance(np.bincount(units, own * roots) ** 3),
            np.minimum(freedom, np.maximum(n_effective - 1, 1)),
        )


def _imbalance(cubes: np.ndarray) -> float:
    """From the cubes of a contrast's weights: 0 between equal groups, rising to 1 if one is over twice the other."""
    return min(1, 1.5 * abs(cubes.sum()) / max(np.abs(cubes).sum(), 1e-300))


def _adjusted(units: np.ndarray, basis: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each unit's weights times (I − H)^(−1/2), with H its block of the hat matrix. Units of one size go together."""
    order, counts, adjusted = np.argsort(units, kind="stable"), np.bincount(units), weights.T.copy()
    for count in np.unique(counts):
        rows = order[(np.cumsum(counts) - counts)[counts == count, np.newaxis] + np.arange(count)]
        axes, scales, _ = np.linalg.svd(basis[rows], full_matrices=False)
        gains = (scales**2 < 1 - _TINY) / np.sqrt(np.maximum(1 - scales**2, _TINY)) - 1
        adjusted[rows] += axes @ (gains[..., np.newaxis] * (axes.mT @ adjusted[rows]))
    return adjusted.T


def _components(
    units: np.ndarray, roots: np.ndarray, basis: np.ndarray, residuals: np.ndarray, scatter: np.ndarray
) -> np.ndarray:
    """Each topic's variance within units and between them: those at which two sums of squares are as expected."""
    sizes, fits = np.bincount(units, roots**2), totals(units, basis, weights=roots)
    lost, shared = np.sum(fits**2, axis=1), np.sum(fits @ (fits.T @ fits) * fits, axis=1)
    expected = [
        [sizes.sum() - basis.shape[1], np.sum(sizes - lost)],
        [np.sum(1 - lost / sizes), np.sum(sizes - 2 * lost + shared / sizes)],
    ]
    return np.linalg.pinv(expected, _TINY) @ [scatter, 1 / sizes @ totals(units, residuals, weights=roots) ** 2]
