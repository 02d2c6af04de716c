"""The prior on one column of Z, that is, on the set of variables in one interaction."""

import numpy as np
from scipy.special import gammaln

_BIRTHS_PER_COLUMN = 10  # At most, in `_kernels.N_MOVES` sweeps, however many variables there are.


def log_set_probabilities(n_variables: int, alpha: float, gamma1: float, gamma2: float) -> np.ndarray:
    """By size, the log-probability of one particular set: P(size) / C(D, size), as variables come in random order.

    With m of the first i − 1 variables in, the i-th joins with probability
    (αm + (1 − α)(i − 1 − m) + γ₁) / (i − 1 + γ₁ + γ₂).
    """
    sizes = np.zeros(1)
    for visited in range(n_variables):
        held = np.arange(visited + 1)
        pull, total = alpha * held + (1 - alpha) * (visited - held), visited + gamma1 + gamma2
        joins, stays_out = np.log((pull + gamma1) / total), np.log((visited - pull + gamma2) / total)
        sizes = np.logaddexp(np.append(sizes + stays_out, -np.inf), np.append(-np.inf, sizes + joins))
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
