"""The topic model in plain NumPy, on a dense matrix of counts, without any of the product's short cuts."""

import numpy as np


def fit(counts, rng, n_passes=60, alpha=0.1, eta=0.05):
    """Each topic's word probabilities."""
    directions, points = spectrum(counts)
    return em(counts, vertices(counts, points[:, :directions], rng), n_passes, alpha, eta)


def spectrum(counts):
    """The number of topics, and the documents' whitened coordinates along the strongest directions."""
    balanced = counts / np.sqrt(counts.sum(axis=1, keepdims=True))
    balanced /= np.sqrt(np.sum(balanced**2 / np.sum(balanced**2, axis=0), axis=1, keepdims=True))
    balanced /= np.sqrt(np.sum(balanced**2, axis=0))
    points, values, _ = np.linalg.svd(balanced, full_matrices=False)
    noise_edge = 1 + np.sqrt(counts.shape[1] / counts.shape[0])
    return np.sum(values > 1.05 * noise_edge), points


def vertices(counts, points, rng):
    """Turn orthogonal cones until each points at a vertex. A topic starts as the words of its cone's documents."""
    axes = np.linalg.qr(rng.normal(size=(points.shape[1],) * 2))[0]
    for _ in range(100):
        pull = points.T @ np.maximum(points @ axes, 0) ** 2
        left, _, right = np.linalg.svd(pull)
        axes = left @ right
    topics = (np.maximum(points @ axes, 0) ** 2).T @ counts
    return topics / topics.sum(axis=1, keepdims=True)


def em(counts, topics, n_passes, alpha, eta):
    """Collapsed EM (CVB0). `drawn[m, v, k]` is the chance that a token of word v in document m came from topic k."""
    drawn = np.tile(topics.T / topics.sum(axis=0)[:, None], (len(counts), 1, 1))
    for _ in range(n_passes):
        tokens = counts[:, :, None] * drawn
        by_document, by_word = tokens.sum(axis=1, keepdims=True), tokens.sum(axis=0)
        topics = (by_word + eta) / (by_word + eta).sum(axis=0)
        drawn = (np.maximum(by_document - drawn, 0) + alpha) * topics  # A token is left out of its document's counts.
        drawn /= drawn.sum(axis=2, keepdims=True)
    return topics.T
