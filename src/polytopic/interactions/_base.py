"""The estimator that MiFM's regressor and classifier share."""

import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from polytopic._checks.parameters import Interval
from polytopic._runtime.threads import Workers
from polytopic.interactions import summary
from polytopic.interactions.chain import Draw
from polytopic.interactions.curves import Places, candidates, with_curves
from polytopic.interactions.gains import select
from polytopic.interactions.one_hot import one_hot_runs
from polytopic.interactions.responses import Gaussian, Probit
from polytopic.interactions.sampler import Sampler
from polytopic.interactions.terms import Terms, nested_variables
from polytopic.interactions.variables import Design, Variable, as_frame, describe, encode, plain, with_unseen
from polytopic.storage.archive import save

_MAX_SCORE = 1e150  # Its square must be finite too.
_NONE_FOUND = "No interactions were found: none predicts held-out rows better than its columns do on their own."


class MiFM(BaseEstimator):
    """A regression that finds which columns act together: the multi-way interacting factorization machine.

    The model is ŷ = w₀ + Σ_i w_i x_i + Σ_j Σ_k Π_{i ∈ Z_j} x_i v_ik, and the sets of columns Z_j are sampled with
    the weights. It is from Yurochkin, Nguyen and Vasiloglou, "Multi-way interacting regression via factorization
    machines" (2017). The talk's settings are `rank=5, max_interactions=50, adaptive=False, gamma1=1, gamma2=1`, with
    `alpha` 1 or 0.

    Parameters
    ----------
    rank : int, default=None
        The number of factors for each numeric column and each category. None means 20 if two or more columns have
        more than two categories, and otherwise 8.
    max_interactions : int, default=20
        The most interactions that one draw can hold beside those given (J in the talk).
    given : list of tuple, default=()
        Interactions that every draw holds, as tuples of column names.
    adaptive : bool, default=True
        Whether to add our changes to the talk's model: curves in numeric columns, priors that adapt to each
        categorical column, noise that allows for outliers, and no interactions at all if none of them gains.
    alpha : float, default=1.0
        With `gamma1` and `gamma2`, the prior on an interaction's size. At 1 it is beta-binomial, and 0 favours
        half of the columns.
    gamma1 : float, default=0.02
        A smaller value leaves more of the `max_interactions` empty.
    gamma2 : float, default=None
        A larger value favours interactions of fewer columns. None means 4, or 1 with more than 16 columns, where the
        chains find an interaction by way of larger ones that contain it.
    n_sweeps : int, default=700
        The length of each chain.
    burn_in : int, default=300
        The sweeps at the start of each chain that are discarded.
    thin : int, default=4
        After the burn-in, one sweep in this many is kept as a draw.
    n_starts : int, default=5
        Each chain goes on from the best of this many short runs, each a tenth of `burn_in` long.
    n_chains : int, default=2
        The number of independent chains, whose draws are pooled.
    random_state : int or RandomState, default=None
        The seed of the chains.
    n_jobs : int, default=None
        The number of threads, one for each chain. None means all the cores allowed. It does not change the result.

    Attributes
    ----------
    interactions_ : DataFrame
        The interactions that were found, the most important first. `variables` is a tuple of column names.
        `inclusion` is the share of the draws that hold it. `importance` is the variance of its term beyond its
        columns' linear effects, as a share of the variance of y (for a classifier, of the latent score). `gain` is
        the share of the variance of y that is lost on held-out rows without it, when the rest is refitted.
    curved_ : list
        The numeric columns whose own effect is a curve in most of the draws.
    r_hat_ : float
        The split R̂ of the predictions on the training rows. Near 1 the chains agree; above 1.2, `fit` warns.

    Examples
    --------
    >>> from polytopic import MiFMRegressor
    >>> from polytopic.simulate import simulate_interactions
    >>> table = simulate_interactions(300, n_variables=3, orders=[2], noise=0.2, random_state=0)
    >>> model = MiFMRegressor(n_sweeps=200, burn_in=100, random_state=0).fit(table.frame, table.y)
    >>> model.interactions_.variables.tolist() == table.interactions
    True
    """

    variables_: list[Variable]
    found_: list[tuple]
    r_hat_: float
    draws_: dict[str, np.ndarray]
    noise_variances_: np.ndarray

    _parameter_constraints: ClassVar[dict[str, list]] = {
        "rank": [None, Interval(Integral, 1, None, closed="left")],
        "given": [list, tuple],
        "adaptive": ["boolean"],
        "alpha": [Interval(Real, 0, 1, closed="both")],
        "random_state": ["random_state"],
        "gamma1": [Interval(Real, 0, None, closed="neither")],
        "gamma2": [None, Interval(Real, 0, None, closed="neither")],
        **{name: [Interval(Integral, 0, None, closed="left")] for name in ("max_interactions", "burn_in")},
        **{name: [Interval(Integral, 1, None, closed="left")] for name in ("n_sweeps", "thin", "n_starts", "n_chains")},
    }

    def __init__(
        self,
        *,
        rank: int | None = None,
        max_interactions: int = 20,
        given: list[tuple] | tuple[tuple, ...] = (),
        adaptive: bool = True,
        alpha: float = 1.0,
        gamma1: float = 0.02,
        gamma2: float | None = None,
        n_sweeps: int = 700,
        burn_in: int = 300,
        thin: int = 4,
        n_starts: int = 5,
        n_chains: int = 2,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.rank = rank
        self.max_interactions = max_interactions
        self.given = given
        self.adaptive = adaptive
        self.alpha = alpha
        self.gamma1 = gamma1
        self.gamma2 = gamma2
        self.n_sweeps = n_sweeps
        self.burn_in = burn_in
        self.thin = thin
        self.n_starts = n_starts
        self.n_chains = n_chains
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _response(self, y: np.ndarray, which: np.ndarray) -> tuple[Gaussian | Probit, dict[str, Any]]:
        """The response, and the fitted attributes that turn scores back into y."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """Sample the posterior. It warns if it finds no interactions.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (n_rows, n_columns)
            In a data frame, text, boolean and category columns are categorical. In a sparse matrix, five or more
            adjacent one-hot columns are one categorical variable.
        y : array of shape (n_rows,)
            Numbers for the regressor, and two classes for the classifier.

        Returns
        -------
        self
            The fitted model.
        """
        self._validate_params()
        if self.n_sweeps < self.burn_in + 4 * self.thin:
            raise ValueError(f"n_sweeps={self.n_sweeps} keeps under 4 draws after burn_in={self.burn_in}.")
        runs = one_hot_runs(X) if sparse.issparse(X) else []
        frame = as_frame(X, runs)
        validate_data(clone(self), X, skip_check_array=True)  # Refuses bad column names before the long part.
        variables = describe(frame)
        design, which = encode(frame, variables).distinct()
        response, attributes = self._response(self._checked_target(y, frame.index), which)
        with Workers(self.n_jobs) as workers:
            attributes |= self._posterior(design, variables, response, workers)

        validate_data(self, X, skip_check_array=True)
        self.__dict__.update(attributes, variables_=variables, one_hot_runs_=runs)
        if self.r_hat_ > summary.MAX_R_HAT:
            message = f"The chains disagree (R̂ = {self.r_hat_:.2f}), so the interactions and the uncertainty are rough."
            warnings.warn(f"{message} More n_sweeps, burn_in or n_chains may help.", ConvergenceWarning, stacklevel=2)
        if self.max_interactions and not self.found_:
            warnings.warn(_NONE_FOUND, stacklevel=2)
        return self

    @property
    def interactions_(self) -> pd.DataFrame:
        """The interactions that were found, the most important first.

        Returns
        -------
        DataFrame
            The columns are `variables`, `inclusion`, `importance` and `gain`.
        """
        check_is_fitted(self)
        figures = np.array([row[1:] for row in self.found_]).reshape(-1, 3)
        found = pd.DataFrame(figures, columns=["inclusion", "importance", "gain"])
        names = [tuple(self.variables_[i]["name"] for i in places) for places, *_ in self.found_]
        found.insert(0, "variables", pd.Series(names, dtype=object))
        return found

    def contribution(self, X: Any, variables: Iterable) -> np.ndarray:
        """What one interaction adds to each row's prediction, averaged over the draws.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (n_rows, n_columns)
            The rows.
        variables : tuple
            The interaction's column names.

        Returns
        -------
        ndarray of shape (n_rows,)
            In the units of y, or in probits for a classifier. It may include effects of lower order.
        """
        design = self._design(X)
        terms = Terms(list(self._draws()), self.variables_, **self.terms_)
        return _finite(terms.mean(terms.name(_places(variables, self.variables_)), design)) * self._unit

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to a file that `polytopic.load` can read.

        Parameters
        ----------
        path : str or path-like
            The file to write. If saving fails, any earlier file there is left unchanged.
        """
        check_is_fitted(self)
        save(self, path)

    @property
    def _unit(self) -> float:
        """A classifier's scores are probits, and have no scale."""
        return getattr(self, "target_scale_", 1.0)

    def _posterior(
        self, design: Design, variables: list[Variable], response: Gaussian | Probit, workers: Workers
    ) -> dict[str, Any]:
        """The fitted attributes that come from sampling."""
        given, nested = [_places(names, variables) for names in self.given], nested_variables(design)
        curves = candidates(design, variables, response.means, response.counts) if self.adaptive else []
        if not self.max_interactions and not given:  # A surface is an interaction too.
            curves = [places for places in curves if len(places) == 1]
        sampler = Sampler(**{field.name: getattr(self, field.name) for field in fields(Sampler)})
        for n_free in (self.max_interactions, 0):
            design, seed = with_curves(design, variables, curves), check_random_state(self.random_state).randint(2**31)
            draws, variances = sampler.draws(design, response, given, n_free, seed, workers)
            terms = Terms([_with_unseen(draw, variables) for draw in draws], variables, curves, nested)
            gains, terms.split = select(terms, design, response, variances.mean(), list(map(terms.name, given)))
            if gains or not self.adaptive or not n_free:
                break
            # What is not worth reporting should not be in the predictions either, so sample again without it.
            curves = [places for places in curves if len(places) == 1]
        return {
            "found_": summary.figures(terms, design, response.counts, variances.mean(), gains),
            "curved_": [variables[i]["name"] for (i,) in sorted(terms.usual_curves(design))],
            "r_hat_": summary.r_hat(terms, design, self.n_chains),
            "terms_": {"curves": curves, "nested": nested, "split": list(terms.split)},
            "draws_": dict(zip(Draw._fields, map(np.array, zip(*draws, strict=True)), strict=True)),
            "noise_variances_": variances,
        }

    def _checked_target(self, y: Any, rows: pd.Index) -> np.ndarray:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        if isinstance(y, pd.Series):
            if not y.index.equals(rows) and set(y.index) == set(rows):
                warnings.warn("y has X's index in another order, but rows are paired by position.", stacklevel=3)
            y = y if y.hasnans else [plain(value) for value in y.tolist()]  # Nullable types would become floats.
        y = column_or_1d(y, warn=True)
        if len(y) != len(rows):
            raise ValueError(f"X has {len(rows)} rows, but y has {len(y)} values.")
        if (missing := pd.isna(y)).any():
            raise ValueError(f"y has {missing.sum()} missing values (NaN), the first in row {missing.argmax()}.")
        return y

    def _design(self, X: Any) -> Design:
        """A frame's columns are found by name, and an array's by place."""
        check_is_fitted(self)
        names, runs = [variable["name"] for variable in self.variables_], self.one_hot_runs_
        if runs:
            validate_data(self, X, reset=False, skip_check_array=True)
        frame = as_frame(X, runs)
        unnamed = names == list(range(len(names))) and set(names).isdisjoint(frame.columns)
        if unnamed or not isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=False, skip_check_array=True)
            frame = frame.set_axis(pd.Index(names, tupleize_cols=False), axis=1)
        return with_curves(encode(frame, self.variables_), self.variables_, self.terms_["curves"])

    def _scores(self, design: Design) -> Iterator[np.ndarray]:
        return (_finite(draw.scores(design)) for draw in self._draws())

    def _draws(self) -> Iterator[Draw]:
        check_is_fitted(self)
        for parts in zip(*self.draws_.values(), strict=True):
            yield _with_unseen(Draw(*parts), self.variables_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.sparse = True
        return tags


def _finite(scores: np.ndarray) -> np.ndarray:
    if not (usable := np.abs(scores) < _MAX_SCORE).all():
        raise ValueError(f"Row {usable.argmin()} of X lies so far outside the training data that its score overflows.")
    return scores


def _with_unseen(draw: Draw, variables: list[Variable]) -> Draw:
    return draw._replace(factors=with_unseen(draw.factors, variables), linear=with_unseen(draw.linear, variables))


def _places(names: Iterable, variables: list[Variable]) -> Places:
    known = [variable["name"] for variable in variables]
    if not isinstance(names, list | tuple) or not names or not set(names) <= set(known):
        raise ValueError(f"An interaction is a tuple of column names among {known}, got {names!r}.")
    return tuple(sorted({known.index(name) for name in names}))
