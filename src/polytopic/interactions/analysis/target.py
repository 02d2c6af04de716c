"""The column of a table that is to be predicted: numbers, or two classes."""

import warnings

import numpy as np
import pandas as pd

from polytopic.io.numbers import read_numbers
from polytopic.io.table import Table
from polytopic.io.variables import coded_columns, labels

_MIN_ROWS, _MIN_CLASS = 20, 5


def read_target(
    table: Table, name: str, others: list[str], categorical: set[str], decimal: str | None
) -> tuple[np.ndarray, np.ndarray]:
    """The values, as text for two classes and otherwise as numbers; and which rows have one."""
    texts = labels(table, name)
    present = ~pd.Series(texts).str.lower().isin(["", "n/a", "nan", "null", "?", "na"]).to_numpy()
    classes, sizes = np.unique(texts[present], return_counts=True)
    if len(classes) < 2:
        raise ValueError(f"The target {name!r} has {len(classes)} distinct value(s), so there is nothing to predict.")
    if len(classes) == 2 and sizes.min() < _MIN_CLASS:
        raise ValueError(f"The class {classes[sizes.argmin()]!r} has {sizes.min()} rows; {_MIN_CLASS} are needed.")
    if len(classes) > 2:
        # The other columns may show which decimal mark the table uses.
        plain = [other for other in others if other not in {*categorical, *coded_columns(table)}]
        if name in categorical or name not in (numbers := read_numbers(table, [name, *plain], decimal)):
            raise ValueError(
                f"The target {name!r} has {len(classes)} classes, such as {classes[0][:40]!r}, but must hold numbers "
                "or two classes."
            )
        texts, present = numbers[name], np.isfinite(numbers[name])
    if present.sum() < _MIN_ROWS:
        raise ValueError(f"{table.source} has {present.sum()} rows with a target; at least {_MIN_ROWS} are needed.")
    if not present.all():
        warnings.warn(f"{(~present).sum()} of {len(present)} rows have no {name!r}, and are left out.", stacklevel=3)
    return texts[present], present
