"""Find the texts that repeat an earlier one, wholly or nearly, by MinHash (Broder 1997)."""

from collections.abc import Iterable, Sequence
from itertools import chain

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
_MIN_ORIGINALS = 20  # Fewer would be too few to fit, so their copies then count.
_SAVED = 32  # Hashes in a saved signature, which has a byte of each, after one for the row's length.
_MIN_SIMILARITY_IN_CROWD = 0.9  # For saved signatures, whose words cannot be looked at again.


def near_copies(tokens: Tokens, key_of: np.ndarray, workers: Workers) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are near-copies of an earlier row that is not itself one; and the signatures for `later_copies`.

    Similarity is the Jaccard index of two rows' runs of three content words. `key_of` is negative for other words, and
    must give a word the same key in every batch.
    """
    factors = np.random.default_rng(0).integers(2**32, size=_HASHES, dtype=np.uint32) | np.uint32(1)
    signatures, lengths = map(np.concatenate, zip(*tokens.each(_kernels.min_hashes, workers, key_of, factors)))  # noqa: B905
    bands = *signatures.view(np.uint32).T, signatures.view(np.uint64).sum(axis=1)  # Two hashes each, and then all.
    pairs, crowded = _alike(signatures, lengths, bands)
    if (doubtful := crowded[pairs[0]]).any():
        doubtful[doubtful] = _says_more(tokens, key_of, *pairs[:, doubtful])
    is_copy = _copies(pairs[:, ~doubtful], np.zeros(len(lengths), dtype=bool), lengths > 0)
    saved = np.column_stack([lengths.clip(max=255).astype(np.uint8), signatures[:, :_SAVED].astype(np.uint8)])
    saved[is_copy | (lengths < _MIN_WORDS)] = 0
    return is_copy, saved


def later_copies(signatures: Sequence[np.ndarray], is_copy: np.ndarray, first: int) -> np.ndarray:
    """`is_copy`, with the rows from the `first` that are near-copies by the saved `signatures` of some batches."""
    saved = np.concatenate(signatures)
    lengths, hashes = saved[:, 0] * ~is_copy, np.ascontiguousarray(saved[:, 1:])
    fours = *hashes.view("<u4").T, *hashes[:, 2:-2].view("<u4").T
    bands = chain((four >> 8 for four in fours), [hashes.view(np.uint64).sum(axis=1)])  # Three hashes each, and all.
    pairs, crowded = _alike(hashes, lengths, bands, first)
    is_close = (hashes[pairs[0]] == hashes[pairs[1]]).mean(axis=1) >= _MIN_SIMILARITY_IN_CROWD
    return _copies(pairs[:, is_close | ~crowded[pairs[0]]], is_copy, np.ones_like(is_copy))


def unsigned(n_rows: int) -> np.ndarray:
    """The signatures of rows that were saved without any, or were given as counts. They are like no other row."""
    return np.zeros((n_rows, 1 + _SAVED), np.uint8)


def _alike(
    signatures: np.ndarray, lengths: np.ndarray, bands: Iterable[np.ndarray], start: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a row from the `start` and an earlier one that is like it; and which rows agree with a crowd.

    Rows that agree in one of the `bands` are compared in full with the first such row.
    """
    rows = np.flatnonzero(lengths >= _MIN_WORDS)
    needed = signatures.shape[1] * np.where(lengths < _LONG, _MIN_SIMILARITY, _MIN_SIMILARITY_IF_LONG)
    found, crowded = [], np.zeros(len(lengths), dtype=bool)
    for band in bands:
        buckets, firsts = _kernels.numbered(band[rows])
        crowded[rows] |= np.bincount(buckets)[buckets] >= _CROWD
        first = rows[firsts][buckets]
        later, first = (own[(first != rows) & (rows >= start)] for own in (rows, first))
        alike = (signatures[later] == signatures[first]).sum(axis=1) >= needed[later]
        found.append(later[alike] * len(lengths) + first[alike])
    return np.array(divmod(np.unique(np.concatenate(found)), max(1, len(lengths)))), crowded


def _copies(pairs: np.ndarray, known: np.ndarray, has_words: np.ndarray) -> np.ndarray:
    """Being like a copy is not enough, or a chain of small differences would join texts that have nothing in common."""
    marks = known.tolist()
    for row, earlier in zip(*pairs.tolist(), strict=True):
        marks[row] |= not marks[earlier]
    is_copy = np.array(marks, dtype=bool)
    return is_copy if (has_words & ~is_copy).sum() >= _MIN_ORIGINALS else known


def _says_more(tokens: Tokens, key_of: np.ndarray, later: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """Whether each `later` row has enough distinct content words that its `earlier` one lacks."""
    involved = np.union1d(later, earlier)
    ids, rows = tokens.of_rows(np.isin(np.arange(tokens.edges[-1]), involved))
    keys = key_of[ids]
    held = sparse.csr_array((np.ones(np.sum(keys >= 0), dtype=bool), (rows[keys >= 0], keys[keys >= 0])))
    own, other = held[np.searchsorted(involved, later)], held[np.searchsorted(involved, earlier)]
    return (own > other).sum(axis=1) >= np.maximum(_MIN_WORDS, _MIN_OWN * own.sum(axis=1))
