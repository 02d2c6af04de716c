"""Topics as directions from the centre of the documents, and back."""

import numpy as np

_ROUNDING = 1e-5  # A topic this near the centre, relative to the centre's norm, is the centre.


def to_sphere(topics: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """(β − C) / ‖β − C‖ for each row β. The centre itself has no direction, and gives zeros."""
    offsets = topics - centre
    norms = np.sqrt(np.einsum("kv,kv->k", offsets, offsets))
    offsets /= np.where(norms > _ROUNDING * np.linalg.norm(centre), norms, np.inf)[:, np.newaxis]
    return offsets


def to_simplex(directions: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Where the ray from the centre along each direction, of any length, leaves the simplex."""
    falls = np.divide(-directions, centre, out=np.zeros_like(directions), where=centre > 0).max(axis=1, keepdims=True)
    topics = np.maximum(centre + directions / np.where(falls > 0, falls, np.inf), 0)
    return topics / topics.sum(axis=1, keepdims=True)
