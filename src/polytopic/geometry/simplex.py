"""Topics as the vertices of a simplex among sentence embeddings, as in the talk's Generalized GDM.

Communities take the place of its k-means, and the space is whitened by the scatter within them. Their centres are not
pushed outwards, since most short texts have one subject, and so lie about a vertex.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from polytopic._runtime.threads import Workers
from polytopic.geometry.cloud import unit
from polytopic.geometry.communities import ALONE, members_of
from polytopic.geometry.projection import project_near
from polytopic.geometry.rows import proportions

_SHRINKAGE = 1.0  # The mean variance that is added in every direction, as a multiple. Documents are few for so many.
_LOCALITY = 0.2
_TRACE, _REACH, _FARTHEST = 1e-4, 0.1, 40
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Simplex:
    """The `vertices` (K × D) are among directions from the `centre`. Their `duals` give products in whitened space."""

    centre: np.ndarray
    vertices: np.ndarray
    duals: np.ndarray

    @classmethod
    def of_communities(cls, embeddings: np.ndarray, labels: np.ndarray) -> Self:
        """Each community must have a document."""
        centre, members, is_in = embeddings.mean(axis=0, dtype=np.float64), members_of(labels), labels != ALONE
        points = directions(embeddings, centre)
        vertices = members @ points / members.sum(axis=1)[:, np.newaxis]
        residuals = points[is_in] - vertices[labels[is_in]]
        scatter = (residuals.T @ residuals).astype(np.float64)
        scatter += (_SHRINKAGE * np.trace(scatter) / len(scatter) + 1e-6) * np.eye(len(scatter))
        return cls(centre, vertices, np.linalg.solve(scatter, vertices.T).T)

    def shares(self, embeddings: np.ndarray, workers: Workers) -> np.ndarray:
        """The coordinates of the simplex's point that is nearest to each row. A row of zeros gets zeros.

        A trace goes to every vertex by its nearness, so that a row still has shares if its own topic is dropped.
        """
        gram = self.vertices @ self.duals.T

        def of_block(first: int) -> np.ndarray:
            block = embeddings[first : first + _ROWS_AT_ONCE]
            products = directions(block, self.centre) @ self.duals.T
            nearness = (products - np.diag(gram) / 2) / (_REACH * np.diag(gram).mean() + 1e-30)
            traces = proportions(np.exp(np.maximum(nearness - nearness.max(axis=1, keepdims=True), -_FARTHEST)))
            found = (1 - _TRACE) * project_near(gram, products, _LOCALITY) + _TRACE * traces
            return found * block.any(axis=1, keepdims=True)

        return np.concatenate(workers.map(of_block, range(0, max(1, len(embeddings)), _ROWS_AT_ONCE)))

    def in_order(self, order: np.ndarray) -> Self:
        return replace(self, vertices=self.vertices[order], duals=self.duals[order])

    def to_saved(self) -> dict[str, np.ndarray]:
        """The keys belong to the format of model files, and stay when a field is renamed."""
        return {"centre": self.centre, "vertices": self.vertices, "duals": self.duals}

    @classmethod
    def from_saved(cls, saved: dict[str, Any] | None) -> Self | None:
        return None if saved is None else cls(saved["centre"], saved["vertices"], saved["duals"])


def directions(embeddings: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return unit(np.subtract(embeddings, centre, dtype=np.float32))
