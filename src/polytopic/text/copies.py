"""Find the texts that repeat an earlier one, wholly or nearly, by MinHash (Broder 1997)."""

import numpy as np
from scipy import sparse

from polytopic._runtime.threads import Workers
from polytopic.text import _kernels
from polytopic.text.tokens import Tokens

_HASHES = 64
_MIN_WORDS = 4  # Many people give the same short answer without copying each other.
_LONG = 100  # In content words. Shorter texts can share much by chance, or by following a form.
_CROWD = 50  # Rows. A passage that so many share may be a signature, a form or a site's menu.
_MIN_OWN = 0.1  # The share of a row's words that makes it more than such a passage.
_MIN_SIMILARITY, _MIN_SIMILARITY_IF_LONG = 0.6, 0.35


def near_copies(tokens: Tokens, key_of: np.ndarray, workers: Workers) -> np.ndarray:
    """Which rows are near-copies of an earlier row that is not itself one.

    Similarity is the Jaccard index of two rows' runs of three content words. `key_of` is negative for other words.
    """
    factors = np.random.default_rng(0).integers(2**32, size=_HASHES, dtype=np.uint32) | np.uint32(1)
    signatures, lengths = map(np.concatenate, zip(*tokens.each(_kernels.min_hashes, workers, key_of, factors)))  # noqa: B905
    rows = np.flatnonzero(lengths >= _MIN_WORDS)
    needed = _HASHES * np.where(lengths < _LONG, _MIN_SIMILARITY, _MIN_SIMILARITY_IF_LONG)

    # Rows that agree in two neighbouring hashes, or in the sum of all, are compared in full with the first such row.
    found, crowded = [], np.zeros(len(lengths), dtype=bool)
    for band in (*signatures.view(np.uint32).T, signatures.view(np.uint64).sum(axis=1)):
        buckets, firsts = _kernels.numbered(band[rows])
        crowded[rows] |= np.bincount(buckets)[buckets] >= _CROWD
        first = rows[firsts][buckets]
        later, first = rows[first != rows], first[first != rows]
        alike = (signatures[later] == signatures[first]).sum(axis=1) >= needed[later]
        found.append(later[alike] * len(lengths) + first[alike])
    pairs = np.array(divmod(np.unique(np.concatenate(found)), max(1, len(lengths))))
    if (doubtful := crowded[pairs[0]]).any():
        doubtful[doubtful] = _says_more(tokens, key_of, *pairs[:, doubtful])

    # Being like a copy is not enough, or a chain of small differences would join texts that have nothing in common.
    is_copy = [False] * len(lengths)
    for row, earlier in zip(*pairs[:, ~doubtful].tolist(), strict=True):
        is_copy[row] |= not is_copy[earlier]
    return np.array(is_copy, dtype=bool)


def _says_more(tokens: Tokens, key_of: np.ndarray, later: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """Whether each `later` row has enough distinct content words that its `earlier` one lacks."""
    involved = np.union1d(later, earlier)
    ids, rows = tokens.of_rows(np.isin(np.arange(tokens.edges[-1]), involved))
    keys = key_of[ids]
    held = sparse.csr_array((np.ones(np.sum(keys >= 0), dtype=bool), (rows[keys >= 0], keys[keys >= 0])))
    own, other = held[np.searchsorted(involved, later)], held[np.searchsorted(involved, earlier)]
    return (own > other).sum(axis=1) >= np.maximum(_MIN_WORDS, _MIN_OWN * own.sum(axis=1))
