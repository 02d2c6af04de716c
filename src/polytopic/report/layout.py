"""Where things go in the reports' pictures."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polytopic.geometry.rows import proportions

MAP_SIZE = np.array([960.0, 480.0])  # As in scripts/charts/map.js.
_INK, _RADII, _GAP = 0.3, (9.0, 70.0), 2.0
_PUSHES = 300
_PERPLEXITY, _HALVINGS = 15, 30
_RATE, _PHASES = 20.0, ((100, 4, 0.5), (200, 1, 0.8))  # Each phase has its steps, exaggeration and momentum.
_ROW = 34.0


def hellinger_distances(topics: np.ndarray) -> np.ndarray:
    """Between each two topics, whose rows add up to 1."""
    roots = np.sqrt(topics)
    return np.sqrt(np.maximum(2 - 2 * roots @ roots.T, 0)) * (1 - np.eye(len(roots)))


def topic_map(distances: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """A circle (x, y, radius) for each topic: near those with similar words, as large as its share, and apart."""
    radii = np.sqrt(_INK * MAP_SIZE.prod() * shares / np.pi)
    least = min(_RADII[0], np.sqrt(_INK * MAP_SIZE.prod() / len(shares) / np.pi))
    radii = np.maximum(radii * min(1, _RADII[1] / radii.max()), least)[:, np.newaxis]
    angles = 2 * np.pi * np.arange(len(shares)) / len(shares)
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    if len(shares) > 3:
        points = _tsne(_affinities(distances, min(_PERPLEXITY, len(shares) / 3)), 1e-4 * points)
    spread, margin = np.ptp(points, axis=0), radii.max() + _GAP
    unit = np.where(spread > 1e-9, (points - points.min(axis=0)) / np.maximum(spread, 1e-9), 0.5)
    points = margin + unit * (MAP_SIZE - 2 * margin) + np.random.default_rng(0).normal(0, 0.1, points.shape)
    for _ in range(_PUSHES):
        one, other = np.nonzero(np.triu(_squared_distances(points) < (radii + radii.T + _GAP) ** 2, 1))
        offsets = points[one] - points[other]
        apart = np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), 1e-9)
        if not (overlaps := np.maximum(radii[one] + radii[other] + _GAP - apart, 0)).max(initial=0) > 0.1:
            break
        np.add.at(points, one, pushes := offsets / apart * overlaps / 2)
        np.subtract.at(points, other, pushes)
        points = np.clip(points, radii + 1, MAP_SIZE - radii - 1)
    return np.column_stack([points, radii])


def _affinities(distances: np.ndarray, perplexity: float) -> np.ndarray:
    """How near each two points are, by Gaussians that give each point about `perplexity` neighbours."""
    others, squares = ~np.eye(len(distances), dtype=bool), distances.astype(np.float64) ** 2
    squares = others * (squares - squares.min(axis=1, where=others, initial=np.inf, keepdims=True))
    log_precisions = np.zeros((len(squares), 1))
    for step in 8 * 0.5 ** np.arange(_HALVINGS):
        chances = proportions(others * np.exp(-np.exp(log_precisions) * squares))
        entropies = -np.sum(chances * np.log(chances + 1e-300), axis=1, keepdims=True)
        log_precisions += step * np.sign(entropies - np.log(perplexity))
    return (chances + chances.T) / (2 * len(chances))


def _tsne(affinities: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Move the points by t-SNE (van der Maaten and Hinton 2008). scikit-learn's takes a second to import."""
    moves, gains = np.zeros_like(points), np.ones_like(points)
    for steps, exaggeration, momentum in _PHASES:
        for _ in range(steps):
            nearness = 1 / (1 + _squared_distances(points))
            np.fill_diagonal(nearness, 0)
            pulls = (exaggeration * affinities - nearness / nearness.sum()) * nearness
            gradient = 4 * (pulls.sum(axis=1, keepdims=True) * points - pulls @ points)
            gains = np.where(moves * gradient < 0, gains + 0.2, np.maximum(0.8 * gains, 0.01))
            moves = momentum * moves - _RATE * gains * gradient
            points = points + moves
    return points


def _squared_distances(points: np.ndarray) -> np.ndarray:
    lengths = np.square(points).sum(axis=1)
    return np.add.outer(lengths, lengths) - 2 * points @ points.T


def hypergraph(edges: Sequence[Sequence[str]]) -> dict[str, Any]:
    """Variables down one side and their interactions down the other, in an order that keeps lines from crossing."""
    places = {name: [place for place, edge in enumerate(edges) if name in edge] for edge in edges for name in edge}
    names = sorted(places, key=lambda name: np.mean(places[name]))
    height = _ROW * max(len(names), 1.4 * len(edges), 2)
    return {
        "height": height,
        "variables": {name: height * (place + 0.5) / len(names) for place, name in enumerate(names)},
        "edges": [height * (place + 0.5) / len(edges) for place in range(len(edges))],
    }
