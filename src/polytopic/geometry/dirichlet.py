"""How far a Dirichlet distribution's k-means centroids lie from the vertices of its simplex."""

import numpy as np
from scipy.integrate import quad
from scipy.optimize import minimize_scalar
from scipy.special import gammainc, gammainccinv

ALPHA_RANGE = 0.05, 6.0


def extension(alpha: float, n_vertices: int, purity: float = 1.0) -> float:
    """γ(α, K): a vertex's distance from the centre, as a multiple of its centroid's.

    `purity` is the signal's share of the points' variance. Noise multiplies their skewness by about purity^1.5, so
    k-means sees them as Dirichlet(α / purity³) on a larger simplex, which their variance relates to the true one.
    """
    apparent = alpha / purity**3
    return _noiseless(apparent, n_vertices) * np.sqrt(purity * (n_vertices * alpha + 1) / (n_vertices * apparent + 1))


def _noiseless(alpha: float, n_vertices: int) -> float:
    """By symmetry cluster k is where θ_k is largest, so γ = (K − 1) / (K E[max θ] − 1), and no sample is needed.

    θ is K gammas over their sum, which is independent of θ, so K E[max θ] = E[the largest gamma] / α.
    """
    low, high = gammainccinv(alpha, [1 - 1e-14, 1e-14 * min(alpha, 1)])
    largest = low + quad(lambda x: 1 - gammainc(alpha, x) ** n_vertices, low, high, epsabs=0, epsrel=1e-8, limit=200)[0]
    return (n_vertices - 1) / (largest / alpha - 1)


def matching_alpha(centroids: np.ndarray, covariance: np.ndarray, purity: float) -> float:
    """The α whose simplex, `centroids` extended by γ(α, K), has the covariance βᵀSβ nearest to the one given.

    S = (I − 11ᵀ/K) / (K(Kα + 1)) is the covariance of Dirichlet(α).
    """
    size, centred = len(centroids), centroids - centroids.mean(axis=0)
    shape = centred.T @ centred
    wanted = np.sum(shape * covariance) / np.sum(shape**2)

    def mismatch(alpha: float) -> float:
        return abs(extension(alpha, size, purity) ** 2 / (size * (size * alpha + 1)) - wanted)

    return float(minimize_scalar(mismatch, bounds=ALPHA_RANGE, method="bounded").x)
