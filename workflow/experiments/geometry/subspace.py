"""The span of the weighted k-means centroids against that of the weighted low-rank approximation."""

from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import subspace_angles
from scipy.sparse.linalg import svds

from polytopic.simulate.lda import draw_documents
from polytopic.topics.gdm import GDM


def measure(
    *,
    n_words: int,
    n_topics: int,
    eta: float,
    lengths: list[int],
    alphas: list[float],
    sizes: list[int],
    seeds: list[int],
) -> dict[str, Any]:
    """Largest principal angles in degrees. Documents take the `lengths` in equal numbers, so weights matter."""
    rows = []
    for alpha, size, seed in product(alphas, sizes, seeds):
        rng = np.random.default_rng(seed)
        topics = rng.dirichlet(np.full(n_words, eta), n_topics)
        groups = np.array_split(rng.dirichlet(np.full(n_topics, alpha), size), len(lengths))
        counts = sparse.vstack([draw_documents(topics, *group, rng) for group in zip(groups, lengths, strict=True)])
        centroids = GDM(n_topics, random_state=seed).fit(counts).centroids_
        # Row m of this matrix is √N_m · w̄_m.
        low_rank = svds(sparse.diags_array(counts.sum(axis=1) ** -0.5) @ counts, n_topics, random_state=seed)[2]
        angles = {"k_means_angle": _angle(centroids, low_rank), "truth_angle": _angle(topics, low_rank)}
        rows.append({"alpha": alpha, "n_documents": size, "seed": seed} | angles)
    return {"rows": rows}


def _angle(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.degrees(subspace_angles(first.T, second.T).max()))
