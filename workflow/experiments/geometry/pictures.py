"""The algorithms at work on three topics over three words, where everything can be drawn in the plane."""

from itertools import islice
from typing import Any

import numpy as np

from experiments.geometry.samples import draw_points, noiseless
from polytopic._checks.counts import as_counts
from polytopic.geometry.cloud import CentredCloud
from polytopic.geometry.cones import Cone, scan
from polytopic.geometry.projection import project
from polytopic.topics.gdm import GDM

_PLANE = np.array([[-1, 1, 0], [-1, -1, 2]]).T / np.sqrt([2, 6])  # Orthonormal, so angles are kept.


def measure(*, topics: list, seed: int, polytope: dict, gdm: dict, cones: dict, outliers: dict) -> dict[str, Any]:
    """Plane coordinates for each picture."""
    vertices, rng = np.array(topics), np.random.default_rng(seed)
    return {
        "words": _flat(np.eye(3)),
        "topics": _flat(vertices),
        "polytope": _polytope(vertices, rng, **polytope),
        "gdm": _gdm_steps(vertices, rng, **gdm),
        "cones": _cones_and_sphere(vertices, rng, **cones),
        "outliers": _shift_and_outliers(vertices, rng, **outliers),
    }


def _flat(points: np.ndarray) -> np.ndarray:
    return np.round(points @ _PLANE, 4)


def _cone(cone: Cone) -> dict[str, Any]:
    return {"tip": cone.tip, "direction": _flat(cone.direction), "rows": cone.rows}


def _polytope(vertices: np.ndarray, rng: np.random.Generator, alpha: float, size: int, length: int) -> dict:
    proportions = rng.dirichlet(np.full(3, alpha), size)
    counts = rng.multinomial(length, proportions @ vertices)
    recovered, _ = project(noiseless(proportions @ vertices), vertices)
    return {
        "probabilities": _flat(proportions @ vertices),
        "documents": _flat(counts / length),
        "projections": _flat(project(as_counts(counts), vertices)[0] @ vertices),
        "proportion_error": np.abs(recovered - proportions).max(),
    }


def _gdm_steps(vertices: np.ndarray, rng: np.random.Generator, alpha: float, size: int) -> dict:
    points = draw_points(vertices, alpha, size, rng)
    model = GDM(3, random_state=0).fit(noiseless(points))
    return {
        "points": _flat(points),
        "labels": np.linalg.norm(points[:, np.newaxis] - model.centroids_, axis=2).argmin(axis=1),
        "centroids": _flat(model.centroids_),
        "estimate": _flat(model.components_),
    }


def _cones_and_sphere(vertices: np.ndarray, rng: np.random.Generator, alpha: float, size: int, width: float) -> dict:
    points = draw_points(vertices, alpha, size, rng)
    cloud = CentredCloud(noiseless(points))
    radius = float(np.median(cloud.radii))
    return {
        "points": _flat(points),
        "radius": radius,
        "cones": [_cone(cone) for cone in islice(scan(cloud, width), 3)],
        "needed_alone": len(list(scan(cloud, width))),
        "needed_with_sphere": len(list(scan(cloud, width, radius))),
    }


def _shift_and_outliers(
    vertices: np.ndarray,
    rng: np.random.Generator,
    alpha: float,
    size: int,
    length: int,
    width: float,
    strays: list,
    min_share: float,
) -> dict:
    counts = rng.multinomial(length, np.vstack([draw_points(vertices, alpha, size, rng), strays]))
    cloud = CentredCloud(as_counts(counts))
    cones = scan(cloud, width, float(np.median(cloud.radii)), max_shifts=50)
    return {
        "points": _flat(counts / length),
        "cones": [_cone(cone) | {"kept": len(cone.rows) > min_share * cloud.size} for cone in cones],
    }
