"""Conic scan-and-cover (Yurochkin, Guha and Nguyen 2017), on any centred cloud."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from polytopic.geometry import _shifting
from polytopic.geometry.cloud import CentredCloud


@dataclass(frozen=True)
class Cone:
    """The points `rows` within a cosine distance of the unit vector `direction`, found from the point `tip`."""

    tip: int
    direction: np.ndarray
    rows: np.ndarray


def scan(cloud: CentredCloud, width: float, radius: float = 0.0, max_shifts: int = 0) -> Iterator[Cone]:
    """Cover the points outside the sphere of `radius` (R) with cones of cosine `width` (ω), farthest first.

    The defaults give the noiseless scan of the slides: no sphere and no mean shift.
    """
    active = np.ones(cloud.size, dtype=bool)
    outside = np.flatnonzero(cloud.radii > radius)
    for tip in outside[np.argsort(-cloud.radii[outside], kind="stable")]:
        while active[tip]:  # A cone can shift away from its tip, which is then still the farthest point.
            cone = mean_shift(cloud, np.flatnonzero(active), tip, width, max_shifts)
            active[cone.rows] = False
            yield cone


def scan_and_cover(
    cloud: CentredCloud, width: float, radius: float, *, max_shifts: int, min_size: int, max_discards: int
) -> list[Cone]:
    """The cones of the scan that hold at least `min_size` points; the rest are outliers."""
    cones, discards = [], 0
    for cone in scan(cloud, width, radius, max_shifts):
        if len(cone.rows) >= min_size:
            cones.append(cone)
        elif (discards := discards + 1) >= max_discards:
            break
    return cones


def mean_shift(cloud: CentredCloud, active: np.ndarray, tip: int, width: float, max_shifts: int) -> Cone:
    """Turn the cone about `tip` toward the mean of its points until they stay the same.

    A point's angle to the axis changes by no more than the axis turns. So each point keeps its `clearance`
    from the cone's surface, and is measured again only once the turns have used that up.
    """
    points, rule = (cloud.rows, cloud.centre, cloud.radii), (int(tip), float(width), int(max_shifts))
    if cloud.workers.parts(len(active)) == 1:
        direction, inside = _shifting.run(*points, active, rule)
        return Cone(int(tip), direction, active[inside])
    shift, count, number = _shifting.begin(cloud.rows, cloud.centre, active, int(tip)), len(active), 0
    while count != _shifting.DONE:
        cloud.workers.split(_shifting.dot_rows, count, cloud.rows, shift.chosen, shift.probe, shift.products)
        count, number = _shifting.step(shift, count, number, *points, rule), number + 1
    return Cone(int(tip), shift.direction, active[shift.inside])
