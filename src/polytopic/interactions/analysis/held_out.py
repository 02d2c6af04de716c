"""MiFM's error on held-out rows, beside that of a linear model and of no predictors at all."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import BayesianRidge, LogisticRegression
from sklearn.metrics import root_mean_squared_error, zero_one_loss
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

_TEST_SHARE = 0.2


def held_out_errors(model: Any, frame: pd.DataFrame, y: np.ndarray, seed: int) -> dict[str, float]:
    """Each is fitted to the same random four fifths of the rows. A `y` of text holds classes."""
    classes = y.dtype == object
    train, test = train_test_split(
        np.arange(len(y)), test_size=_TEST_SHARE, random_state=seed, stratify=y if classes else None
    )
    columns = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    rivals = {
        "With interactions (MiFM)": clone(model),
        "Linear model": make_pipeline(columns, LogisticRegression(max_iter=1000) if classes else BayesianRidge()),
        "No predictors": DummyClassifier() if classes else DummyRegressor(),
    }
    error = zero_one_loss if classes else root_mean_squared_error
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The fit to all the rows gives those that are true of the table.
        fitted = {name: rival.fit(frame.iloc[train], y[train]) for name, rival in rivals.items()}
        return {name: float(error(y[test], rival.predict(frame.iloc[test]))) for name, rival in fitted.items()}
