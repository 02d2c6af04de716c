"""Run MiFM's chains: several short starts, a burn-in from the best of them, and then the kept draws."""

from dataclasses import dataclass
from threading import Event

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.interactions.chain import Chain, Draw
from polytopic.interactions.curves import Places
from polytopic.interactions.prior import log_set_probabilities
from polytopic.interactions.responses import Gaussian, Probit
from polytopic.interactions.variables import Design

_NUMERIC_RANK, _CATEGORICAL_RANK = 8, 20
_START_SHARE = 0.1  # Of the burn-in, for each short start.
_PLAIN_SHARE = 0.9  # Of the burn-in.
_FEW_VARIABLES = 8  # Up to this many, every other start begins with the interaction of them all.
_MANY_VARIABLES, _SMALL_SETS = 16, 4.0  # Up to so many variables, `gamma2` has this default.
_MOVE_EVERY = 4  # Sweeps.


@dataclass(frozen=True)
class Sampler:
    """The settings of the chains. Each means what the estimator's parameter of the same name does."""

    rank: int | None
    adaptive: bool
    alpha: float
    gamma1: float
    gamma2: float | None
    n_sweeps: int
    burn_in: int
    thin: int
    n_starts: int
    n_chains: int

    def draws(
        self, design: Design, response: Gaussian | Probit, given: list[Places], n_free: int, seed: int, workers: Workers
    ) -> tuple[list[Draw], np.ndarray]:
        """The kept draws, chain after chain, and the variance of the noise at each.

        Every draw holds the `given` interactions, and up to `n_free` others.
        """
        n_variables = len(design.codes)
        rank = self.rank or (_CATEGORICAL_RANK if np.sum(np.diff(design.offsets) > 2) > 1 else _NUMERIC_RANK)
        gamma2 = self.gamma2 or (1.0 if n_variables > _MANY_VARIABLES else _SMALL_SETS)
        log_prior = log_set_probabilities(n_variables, self.alpha, self.gamma1, gamma2)
        held = np.array([np.isin(range(n_variables), places) for places in given], dtype=bool).reshape(-1, n_variables)
        if not n_free and not given:
            rank = 1  # Nothing uses the factors.
        # Moves cost far more than weights do. Many variables need them all in the burn-in, to find their sets.
        while_keeping = _MOVE_EVERY if self.adaptive else 1
        while_searching = while_keeping if n_variables <= _FEW_VARIABLES else 1
        # Among many variables, a set is found through the rows that it makes extreme, which must not pass for outliers.
        plain_sweeps = 0 if n_variables <= _FEW_VARIABLES or not n_free else int(_PLAIN_SHARE * self.burn_in)
        stopped = Event()  # Threads cannot be interrupted, so they look at this.

        def advanced(chain: Chain, n_sweeps: int, period: int) -> Chain:
            for _ in range(n_sweeps):
                if stopped.is_set():
                    raise InterruptedError
                chain.sweep(move=chain.n_sweeps % period == 0)
            return chain

        def new_chain(number: int, rng: np.random.Generator) -> Chain:
            chain = Chain(design, response, held, n_free, rank, log_prior, rng, self.adaptive, plain_sweeps)
            return chain.start_whole() if n_free and n_variables <= _FEW_VARIABLES and number % 2 else chain

        def run(rng: np.random.Generator) -> list[tuple[Draw, float]]:
            starts = (new_chain(number, rng) for number in range(self.n_starts if n_free or given else 1))
            starts = (advanced(start, int(_START_SHARE * self.burn_in), min(2, while_searching)) for start in starts)
            chain = advanced(min(starts, key=Chain.misfit), self.burn_in, while_searching)
            kept = range((self.n_sweeps - self.burn_in) // self.thin)
            return [advanced(chain, self.thin, while_keeping).draw() for _ in kept]

        try:
            chains = workers.map(run, np.random.default_rng(seed).spawn(self.n_chains))
        finally:
            stopped.set()
        draws, variances = zip(*(kept for chain in chains for kept in chain), strict=True)
        return list(draws), np.array(variances)
