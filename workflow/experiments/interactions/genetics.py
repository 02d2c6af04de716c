"""One method's test accuracy on each genetics data set."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from experiments.datasets.genetics import data_sets, split
from experiments.recipes import resolve


def measure(inputs: list[Path], threads: int, *, method: dict[str, Any], n_sets: int, seed: int) -> dict[str, Any]:
    """Every method gets the same split of a data set."""
    tasks = (delayed(_score)(method, kind, name, table, seed) for kind, name, table in data_sets(inputs, n_sets))
    return {"rows": [row for rows in Parallel(threads)(tasks) for row in rows], "simulated": not inputs}


def _score(method: dict[str, Any], kind: str, name: str, table: pd.DataFrame, seed: int) -> list[dict[str, Any]]:
    train, test, y, truth = split(table, seed)
    predictions = resolve(method["adapter"])(train, y, test, seed=seed, **method["variants"][0])
    return [
        {"kind": kind, "set": name, "prefix": prefix, "accuracy": round(float(np.mean(predicted == truth)), 5)}
        for prefix, predicted in predictions.items()
    ]
