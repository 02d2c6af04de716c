"""An interaction's effect as a grid: its variables' values down and across, and what they add together in each cell."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

_BINS = {2: 6, 3: 3}  # For each variable of an interaction of this order; 2 for higher ones.
_MAX_LEVELS, _MAX_SIDE = 12, 12
_ROUNDS = 20  # Of taking out each variable's means in turn. Unrelated variables need only one.


def effect_grid(frame: pd.DataFrame, variables: Sequence[str], term: np.ndarray) -> dict[str, Any]:
    """A cell that no row falls in is None. Variables that do not fit on the grid are averaged over."""
    sides: list[dict[str, tuple[np.ndarray, list[str]]]] = [{}, {}]

    def size(side: dict[str, tuple[np.ndarray, list[str]]]) -> int:
        return int(np.prod([len(names) for _, names in side.values()]))

    for name in variables:
        binned, side = _binned(frame[name], _BINS.get(len(variables), 2)), min(sides, key=size)
        if size(side) * len(binned[1]) <= _MAX_SIDE:
            side[name] = binned
    shown = [binned for side in sides for binned in side.values()]
    cells = np.ravel_multi_index([codes for codes, _ in shown], [len(names) for _, names in shown])
    shape = size(sides[0]), size(sides[1])
    for codes, _ in shown * _ROUNDS:  # The model's other terms offset what one variable alone does to this one.
        term = term - (np.bincount(codes, term) / np.maximum(np.bincount(codes), 1))[codes]
    counts, sums = (np.bincount(cells, weights, np.prod(shape)).reshape(shape) for weights in (None, term))
    effects = sums / np.maximum(counts, 1)
    effects = effects.round(2 - int(np.floor(np.log10(np.abs(effects).max() or 1)))) + 0.0  # Adding 0 turns −0 into 0.
    rows, columns = ([" · ".join(parts) for parts in product(*(names for _, names in s.values()))] for s in sides)
    return {
        "variables": list(variables),
        "down": list(sides[0]),
        "across": list(sides[1]),
        "rows": rows,
        "columns": columns,
        "counts": counts.tolist(),
        "effects": np.where(counts > 0, effects, np.full(shape, None)).tolist(),
    }


def _binned(column: pd.Series, n_bins: int) -> tuple[np.ndarray, list[str]]:
    """Each row's bin, and the bins' names: quantiles of numbers, or the commonest categories."""
    if column.dtype.kind != "f":
        kept = sorted(column.value_counts().index[: _MAX_LEVELS - (column.nunique() > _MAX_LEVELS)])
        codes = pd.Index(kept).get_indexer(pd.Index(column))
        return np.where(codes < 0, len(kept), codes), [name or "(blank)" for name in kept] + ["(other)"] * int(
            -1 in codes
        )
    values = column.to_numpy()
    starts = np.unique(values)
    if len(starts) > max(n_bins, 3):
        starts = np.unique(np.quantile(values, np.arange(n_bins) / n_bins, method="higher"))
    codes = np.searchsorted(starts, values, side="right") - 1
    if n_bins == len(starts) == 2 < len(np.unique(values)):  # Several ranges in one heading would be hard to read.
        return codes, ["low", "high"]
    ranges = (
        dict.fromkeys(f"{end(values[codes == code]):.3g}" for end in (np.min, np.max)) for code in range(len(starts))
    )
    return codes, [" to ".join(ends) for ends in ranges]
