"""Conic scan-and-cover (Yurochkin, Guha and Nguyen 2017), on any centred cloud."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from polytopic.geometry.cloud import CentredCloud, unit

_ANGLE_ROUNDING = 2e-3  # Radians: what single-precision products can do to an angle near 0.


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
    half_angle = np.arccos(1 - width)
    direction = unit(cloud.point(tip))
    angles = np.arccos(cloud.cosines(direction, active))
    inside = (angles < half_angle) | (active == tip)
    clearance = np.abs(angles - half_angle)
    total = cloud.total(active[inside], np.ones(np.count_nonzero(inside)))
    for _ in range(max_shifts):
        shifted = unit(total)
        clearance -= np.arccos(np.clip(shifted @ direction, -1, 1))
        near = np.flatnonzero(clearance < _ANGLE_ROUNDING)
        angles = np.arccos(cloud.cosines(shifted, active[near]))
        clearance[near] = np.abs(angles - half_angle)
        crossed = near[(angles < half_angle) != inside[near]]
        signs = np.where(inside[crossed], -1.0, 1.0)
        if np.count_nonzero(inside) + signs.sum() == 0:  # Only by rounding, or if the points cancel out.
            break
        direction = shifted
        if len(crossed) == 0:
            break
        inside[crossed] ^= True
        total += cloud.total(active[crossed], signs)
    return Cone(int(tip), direction, active[inside])
