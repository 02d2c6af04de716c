"""What the chain regresses on: y itself, or a probit's latent scores. Equal rows of X are handled as one."""

import numpy as np
from scipy.special import log_ndtr, ndtri_exp


def draw_precision(count: float, squares: np.ndarray | float, rng: np.random.Generator) -> np.ndarray:
    """The precision of `count` centred Gaussians with that sum of squares, under a Gamma(½, ½) prior."""
    return np.asarray(rng.gamma((1 + count) / 2, 2 / (1 + squares)))


class Gaussian:
    """y = score + noise. `which` gives each row's number among the distinct rows."""

    def __init__(self, y: np.ndarray, which: np.ndarray) -> None:
        self.counts = np.bincount(which)
        self._means = np.bincount(which, y) / self.counts
        self._within = np.sum((y - self._means[which]) ** 2)

    def draw(self, scores: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, float]:
        """Each distinct row's mean response, and a draw of the noise's precision."""
        return self._means, float(draw_precision(self.counts.sum(), self.misfit(scores), rng))

    def misfit(self, scores: np.ndarray) -> float:
        return self._within + self.counts @ (self._means - scores) ** 2


class Probit:
    """y is true when score + standard Gaussian noise is positive (Albert and Chib, 1993)."""

    def __init__(self, y: np.ndarray, which: np.ndarray) -> None:
        self.counts, self._which, self._signs = np.bincount(which), which, np.where(y, 1.0, -1.0)
        self._cells = 2 * which + y

    def draw(self, scores: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, float]:
        """Each distinct row's mean latent response, and the noise's precision, which is 1."""
        noise = -self._signs * ndtri_exp(self._log_likelihoods(scores) - rng.standard_exponential(len(self._signs)))
        return scores + np.bincount(self._which, noise) / self.counts, 1.0

    def misfit(self, scores: np.ndarray) -> float:
        return -self._log_likelihoods(scores).sum()

    def _log_likelihoods(self, scores: np.ndarray) -> np.ndarray:
        return log_ndtr(np.outer(scores, [-1, 1])).ravel()[self._cells]
