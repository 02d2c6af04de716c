"""The prior on one column of Z, that is, on the set of variables in one interaction."""

import numpy as np
from scipy.special import gammaln

_BIRTHS_PER_COLUMN = 10  # Of every `_kernels.N_MOVES` sweeps, however many variables there are.


def size_probabilities(n_variables: int, alpha: float, gamma1: float, gamma2: float) -> np.ndarray:
    """P(size) for sizes 0 to D. With m of the first i − 1 variables in, the i-th joins with probability

    (αm + (1 − α)(i − 1 − m) + γ₁) / (i − 1 + γ₁ + γ₂).
    """
    sizes = np.ones(1)
    for visited in range(n_variables):
        held = np.arange(visited + 1)
        joins = (alpha * held + (1 - alpha) * (visited - held) + gamma1) / (visited + gamma1 + gamma2)
        sizes = np.append(sizes * (1 - joins), 0) + np.append(0, sizes * joins)
    return sizes


def log_set_probabilities(n_variables: int, alpha: float, gamma1: float, gamma2: float) -> np.ndarray:
    """By size, the log-probability of one particular set: variables come in random order, so P(size) / C(D, size)."""
    with np.errstate(divide="ignore"):
        sizes = np.log(size_probabilities(n_variables, alpha, gamma1, gamma2))
    return sizes - _log_choose(n_variables, np.arange(n_variables + 1))


def birth_proposal(n_variables: int) -> tuple[np.ndarray, np.ndarray]:
    """By size, the chance of proposing a new set about a given variable, and the log-chance of each such set.

    Small sets are favoured whatever the prior. With many variables the chances sum to less than 1, which saves time.
    """
    others = np.arange(n_variables)
    odds = np.where(others == 0, 0.1, 0.6 ** np.minimum(others, 100))
    chances = odds / odds.sum() * min(1, _BIRTHS_PER_COLUMN / n_variables)
    return np.append(0, chances), np.append(-np.inf, np.log(chances) - _log_choose(n_variables - 1, others))


def _log_choose(total: int, chosen: np.ndarray) -> np.ndarray:
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)
