"""Documents that are each other's nearest neighbours, by the Leiden algorithm (Traag et al. 2019).

In a few hundred documents, pairs of words are too rare for a spectrum, but each document still has near neighbours.
"""

from typing import NamedTuple

import numpy as np
from graspologic_native import leiden_csr
from scipy import sparse

from polytopic._runtime.threads import Workers

ALONE = -1  # The label of a document that is in no community.
_ROWS_AT_ONCE = 256
_SMALLEST = 3  # Documents in a community, unless a given number of communities needs smaller ones.
_ROUNDS = 2
_FINER, _FINEST = 1.25, 200  # Resolutions.


class Neighbours(NamedTuple):
    """For each point, the nearest others and their cosines, from the nearest down."""

    places: np.ndarray
    cosines: np.ndarray

    def graph(self, count: int) -> sparse.csr_array:
        """An edge to each of a point's `count` nearest, which counts twice if each is among the other's."""
        places, weights = self.places[:, :count], np.maximum(self.cosines[:, :count], 0, dtype=np.float64)
        ends = np.arange(len(places) + 1) * places.shape[1]
        edges = sparse.csr_array((weights.ravel(), places.ravel(), ends), (len(places),) * 2)
        return edges + edges.T


def nearest(points: np.ndarray | sparse.csr_array, count: int, workers: Workers) -> Neighbours:
    """Exactly, among unit rows. There must be more points than `count`."""
    others = points.T.tocsr() if isinstance(points, sparse.csr_array) else points.T

    def of_block(first: int) -> tuple[np.ndarray, np.ndarray]:
        products = points[first : first + _ROWS_AT_ONCE] @ others
        distances = -(products.toarray() if sparse.issparse(products) else products)
        np.fill_diagonal(distances[:, first:], np.inf)
        places = np.argpartition(distances, count - 1, axis=1)[:, :count]
        own = np.take_along_axis(distances, places, axis=1)
        order = np.argsort(own, axis=1, kind="stable")
        return np.take_along_axis(places, order, axis=1), -np.take_along_axis(own, order, axis=1)

    blocks = workers.map(of_block, range(0, points.shape[0], _ROWS_AT_ONCE))
    return Neighbours(*map(np.concatenate, zip(*blocks, strict=True)))


def modularity(graph: sparse.csr_array) -> float:
    """How much more of the graph's weight stays within its communities than chance would leave there."""
    return _leiden(graph, 1, 1, 1)[0]


def communities(graph: sparse.csr_array, resolution: float, seed: int, trials: int = 1) -> np.ndarray:
    """Each document's community, numbered from 0, or `ALONE`. Of several `trials`, the best counts."""
    return _numbered(_leiden(_evened(graph), resolution, seed, trials)[1], _SMALLEST)


def so_many_communities(graph: sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """As `communities`, at the first resolution that gives enough, with the closest ones then joined.

    There are fewer than `count` only if the documents are too few or too alike.
    """
    graph, resolution, smallest = _evened(graph), 1.0, int(np.clip(graph.shape[0] // (3 * count), 1, _SMALLEST))
    best = labels = _numbered(_leiden(graph, resolution, seed, 1)[1], smallest)
    while labels.max() + 1 < count and resolution < _FINEST:
        resolution *= max(_FINER, (count / max(1, labels.max() + 1)) ** 0.5)
        labels = _numbered(_leiden(graph, resolution, seed, 1)[1], smallest)
        best = labels if labels.max() > best.max() else best
    return _joined(graph, best, count)


def members_of(labels: np.ndarray, count: int = 0) -> sparse.csr_array:
    """The 0–1 matrix of communities × documents, with at least `count` rows."""
    places = np.flatnonzero(labels != ALONE)
    shape = max(count, labels.max() + 1), len(labels)
    return sparse.csr_array((np.ones(len(places), np.float32), (labels[places], places)), shape)


def _evened(graph: sparse.csr_array) -> sparse.csr_array:
    """Each edge over the root of its ends' degrees, or documents that are a little like all others would join them."""
    scales = sparse.diags_array((graph.sum(axis=1) + 1e-9) ** -0.5)
    return sparse.csr_array(scales @ graph @ scales)


def _leiden(graph: sparse.csr_array, resolution: float, seed: int, trials: int) -> tuple[float, np.ndarray]:
    if not graph.nnz:
        return 0.0, np.arange(graph.shape[0])
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data
    quality, found = leiden_csr(*arrays, graph.shape[0], resolution, iterations=_ROUNDS, seed=seed, trials=trials)
    return quality, np.array([found[place] for place in range(graph.shape[0])])


def _numbered(labels: np.ndarray, smallest: int) -> np.ndarray:
    is_kept = np.bincount(labels) >= smallest
    return np.where(is_kept, np.cumsum(is_kept) - 1, ALONE)[labels]


def _joined(graph: sparse.csr_array, labels: np.ndarray, count: int) -> np.ndarray:
    """Join the two communities with the most edges between them for their sizes, until there are `count`."""
    members = members_of(labels)
    between = (members @ graph @ members.T).toarray()
    while len(between) > count:
        degrees = between.sum(axis=1) + 1e-9
        ties = np.triu((between + 1e-9) / np.outer(degrees, degrees), 1)
        kept, gone = np.unravel_index(ties.argmax(), ties.shape)
        between[kept] += between[gone]
        between[:, kept] += between[:, gone]
        between = np.delete(np.delete(between, gone, axis=0), gone, axis=1)
        labels = np.where(labels == gone, kept, labels - (labels > gone))
    return labels
