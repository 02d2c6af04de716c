"""Where things go in the reports' pictures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import rustworkx

MAP_SIZE = np.array([960.0, 480.0])  # As in scripts/charts/map.js.
_INK, _RADII, _GAP = 0.3, (9.0, 70.0), 2.0
_NEIGHBOURS, _STEPS = 10, 300
_PUSHES = 300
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
    points = _spring_layout(distances)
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


def _spring_layout(distances: np.ndarray) -> np.ndarray:
    """Fruchterman and Reingold's, in which a topic pulls its nth nearest with the weight 10/n³."""
    ranks = distances.argsort(axis=1, kind="stable").argsort(axis=1)
    pulls = 10 / np.maximum(ranks, 1) ** 3 * (ranks <= _NEIGHBOURS) * (1 - np.eye(len(ranks)))
    graph = rustworkx.PyGraph.from_adjacency_matrix(pulls + pulls.T)
    places = rustworkx.spring_layout(graph, weight_fn=float, num_iter=_STEPS, adaptive_cooling=False, seed=0)
    return np.array([places[topic] for topic in range(len(ranks))])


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
