"""What the draws say: which interactions matter, and whether the chains agree."""

from collections import Counter

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from polytopic.interactions._kernels import interaction_scores
from polytopic.interactions.chain import Draw
from polytopic.interactions.variables import Design

_MIN_INCLUSION = 0.05


def inclusions(draws: list[Draw], varying: np.ndarray) -> dict[tuple[int, ...], float]:
    """The sets of two or more variables that are in at least 5% of the draws, each with that share.

    A constant variable is a mere factor, so a set counts as the set of its `varying` variables.
    """
    held: Counter[tuple[int, ...]] = Counter()
    for draw in draws:
        held.update({tuple(np.flatnonzero(row).tolist()) for row in draw.members & varying if row.sum() > 1})
    return {key: count / len(draws) for key, count in sorted(held.items()) if count >= _MIN_INCLUSION * len(draws)}


def mean_term(draws: list[Draw], design: Design, variables: tuple[int, ...], varying: np.ndarray) -> np.ndarray:
    """For each row, an interaction's term averaged over the draws; it is 0 in those that lack it."""
    wanted, total = np.isin(np.arange(len(design.codes)), variables), np.zeros(design.codes.shape[1])
    for draw in draws:
        if (same := (draw.members == wanted)[:, varying].all(axis=1)).any():
            total += interaction_scores(design, draw.members[same], draw.factors)
    return total / len(draws)


def variance_beyond_main_effects(
    term: np.ndarray, design: Design, variables: tuple[int, ...], counts: np.ndarray
) -> float:
    """The variance of a term that is left after regressing it on its own variables, one by one."""
    roots, chosen = np.sqrt(counts / counts.sum()), list(variables)
    rows = np.tile(np.arange(len(term)), len(chosen) + 1)
    columns = np.append(design.codes[chosen], np.full(len(term), design.offsets[-1]))
    regressors = sparse.csr_array((np.append(design.standardised[chosen] * roots, roots), (rows, columns)))
    return float(lsqr(regressors, roots * term, atol=1e-8, btol=1e-8)[3] ** 2)


def split_r_hat(scores: np.ndarray) -> float:
    """Gelman and Rubin's split R̂ of `scores` (chains × draws × rows), with the variances pooled over the rows."""
    length = scores.shape[1] // 2
    halves = np.concatenate([scores[:, :length], scores[:, -length:]])
    within, between = halves.var(axis=1, ddof=1).mean(), halves.mean(axis=1).var(axis=0, ddof=1).mean()
    return float(np.sqrt((length - 1) / length + between / within))
