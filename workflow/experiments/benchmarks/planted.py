"""Whether a model holds the topics that a simulation planted."""

import numpy as np

from polytopic.matching.sphere import to_sphere

_SAME_TOPIC = 0.9


def share_found(topics: np.ndarray, planted: np.ndarray) -> float:
    """The share of planted topics that some topic is within a cosine of 0.9 of, about their mean."""
    centre = planted.mean(axis=0)
    return float(np.mean((to_sphere(planted, centre) @ to_sphere(topics, centre).T).max(axis=1) >= _SAME_TOPIC))
