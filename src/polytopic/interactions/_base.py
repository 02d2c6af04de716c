"""What MiFM's regressor and classifier share: their parameters, the sampling, and the draws."""

import os
import warnings
from collections.abc import Iterable, Iterator
from copy import deepcopy
from numbers import Integral, Real
from threading import Event
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from polytopic._parameters import Interval
from polytopic._threads import Workers
from polytopic.interactions.chain import Chain, Draw
from polytopic.interactions.prior import log_set_probabilities
from polytopic.interactions.responses import Gaussian, Probit
from polytopic.interactions.summary import inclusions, mean_term, split_r_hat, variance_beyond_main_effects
from polytopic.interactions.variables import Design, Variable, as_frame, describe, encode, plain, with_unseen
from polytopic.storage import save

_NUMERIC_RANK, _CATEGORICAL_RANK = 8, 20
_START_SHARE = 0.1  # Of the burn-in, for each short start.
_FEW_VARIABLES = 8  # Up to this many, every other start begins with the interaction of them all.
_DIAGNOSED_ROWS, _MAX_R_HAT = 500, 1.2


class MiFM(BaseEstimator):
    """ŷ = w₀ + Σ_i w_i x_i + Σ_j Σ_k Π_{i ∈ Z_j} x_i v_ik, with the sets Z_j and all weights sampled.

    Yurochkin, Nguyen and Vasiloglou, "Multi-way interacting regression via factorization machines" (2017).
    The talk's settings are `rank=5, max_interactions=50, gamma1=1`, with `alpha` 1 or 0.

    Parameters
    ----------
    rank : the factors of each one-hot column. None: 20 if a variable has more than two levels, and otherwise 8.
    max_interactions : J, the most interactions that one draw can hold beside those given.
    given : interactions that every draw holds, as tuples of column names.
    alpha, gamma1, gamma2 : the prior on an interaction's size. At α = 1 it is beta-binomial(γ₁, γ₂), so a small γ₁
        leaves most of the J empty; α = 0 favours half of the variables.
    n_sweeps, burn_in, thin : each chain makes `n_sweeps`, and after `burn_in` of them keeps every `thin`-th.
    n_starts : each chain goes on from the best of this many short runs, each a tenth of `burn_in`.
    n_chains : independent chains, whose draws are pooled.
    random_state : the seed of the chains.
    n_jobs : threads, one chain to each; None for all the cores allowed. It does not change the result.

    Attributes
    ----------
    interactions_ : a frame of the interactions in at least 5% of the draws, strongest first. `variables` is a tuple
        of column names; `inclusion` the share of draws that hold it; `importance` the variance of its mean term
        beyond its variables' main effects, as a share of the variance of y (for a classifier, of the latent score).
    r_hat_ : the split R̂ of the predictions on the training rows. Near 1 the chains agree; above 1.2 `fit` warns.
    """

    _parameter_constraints: ClassVar[dict[str, list]] = {
        "rank": [None, Interval(Integral, 1, None, closed="left")],
        "given": [list, tuple],
        "alpha": [Interval(Real, 0, 1, closed="both")],
        "random_state": ["random_state"],
        **{name: [Interval(Real, 0, None, closed="neither")] for name in ("gamma1", "gamma2")},
        **{name: [Interval(Integral, 0, None, closed="left")] for name in ("max_interactions", "burn_in")},
        **{name: [Interval(Integral, 1, None, closed="left")] for name in ("n_sweeps", "thin", "n_starts", "n_chains")},
    }

    def __init__(
        self,
        *,
        rank: int | None = None,
        max_interactions: int = 20,
        given: list[tuple] | tuple[tuple, ...] = (),
        alpha: float = 1.0,
        gamma1: float = 0.02,
        gamma2: float = 1.0,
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
        """Sample the posterior. In a data frame, text, boolean and category columns are categorical."""
        self._validate_params()
        if self.n_sweeps < self.burn_in + 4 * self.thin:
            raise ValueError(f"n_sweeps={self.n_sweeps} keeps under 4 draws after burn_in={self.burn_in}.")
        frame = as_frame(X)
        validate_data(clone(self), X, skip_check_array=True)  # Refuses bad column names before the long part.
        variables = describe(frame)
        design, which = encode(frame, variables).distinct()
        response, attributes = self._response(self._checked_target(y, frame.index), which)
        given = [np.isin(np.arange(len(variables)), _places(names, variables)) for names in self.given]
        with Workers(self.n_jobs) as workers:
            chains = self._sample(design, response, np.array(given, dtype=bool).reshape(-1, len(variables)), workers)
            draws, variances = zip(*(kept for chain in chains for kept in chain), strict=True)
            found, r_hat = _summarise(
                list(draws), float(np.mean(variances)), design, variables, response.counts, self.n_chains
            )

        validate_data(self, X, skip_check_array=True)
        for name, value in attributes.items():
            setattr(self, name, value)
        self.variables_, self.found_, self.r_hat_ = variables, found, r_hat
        self.draws_ = {
            name: np.array(parts) for name, parts in zip(Draw._fields, zip(*draws, strict=True), strict=True)
        }
        self.noise_variances_ = np.array(variances)
        if r_hat > _MAX_R_HAT:
            message = f"The chains disagree (R̂ = {r_hat:.2f}), so the interactions and the uncertainty are rough."
            warnings.warn(f"{message} More n_sweeps, burn_in or n_chains may help.", ConvergenceWarning, stacklevel=2)
        return self

    @property
    def interactions_(self) -> pd.DataFrame:
        check_is_fitted(self)
        rows = [(tuple(self.variables_[i]["name"] for i in places), *figures) for places, *figures in self.found_]
        return pd.DataFrame(rows, columns=["variables", "inclusion", "importance"])

    def contribution(self, X: Any, variables: Iterable) -> np.ndarray:
        """What one interaction, named by its columns, adds to each row's prediction, averaged over the draws.

        For a classifier that is on the probit scale. Among categorical variables it may include main effects.
        """
        design = self._design(X)
        return mean_term(list(self._draws()), design, _places(variables, self.variables_), _varying(self.variables_))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one file, whole or not at all. `polytopic.load` reads it."""
        check_is_fitted(self)
        save(self, path)

    def _sample(
        self, design: Design, response: Gaussian | Probit, given: np.ndarray, workers: Workers
    ) -> list[list[tuple[Draw, float]]]:
        """Each chain's kept draws, with the variance of the noise at each."""
        rank = self.rank or (_CATEGORICAL_RANK if np.diff(design.offsets).max() > 2 else _NUMERIC_RANK)
        log_prior = log_set_probabilities(len(design.codes), self.alpha, self.gamma1, self.gamma2)
        stopped = Event()  # Threads cannot be interrupted, so they look at this.

        def advanced(chain: Chain, n_sweeps: int) -> Chain:
            for _ in range(n_sweeps):
                if stopped.is_set():
                    raise InterruptedError
                chain.sweep()
            return chain

        def new_chain(number: int, rng: np.random.Generator) -> Chain:
            chain = Chain(design, response, given, self.max_interactions, rank, log_prior, rng)
            is_small = self.max_interactions > 0 and len(design.codes) <= _FEW_VARIABLES
            return chain.start_whole() if is_small and number % 2 else chain

        def run(rng: np.random.Generator) -> list[tuple[Draw, float]]:
            starts = (new_chain(number, rng) for number in range(self.n_starts))
            chain = min((advanced(start, int(_START_SHARE * self.burn_in)) for start in starts), key=Chain.misfit)
            advanced(chain, self.burn_in)
            kept = range((self.n_sweeps - self.burn_in) // self.thin)
            return [(deepcopy(advanced(chain, self.thin).state), 1 / chain.noise_precision) for _ in kept]

        seed = check_random_state(self.random_state).randint(2**31)
        try:
            return workers.map(run, np.random.default_rng(seed).spawn(self.n_chains))
        finally:
            stopped.set()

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
        frame, names = as_frame(X), [variable["name"] for variable in self.variables_]
        unnamed = names == list(range(len(names))) and set(names).isdisjoint(frame.columns)
        if unnamed or not isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=False, skip_check_array=True)
            frame = frame.set_axis(pd.Index(names, tupleize_cols=False), axis=1)
        return encode(frame, self.variables_)

    def _draws(self) -> Iterator[Draw]:
        check_is_fitted(self)
        for members, factors, linear, intercept in zip(*(self.draws_[name] for name in Draw._fields), strict=True):
            yield Draw(members, with_unseen(factors, self.variables_), with_unseen(linear, self.variables_), intercept)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags


def _varying(variables: list[Variable]) -> np.ndarray:
    return np.array([variable["varies"] for variable in variables])


def _places(names: Iterable, variables: list[Variable]) -> tuple[int, ...]:
    known = [variable["name"] for variable in variables]
    if not isinstance(names, list | tuple) or not names or not set(names) <= set(known):
        raise ValueError(f"An interaction is a tuple of column names among {known}, got {names!r}.")
    return tuple(sorted({known.index(name) for name in names}))


def _summarise(
    draws: list[Draw], noise: float, design: Design, variables: list[Variable], counts: np.ndarray, n_chains: int
) -> tuple[list[tuple], float]:
    """Each interaction's variables, inclusion and importance, strongest first; and R̂."""
    fitted = sum(draw.scores(design) for draw in draws) / len(draws)
    total = np.cov(fitted, fweights=counts, ddof=0) + noise
    found, varying = [], _varying(variables)
    for places, share in inclusions(draws, varying).items():
        term = mean_term(draws, design, places, varying)
        found.append((places, share, variance_beyond_main_effects(term, design, places, counts) / total))
    sample = design.take(np.unique(np.linspace(0, len(counts) - 1, _DIAGNOSED_ROWS).astype(int)))
    scores = np.array([draw.scores(sample) for draw in draws])
    return sorted(found, key=lambda row: -row[2]), split_r_hat(scores.reshape(n_chains, -1, scores.shape[1]))
