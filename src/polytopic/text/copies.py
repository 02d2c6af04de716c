"""Find the texts that repeat an earlier one, wholly or nearly, by MinHash (Broder 1997)."""

import numpy as np
import pandas as pd

from polytopic._threads import Workers
from polytopic.text import _kernels
from polytopic.text.tokens import Tokens

_HASHES = 64
_MIN_WORDS = 4  # Many people give the same short answer without copying each other.
_LONG = 100  # In content words. Shorter texts can share much by chance, or by following a form.
_MIN_SIMILARITY, _MIN_SIMILARITY_IF_LONG = 0.6, 0.35


def near_copies(tokens: Tokens, key_of: np.ndarray, workers: Workers) -> np.ndarray:
    """Which rows are near-copies of an earlier row that is not itself one.

    Similarity is the Jaccard index of two rows' runs of three content words. `key_of` is negative for other words.
    """
    factors = np.random.default_rng(0).integers(2**32, size=_HASHES, dtype=np.uint32) | np.uint32(1)
    signatures, lengths = map(np.concatenate, zip(*tokens.each(_kernels.min_hashes, workers, key_of, factors)))  # noqa: B905
    rows = np.flatnonzero(lengths >= _MIN_WORDS)
    needed = _HASHES * np.where(lengths < _LONG, _MIN_SIMILARITY, _MIN_SIMILARITY_IF_LONG)

    # Rows that agree in two neighbouring hashes are compared in full, each with the first such row.
    pairs = []
    for band in signatures.view(np.uint32).T:
        buckets, _ = pd.factorize(band[rows])
        first = rows[np.diff(np.maximum.accumulate(buckets), prepend=-1) > 0][buckets]
        later, first = rows[first != rows], first[first != rows]
        alike = (signatures[later] == signatures[first]).sum(axis=1) >= needed[later]
        pairs.append(later[alike] * len(lengths) + first[alike])

    # Being like a copy is not enough, or a chain of small differences would join texts that have nothing in common.
    is_copy = [False] * len(lengths)
    for pair in np.unique(np.concatenate(pairs)).tolist():
        row, earlier = divmod(pair, len(lengths))
        is_copy[row] |= not is_copy[earlier]
    return np.array(is_copy, dtype=bool)
