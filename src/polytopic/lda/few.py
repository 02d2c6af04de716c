"""Where topics start among few documents: from the communities of the graph that joins each to those most like it."""

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.geometry.communities import Neighbours, communities, members_of, modularity, nearest, so_many_communities

_RESOLUTION, _TRIALS = 1.25, 2
_SHARPNESS = 1.5  # A power of the cosines, so that one shared word ties less than in proportion.
_NEIGHBOURS, _FEWEST_NEIGHBOURS = 2, 8  # The first is a factor on the root of the number of documents.
_TESTED = 600  # Documents. More would only show fainter structure than makes topics.
_SHUFFLES, _BEYOND_CHANCE = (4, 20), (12, 3.3)  # In standard deviations, after so many shuffles.
_LEAST_GAIN = 0.05  # Leaving out the rare words alone makes a smaller difference.


class WordGraph:
    """Documents' `counts`, none of them empty, with the cosines of their TF-IDF weights."""

    def __init__(self, counts: sparse.csr_array, rng: np.random.Generator, workers: Workers) -> None:
        self._counts, self._seed = counts, int(rng.integers(1 << 31))
        places, cosines = nearest(_weights(counts), _n_neighbours(counts.shape[0]), workers)
        self._neighbours = Neighbours(places, cosines**_SHARPNESS)
        self._labels = communities(self._neighbours.graph(counts.shape[0]), _RESOLUTION, self._seed, _TRIALS)

    def count_topics(self) -> int:
        return max(1, int(self._labels.max()) + 1)

    def clusters(self, count: int, _: Workers) -> np.ndarray:
        """The word counts of `count` communities, or of fewer if too few documents differ."""
        labels = self._labels
        if count != labels.max() + 1:
            within = max(_FEWEST_NEIGHBOURS, 2 * len(labels) // count)
            labels = so_many_communities(self._neighbours.graph(within), count, self._seed)
        return (members_of(np.maximum(labels, 0) if labels.max() < 0 else labels) @ self._counts).toarray()


def has_structure(counts: sparse.csr_array, rng: np.random.Generator, workers: Workers) -> bool:
    """Whether the documents differ from those that their words make when they are dealt out again at random.

    A graph has communities even in noise, so they alone are no evidence.
    """
    counts = counts[:_TESTED]
    own, shuffled = _structure(counts), list[np.ndarray]()
    for n_shuffles, threshold in zip(_SHUFFLES, _BEYOND_CHANCE, strict=True):
        shuffled += workers.map(lambda seed: _structure(_shuffled(counts, seed)), rng.spawn(n_shuffles - len(shuffled)))
        mean, spread = np.mean(shuffled, axis=0), np.std(shuffled, axis=0, ddof=1)
        if np.any(own > mean + np.maximum(threshold * spread, _LEAST_GAIN * mean) + 1e-6):
            return True
    return False


def _structure(counts: sparse.csr_array) -> np.ndarray:
    """The graph's modularity; and how much documents share two words at once, which shows more among the shortest."""
    size = counts.shape[0]
    graph = nearest(_weights(counts), _n_neighbours(size), Workers()).graph(size)
    present = counts.sign().astype(np.float64)
    rarity = np.log(size / np.maximum(present.sum(axis=0), 1))
    shared, squares = ((present * rarity**power @ present.T).toarray() for power in (1, 2))
    return np.array([modularity(graph), np.sqrt(np.triu(np.maximum(shared**2 - squares - 1e-9, 0), 1)).sum()])


def _shuffled(counts: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    entries, tokens = counts.tocoo(), np.maximum(np.rint(counts.data), 1).astype(np.intp)
    places = np.repeat(entries.row, tokens), rng.permutation(np.repeat(entries.col, tokens))
    return sparse.csr_array((np.ones(tokens.sum(), np.float32), places), counts.shape)


def _weights(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit rows of (1 + log count) × (1 + log of the inverse of the word's share of the documents)."""
    spreads = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + spreads))
    values = np.minimum(counts.data, 1 + np.log(np.maximum(counts.data, 1))) * rarity[counts.indices]
    values /= np.repeat(np.sqrt(np.add.reduceat(values**2, counts.indptr[:-1])), np.diff(counts.indptr))
    return sparse.csr_array((values.astype(np.float32), counts.indices, counts.indptr), counts.shape)


def _n_neighbours(size: int) -> int:
    return max(1, min(round(_NEIGHBOURS * size**0.5), size // 3))
