"""The cone widths of the coverage propositions, for a simplex given by its vertices (K × V).

All angles and distances are taken from the incentre, as in the talk.
"""

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import betaincinv

from polytopic.geometry.cloud import unit


class Simplex:
    """A simplex about its incentre: `spokes` lead from there to the vertices, and `radii` are their lengths."""

    def __init__(self, vertices: np.ndarray) -> None:
        # The gradient of a barycentric coordinate has length 1 / (its vertex's height).
        inverse_heights = np.linalg.norm(np.linalg.pinv(vertices - vertices.mean(axis=0), rcond=1e-10), axis=0)
        self.inradius = float(1 / inverse_heights.sum())
        self.incentre_proportions = inverse_heights * self.inradius
        self.incentre = self.incentre_proportions @ vertices
        self.spokes = vertices - self.incentre
        self.radii = np.linalg.norm(self.spokes, axis=1)
        self._ends = np.nonzero(~np.eye(len(vertices), dtype=bool))  # Every edge, from each of its ends.

    def covering_width(self) -> float:
        """ω₁: wider cones about the vertices cover the simplex."""
        return 1 - self.inradius / self.radii.max()

    def separating_width(self) -> float:
        """ω₂: a narrower cone about a vertex holds no other vertex."""
        return pdist(self.spokes, "cosine").min()

    def separating_width_on_slide(self) -> float:
        """ω₂ as the slide prints it, with the greatest angle between two vertices in place of the least."""
        return max(pdist(self.spokes).min() ** 2 / (2 * self.radii.max() ** 2), pdist(self.spokes, "cosine").max())

    def edge_distance(self) -> float:
        """The distance to the farthest edge's line: the least radius for `width_with_sphere`."""
        lengths, cosines = self._edge_angles()
        return np.max(lengths * np.sqrt(1 - cosines**2))

    def width_with_sphere(self, radius: float) -> float:
        """ω₃: wider cones cover all that lies outside the sphere. It is the angle at which an edge enters it."""
        if not self.edge_distance() <= radius <= self.radii.min():
            raise ValueError("ω₃ needs a sphere that cuts every edge and holds no vertex.")
        lengths, cosines = self._edge_angles()
        sines_squared, ratio = 1 - cosines**2, lengths / radius
        return np.max(1 - ratio * sines_squared - cosines * np.sqrt(np.maximum(1 - ratio**2 * sines_squared, 0)))

    def width_for_share(self, alpha: np.ndarray, share: float) -> float:
        """ω_λ: the narrowest cones that hold each vertex's cap of Dirichlet(`alpha`) mass `share`."""
        near, far = self._ends
        depths = betaincinv(alpha.sum() - alpha, alpha, share)[near, np.newaxis]
        corners = (1 - depths) * self.spokes[near] + depths * self.spokes[far]
        return np.max(1 - np.sum(unit(corners) * unit(self.spokes[near]), axis=1))

    def _edge_angles(self) -> tuple[np.ndarray, np.ndarray]:
        """For each end of each edge: its radius ρ, and the cosine of the angle b between edge and spoke."""
        near, far = self._ends
        cosines = np.sum(unit(self.spokes[near]) * unit(self.spokes[near] - self.spokes[far]), axis=1)
        return self.radii[near], cosines
