"""Find the anchors among co-occurrence rows, and write other rows as mixtures of theirs."""

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry.cloud import CentredCloud
from polytopic.geometry.cones import scan_and_cover

_IN_SPAN = 1e-10  # A squared distance from the span that is mere rounding, relative to the row's own.
_FLOOR = 1e-9  # A mixture weight can grow back from here, and its products stay clear of slow subnormals.


def greedy_anchors(rows: np.ndarray, count: int) -> np.ndarray:
    """Take `count` rows, each the farthest from the span of those before it (Arora et al. 2013)."""
    rows = rows.astype(np.float64)
    squared = np.einsum("ij,ij->i", rows, rows)
    rounding = _IN_SPAN * squared
    anchors, basis = np.empty(count, dtype=np.intp), np.zeros((count, rows.shape[1]))
    for k in range(count):
        if np.all(squared <= rounding):
            raise ValueError(f"{count} topics need as many words with independent co-occurrences, but X has only {k}.")
        anchors[k] = np.argmax(np.where(squared > rounding, squared, 0))
        residual = rows[anchors[k]] - (basis[:k] @ rows[anchors[k]]) @ basis[:k]
        basis[k] = residual / np.linalg.norm(residual)
        squared -= (rows @ basis[k]) ** 2
    return anchors


def conic_anchors(rows: np.ndarray, width: float, min_size: int, workers: Workers) -> np.ndarray:
    """Scan the rows with cones, and take from each the row that lies farthest along its axis."""
    cloud = CentredCloud(sparse.csr_array(rows), workers)
    cones = scan_and_cover(
        cloud, width, float(np.median(cloud.radii)), max_shifts=50, min_size=min_size, max_discards=100
    )
    reaches = (cloud.cosines(cone.direction, cone.rows) * cloud.radii[cone.rows] for cone in cones)
    return np.array([cone.rows[np.argmax(reach)] for cone, reach in zip(cones, reaches, strict=True)], dtype=np.intp)


def kl_mixtures(rows: np.ndarray, anchors: np.ndarray, tolerance: float, max_steps: int) -> np.ndarray:
    """For each row q, the weights c on the simplex that minimise KL(q ‖ c · anchors).

    Multiplying c by the gradient g is an EM step. Its power grows while the objective still improves along
    the step, and falls after an overshoot. A row is done once max g − 1, which bounds its excess
    divergence, is below `tolerance`.
    """
    covered = anchors.any(axis=0)  # Any other column adds the same (infinite) divergence to every mixture.
    rows, anchors = rows[:, covered], anchors[:, covered]
    mixtures = np.full((len(rows), len(anchors)), 1 / len(anchors), dtype=np.float32)
    masses = rows.sum(axis=1, keepdims=True)
    todo = np.flatnonzero(masses)
    rows, current = rows[todo] / masses[todo], mixtures[todo]
    power, change = np.ones((len(todo), 1), dtype=np.float32), np.zeros_like(current)
    for _ in range(max_steps):
        ratios = current @ anchors
        gradient = np.divide(rows, ratios, out=ratios) @ anchors.T
        going = gradient.max(axis=1) > 1 + tolerance
        if not going.all():
            todo, rows, current, power, change, gradient = (
                part[going] for part in (todo, rows, current, power, change, gradient)
            )
        if len(todo) == 0:
            break
        improving = np.sum((gradient - 1) * change, axis=1, keepdims=True) >= 0
        power = np.clip(power * np.where(improving, np.float32(1.5), np.float32(0.4)), 1, 1000)
        stepped = current * np.exp(np.clip(power * np.log(np.maximum(gradient, _FLOOR)), -2, 2))
        stepped = np.maximum(stepped / stepped.sum(axis=1, keepdims=True), _FLOOR)
        change, current = stepped - current, stepped
        mixtures[todo] = current
    return mixtures
