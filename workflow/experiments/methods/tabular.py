"""Classifiers of categorical columns.

An adapter here takes the training frame, its classes, the test frame, `seed` and its settings. It gives the predicted
classes under the key "", and those of any method derived from the same fit under that method's prefix.
"""

import contextlib
import io
import warnings
from collections import Counter
from pkgutil import resolve_name
from typing import Any

import myfm
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from polytopic.interactions.mifm import MiFMClassifier

Predictions = dict[str, np.ndarray]

_SELECTED = 0.5  # The least inclusion of an interaction that the logistic refit takes.


def mifm(
    train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, *, seed: int, refit: bool = False, **settings: Any
) -> Predictions:
    """With `refit`, also a logistic regression on the variables and the cells of the sets that most draws hold."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = MiFMClassifier(random_state=seed, n_jobs=1, **settings).fit(train, y)
    predictions = {"": model.predict(test)}
    if refit:
        both, draws = pd.concat([train, test]), model.draws_["members"]
        held = Counter(
            names for sets in draws for names in {tuple(train.columns[row]) for row in sets if row.sum() > 1}
        )
        for names in sorted(names for names, count in held.items() if count >= _SELECTED * len(draws)):
            both[" × ".join(names)] = both.groupby(list(names), observed=True).ngroup().to_numpy()
        logistic = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression(max_iter=1000))
        predictions["Logistic "] = logistic.fit(both[: len(train)], y).predict(both[len(train) :])
    return predictions


def fm(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, *, seed: int, rank: int, sweeps: int) -> Predictions:
    """Rendle's second-order factorization machine, by Gibbs sampling."""
    model = myfm.MyFMClassifier(rank, random_seed=seed)
    return {"": fm_predictions(model, train, y, test, sweeps).astype(int)}


def fm_predictions(model: Any, train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, sweeps: int) -> np.ndarray:
    """Fit a myFM model, with a prior for each variable and the first half of its sweeps as burn-in."""
    columns = encoder().fit(train)
    groups = [column.nunique() for _, column in train.select_dtypes("category").items()]
    groups += [1] * (train.shape[1] - len(groups))
    with contextlib.redirect_stderr(io.StringIO()):  # Its progress bar cannot be turned off.
        model.fit(columns.transform(train), y, n_iter=sweeps, n_kept_samples=sweeps // 2, group_shapes=groups)
    return model.predict(columns.transform(test))


def encoder(dense: bool = False) -> ColumnTransformer:
    """One-hot columns for the categories, followed by the standardised numbers."""
    categories = OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")
    return make_column_transformer(categories, remainder=StandardScaler(), sparse_threshold=0 if dense else 1)


def scikit_learn(
    train: pd.DataFrame,
    y: np.ndarray,
    test: pd.DataFrame,
    *,
    seed: int,
    estimator: str,
    merge: bool = False,
    **settings: Any,
) -> Predictions:
    """The named classifier, on one-hot columns. `merge` weights equal rows in place of repeating them, for speed."""
    columns = encoder(dense=True).fit(train)
    rows, weights = np.column_stack([columns.transform(train), y]), None
    if merge:
        rows, weights = np.unique(rows, axis=0, return_counts=True)
    model = resolve_name(f"sklearn.{estimator}")(random_state=seed, **settings)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return {"": model.fit(rows[:, :-1], rows[:, -1], sample_weight=weights).predict(columns.transform(test))}


def vote(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame, *, seed: int) -> Predictions:
    """The commoner class among the training rows that equal a row; a coin for a tie or an unseen row."""
    shares = pd.Series(y, pd.MultiIndex.from_frame(train)).groupby(list(train), observed=True).mean()
    share = shares.reindex(pd.MultiIndex.from_frame(test), fill_value=0.5).to_numpy()
    return {"": np.where(share == 0.5, np.random.default_rng(seed).integers(0, 2, len(test)), share > 0.5)}
