"""MiFM's error on held-out rows, and how much of its lead over a linear model is due to curves, and to interactions."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import BayesianRidge, LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

FULL, CURVED, LINEAR, NONE = (
    "With interactions (MiFM)",
    "With curves, but no interactions",
    "Linear model",
    "No predictors",
)

_TEST_SHARE = 0.2
_STEPS = {"Curves of single columns": (LINEAR, CURVED), "Interactions": (CURVED, FULL)}


def held_out_errors(
    model: Any, frame: pd.DataFrame, y: np.ndarray, seed: int
) -> tuple[dict[str, float], list[dict[str, Any]]]:
    """The errors of the model and its baselines; and each step from the linear model to it, with what that gains.

    All are fitted to the same random four fifths of the rows. A `y` of text holds classes.
    """
    classes = y.dtype == object
    train, test = train_test_split(
        np.arange(len(y)), test_size=_TEST_SHARE, random_state=seed, stratify=y if classes else None
    )
    columns = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    rivals = {
        FULL: clone(model),
        CURVED: clone(model).set_params(max_interactions=0),
        LINEAR: make_pipeline(columns, LogisticRegression(max_iter=1000) if classes else BayesianRidge()),
        NONE: DummyClassifier() if classes else DummyRegressor(),
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The fit to all the rows gives those that are true of the table.
        fitted = {name: rival.fit(frame.iloc[train], y[train]) for name, rival in rivals.items()}
        scored = {name: _error(y[test], rival.predict(frame.iloc[test])) for name, rival in fitted.items()}
    steps = []
    for source, (before, after) in _STEPS.items():
        gain, parts = scored[before][0] - scored[after][0], scored[before][1] - scored[after][1]
        margin = float(stdtrit(len(test) - 1, 0.975) * parts.std(ddof=1) / np.sqrt(len(test)))
        steps.append(
            {"source": source, "error": scored[after][0], "gain": gain, "low": gain - margin, "high": gain + margin}
        )
    return {name: scored[name][0] for name in (FULL, LINEAR, NONE)}, steps


def _error(truth: np.ndarray, predicted: np.ndarray) -> tuple[float, np.ndarray]:
    """The error, and each row's part in it, whose spread gives its standard error by the delta method."""
    if truth.dtype == object:
        return float(np.mean(wrong := 1.0 * (truth != predicted))), wrong
    error = float(np.sqrt(np.mean((truth - predicted) ** 2)))
    return error, (truth - predicted) / (2 * error or 1) * (truth - predicted)
