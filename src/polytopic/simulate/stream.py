"""Draw topics that drift, are born and go missing, from the talk's dynamic hierarchical Beta process."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import gammaincinv, ndtr
from scipy.stats import vonmises_fisher

from polytopic.simulate.lda import draw_documents

_SMALLEST_POPULARITY = 1e-3  # The process has infinitely many topics; the rarer ones would hardly ever be held.


@dataclass(frozen=True)
class SimulatedStream:
    """Who is who: `directions` (T × K × D) on the sphere, and which of them each group `held` (T × J × K).

    A topic is born in the first period that holds it. The talk's model ends at the sphere; for documents, a
    direction θ stands for a topic that moves smoothly with it and is Dirichlet(`eta`) over the draws of the
    Gaussian `embedding` (D × V): each entry of θ · `embedding` becomes the Gamma(`eta`) variate of its quantile.
    """

    directions: np.ndarray
    popularity: np.ndarray
    held: np.ndarray
    embedding: np.ndarray
    eta: float

    def measure(self, period: int, group: int, tau1: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A shard's local topics, v ~ vMF(θ, τ₁), in random order, and the number of the topic behind each."""
        numbers = rng.permutation(np.flatnonzero(self.held[period, group]))
        return _scatter(self.directions[period, numbers], tau1, rng), numbers

    def topics(self, period: int) -> np.ndarray:
        """Every topic's word probabilities, K × V."""
        return self._as_topics(self.directions[period])

    def documents(
        self, period: int, group: int, n_documents: int, length: int, rng: np.random.Generator, alpha: float = 0.1
    ) -> sparse.csr_array:
        """LDA documents from the topics that a shard holds."""
        topics = self._as_topics(self.directions[period, self.held[period, group]])
        return draw_documents(topics, rng.dirichlet(np.full(len(topics), alpha), n_documents), length, rng)

    def _as_topics(self, directions: np.ndarray) -> np.ndarray:
        weights = gammaincinv(self.eta, ndtr(directions @ self.embedding))
        return weights / weights.sum(axis=1, keepdims=True)


def simulate_stream(
    n_periods: int,
    n_groups: int = 1,
    *,
    gamma0: float = 8.0,
    tau0: float = 5000.0,
    group_concentration: float = 10.0,
    dimension: int = 100,
    n_words: int = 2000,
    eta: float = 0.1,
    random_state: int | np.random.Generator | None = None,
) -> SimulatedStream:
    """Draw popularities q from a Beta process of mass `gamma0` (the mean number of topics in a shard).

    A group's own popularities are Beta about q with `group_concentration`, and it holds each topic in each period
    with that chance; a shard that would hold none gets the most popular. Directions start uniform on the sphere
    in `dimension` dimensions, and take von Mises–Fisher steps of concentration `tau0`.
    """
    sizes = {"n_periods": n_periods, "n_groups": n_groups, "dimension - 1": dimension - 1, "n_words": n_words}
    rates = {"gamma0": gamma0, "tau0": tau0, "group_concentration": group_concentration, "eta": eta}
    for name, value in (sizes | rates).items():
        if not value > 0:
            raise ValueError(f"{name} must be positive, got {value}.")
    rng = np.random.default_rng(random_state)
    sticks = [rng.beta(gamma0, 1)]
    while (shorter := sticks[-1] * rng.beta(gamma0, 1)) > _SMALLEST_POPULARITY:
        sticks.append(shorter)
    popularity = np.array(sticks)
    shape = group_concentration * popularity, group_concentration * (1 - popularity)
    held = rng.random((n_periods, n_groups, len(sticks))) < rng.beta(*shape, (n_groups, len(sticks)))
    held[:, :, 0] |= ~held.any(axis=2)
    used = held.any(axis=(0, 1))

    start = rng.standard_normal((np.count_nonzero(used), dimension))
    directions = [start / np.linalg.norm(start, axis=1, keepdims=True)]
    while len(directions) < n_periods:
        directions.append(_scatter(directions[-1], tau0, rng))
    embedding = rng.standard_normal((dimension, n_words))
    return SimulatedStream(np.array(directions), popularity[used], held[:, :, used], embedding, eta)


def _scatter(means: np.ndarray, concentration: float, rng: np.random.Generator) -> np.ndarray:
    """One von Mises–Fisher draw about each row: drawn about a pole, and reflected so that the pole is the row."""
    pole = np.eye(means.shape[1])[0]
    draws = vonmises_fisher(pole, concentration).rvs(len(means), random_state=rng)
    normals = means - pole
    return draws - 2 * normals * (np.sum(draws * normals, axis=1) / np.sum(normals**2, axis=1))[:, np.newaxis]
