"""Draw a simple random sample, and know one again from its documents alone.

A seed gives each document a random key, and a sample is the documents with the lowest keys. So a larger sample extends
a smaller one, also after an update. There are few enough orders to try them all, so no record of a draw is needed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

ORDERS = 10_007  # A prime, so that round seeds do not give the same order.

_PROBES = 400  # The coded documents that are looked up in every order.
_CODED_PER_SKIPPED = 4  # A sample has more than so many coded documents for each that was skipped.
_CHANCE = 1e-4  # That documents which were chosen otherwise would pass for a sample.


class Sample(NamedTuple):
    """The documents that were `drawn`, coded or not, from the first `among` documents, in the order of a `seed`."""

    drawn: np.ndarray
    among: int
    seed: int


def in_random_order(documents: np.ndarray, seed: int) -> np.ndarray:
    return documents[np.argsort(_keys(np.array([seed % ORDERS]), documents)[0])]


def recognised(coded: np.ndarray, eligible: np.ndarray, sizes: Sequence[int]) -> Sample | None:
    """The random sample among some `coded` documents, if there is one. Samples of several seeds count as one.

    It was drawn from the `eligible` documents at a time when the corpus had one of the `sizes`.
    """
    found: Sample | None = None
    while len(others := coded if found is None else np.setdiff1d(coded, found.drawn)):
        samples = [
            Sample(run, size, seed)
            for seed in _likeliest_seeds(others)
            for order in [in_random_order(eligible, seed)]
            for size in (sizes[::-1] if found is None else [found.among])
            if len(run := _coded_start(order[order < size], coded))
        ]
        best = max(samples, key=lambda sample: _merit(np.isin(sample.drawn, coded)).max(), default=None)
        if best is None or not np.isin(best.drawn, others).any():
            break
        found = best if found is None else found._replace(drawn=np.union1d(found.drawn, best.drawn))
    return found


def _keys(seeds: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """SplitMix64 of each pair (seeds × documents). NumPy's generators may change, and coded samples must not."""
    keys = (seeds.astype(np.uint64)[:, np.newaxis] << 40) + documents.astype(np.uint64) + 1
    keys *= 0x9E3779B97F4A7C15
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        keys ^= keys >> shift
        keys *= factor
    return keys


def _likeliest_seeds(coded: np.ndarray) -> list[int]:
    """Those that give the lowest keys to all the documents, or to a part of them."""
    keys = _keys(np.arange(ORDERS), coded[:: 1 + len(coded) // _PROBES])
    keys.sort(axis=1)
    ranks = ((keys.shape[1] - 1) * np.array([1, 0.9, 0.5, 0.25, 0.1, 0.03])).astype(int)
    return list(dict.fromkeys([0, *keys[:, ranks].argmin(axis=0).tolist()]))


def _coded_start(order: np.ndarray, coded: np.ndarray) -> np.ndarray:
    """The start of an order that is all but wholly coded. It is empty if chance could explain it."""
    if not (is_coded := np.isin(order, coded)).any() or (merit := _merit(is_coded)).max() <= 0:
        return order[:0]
    last = _merit(is_coded, 1).argmax()  # The coders stopped where most documents begin to lack a code.
    size = int(last if merit[last] > 0 else merit.argmax()) + 1
    n_coded = int(is_coded[:size].sum())
    chance = scipy.stats.hypergeom.sf(n_coded - 1, len(order), is_coded.sum(), size) * ORDERS
    if n_coded == len(coded) or chance < _CHANCE:
        return order[:size]
    return order if merit[-1] > 0 else order[:0]  # Nearly all the documents are a sample in any order.


def _merit(is_coded: np.ndarray, penalty: int = _CODED_PER_SKIPPED) -> np.ndarray:
    return np.cumsum(np.where(is_coded, 1, -penalty))
