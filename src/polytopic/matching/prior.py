"""The concentrations of the model, and the popularity term of its gains."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

# So large that similarity decides a match however long the stream, though popularity's say grows with log t.
# Their ratio moves a topic a third of the way.
_TAU0, _TAU1 = 2000.0, 1000.0
# Refined topics are finer than a shard's own, which would be born again and again as mixtures of them.
SIMILARITY, SIMILARITY_WHEN_REFINING = 0.5, 0.35


@dataclass(frozen=True)
class Prior:
    """τ₀ holds a topic to its last position, τ₁ a local topic to its global one, and γ₀ is the rate of births.

    Popularity counts up to `max_popularity`. With `crowded_at` topics or more, a step allows one birth.
    """

    tau0: float
    tau1: float
    log_gamma0: float
    max_popularity: int | None = None
    crowded_at: int | None = None

    def log_odds(self, held: np.ndarray, chances: int, pseudo_count: int = 0) -> np.ndarray:
        """log((m + pseudo_count) / (chances − m)), for topics held in m of the chances before this one."""
        counted = held if self.max_popularity is None else np.minimum(held, self.max_popularity)
        return np.log((counted + pseudo_count) / (chances - counted))

    def log_birth_rate(self, chances: int) -> float:
        """log(γ₀ / chances)."""
        return self.log_gamma0 - math.log(chances)


def calibrated(similarity: float, over_time: bool) -> tuple[float, float, float]:
    """(τ₀, τ₁, log γ₀) that put the line between a match and a birth at the cosine `similarity`."""
    return _TAU0, _TAU1, log_gamma0_for(similarity, _TAU0 if over_time else _TAU1, _TAU1)


def checked(concentrations: Any) -> tuple[float, float, float]:
    """(τ₀, τ₁, log γ₀) from a user's (τ₀, τ₁, γ₀)."""
    if len(concentrations) != 3 or not all(isinstance(x, Real) and 0 < float(x) < math.inf for x in concentrations):
        raise ValueError(f"concentrations must be three positive numbers (τ₀, τ₁, γ₀), got {concentrations!r}.")
    return concentrations[0], concentrations[1], math.log(concentrations[2])


def log_gamma0_for(similarity: float, held_by: float, tau1: float) -> float:
    """The log γ₀ at which, popularity apart, a birth gains as much as a match at the cosine `similarity`.

    `held_by` is the concentration that holds the existing topic: τ₀ for its past, τ₁ for one other group.
    """
    return math.sqrt(held_by**2 + tau1**2 + 2 * held_by * tau1 * similarity) - held_by - tau1
