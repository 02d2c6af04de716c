"""Points from a polytope, without the noise of drawing words."""

import numpy as np
from scipy import sparse

_ENDLESS = 1e12


def noiseless(probabilities: np.ndarray) -> sparse.csr_array:
    """Documents so long that their word frequencies are the given probabilities p_m."""
    return sparse.csr_array(np.rint(probabilities * _ENDLESS))


def draw_points(vertices: np.ndarray, alpha: float | np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """The probabilities p_m of `size` documents with Dirichlet(`alpha`) proportions."""
    return rng.dirichlet(np.broadcast_to(alpha, len(vertices)), size) @ vertices
