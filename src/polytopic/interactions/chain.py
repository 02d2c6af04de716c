"""One Markov chain of the Gibbs sampler."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from polytopic.interactions import _kernels
from polytopic.interactions.prior import birth_proposal
from polytopic.interactions.responses import Gaussian, Probit, draw_precision
from polytopic.interactions.variables import Design

_SETTLING_SWEEPS = 20


class Draw(NamedTuple):
    """Z transposed (J × D), the factors v (one-hot columns × rank), the linear weights w, and w₀ in an array."""

    members: np.ndarray
    factors: np.ndarray
    linear: np.ndarray
    intercept: np.ndarray

    def scores(self, design: Design) -> np.ndarray:
        """ŷ for each row."""
        linear = np.einsum("in,in->n", self.linear[design.codes], design.standardised)
        return self.intercept + linear + _kernels.interaction_scores(design, self.members, self.factors)


class Chain:
    """Starts from the `given` interactions (rows of Z transposed) and `n_free` empty ones, which it samples.

    `log_prior` is the log-probability of a set, by its size. The linear weights share one precision, and the
    factors have one for each of the `rank` components, so that components which the data do not need shrink.
    """

    def __init__(
        self,
        design: Design,
        response: Gaussian | Probit,
        given: np.ndarray,
        n_free: int,
        rank: int,
        log_prior: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self.design, self.response, self.rng = design, response, rng
        (n_variables, n_rows), n_columns = design.codes.shape, design.offsets[-1]
        members = np.concatenate([given, np.zeros((n_free, n_variables), dtype=bool)])
        self.state = Draw(members, rng.normal(0, 0.5, (n_columns, rank)), np.zeros(n_columns), np.zeros(1))
        self.scores, self.noise_precision = self.state.scores(design), 1.0

        self._n_given, self._odds = len(given), (log_prior, *birth_proposal(n_variables))
        self._orders = np.argsort(design.codes, axis=1, kind="stable").astype(np.uint32)
        sizes = np.bincount(design.codes.ravel(), minlength=n_columns)
        self._level_starts = (np.cumsum(sizes) - sizes) % n_rows
        self._numbers = np.vstack([np.ones(n_rows), design.standardised[design.numeric]])
        self._gram = (self._numbers * response.counts) @ self._numbers.T

    def sweep(self) -> None:
        """Draw the noise, the weights' precisions, the numeric linear weights, and then each variable's part."""
        targets, self.noise_precision = self.response.draw(self.scores, self.rng)
        _, factors, linear, intercept = self.state
        of_factors = draw_precision(len(factors), np.sum(factors**2, axis=0), self.rng)
        of_linear = draw_precision(len(linear) + 1, linear @ linear + intercept @ intercept, self.rng)
        row_precisions, residuals = self.noise_precision * self.response.counts, targets - self.scores
        self._draw_numeric_weights(residuals, row_precisions, float(of_linear))
        layout = self.design, self._orders, self._level_starts, np.sqrt(row_precisions)
        precisions = np.append(of_factors, [of_linear, of_linear])
        _kernels.sweep(*layout, residuals, tuple(self.state), precisions, self._n_given, self._odds, self.rng)
        self.scores = targets - residuals

    def start_whole(self) -> "Chain":
        """Put every variable in the first free interaction, and hold it there while its factors settle.

        An interaction without lower-order effects cannot be reached by adding one variable at a time.
        """
        self.state.members[self._n_given] = True
        self.scores = self.state.scores(self.design)
        n_given, self._n_given = self._n_given, len(self.state.members)
        for _ in range(_SETTLING_SWEEPS):
            self.sweep()
        self._n_given = n_given
        return self

    def misfit(self) -> float:
        return self.response.misfit(self.scores)

    def _draw_numeric_weights(self, residuals: np.ndarray, row_precisions: np.ndarray, precision: float) -> None:
        """All at once, with the intercept: correlated columns would mix slowly one by one."""
        columns = self.design.offsets[:-1][self.design.numeric]
        residuals += np.append(self.state.intercept, self.state.linear[columns]) @ self._numbers
        lower = np.linalg.cholesky(self.noise_precision * self._gram + precision * np.eye(len(self._gram)))
        half = solve_triangular(lower, self._numbers @ (row_precisions * residuals), lower=True, check_finite=False)
        weights = solve_triangular(lower.T, half + self.rng.standard_normal(len(half)), check_finite=False)
        self.state.intercept[0], self.state.linear[columns] = weights[0], weights[1:]
        residuals -= weights @ self._numbers
